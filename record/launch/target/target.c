#include "record/launch/target/kinds.h"
#include "shared/support/files.h"

struct text_list folder_paths(const char *folder)
{
    AUTO_FREE_BY(text_list_free) struct text_list names = {0};
    struct text_list paths = {0};
    folder_list(folder, &names);
    LIST_EACH (name, names)
        if ((*name)[0] != '.')
            text_list_printf(&paths, "%s%s%s", folder, path_name(folder)[0] == '\0' ? "" : "/", *name);
    return paths;
}

static bool is_buildable(const char *path)
{
    return (path_names_project(path) || path_ends_with(path, ".sln") || path_ends_with(path, ".slnx") ||
            path_ends_with(path, ".slnf")) &&
           !path_is_folder(path);
}

static struct text_list list_projects(const char *folder)
{
    AUTO_FREE_BY(text_list_free) struct text_list paths = folder_paths(folder);
    struct text_list projects = {0};
    LIST_EACH (path, paths)
        if (is_buildable(*path))
            text_list_add(&projects, *path);
    return projects;
}

char *operand_find_project(const char *operand)
{
    if (is_buildable(operand))
        return must_duplicate(operand);
    AUTO_FREE_BY(text_list_free) struct text_list projects = list_projects(operand);
    return projects.count == 1 ? must_duplicate(projects.items[0]) : NULL;
}

bool operand_is_target(const char *operand)
{
    if (!path_is_folder(operand))
        return file_is_assembly(operand) || is_buildable(operand) || path_ends_with(operand, ".nupkg") ||
               operand_names_package(operand);
    AUTO_FREE_BY(text_list_free) struct text_list projects = list_projects(operand);
    AUTO_FREE_BY(inputs_free) struct inputs collections = {0};
    return (projects.count > 0 || folder_holds_assemblies(operand)) &&
           !inputs_add(&collections, operand, &(struct error){0}) && collections.named == 0;
}

void target_add_assembly(struct target *target, const char *path, const struct text_list *dependencies)
{
    if (text_list_has(&target->assemblies, path))
        return;
    struct text_list copy = {0};
    for (uint32_t i = 0; dependencies != NULL && i < dependencies->count; i++)
        text_list_add(&copy, dependencies->items[i]);
    text_list_add(&target->assemblies, path);
    LIST_ADD(target->dependencies) = copy;
    text_list_add(&target->symbols, path);
}

static bool add_folder(const struct request *request, const char *folder)
{
    AUTO_FREE_BY(text_list_free) struct text_list projects = list_projects(folder);
    if (projects.count > 1)
        return error_set(request->error, "%s holds several projects or solutions; name one, such as %s", folder,
                         projects.items[0]);
    if (projects.count == 0)
        return folder_add(request, folder);
    struct request named = *request;
    named.name = projects.items[0];
    return project_add(&named, named.name, NULL);
}

bool target_add(struct target *target, const char *operand, const struct target_settings *settings, long major,
                struct error *error)
{
    const struct request request = {target, operand, settings, major, error};
    if (path_is_folder(operand))
        return add_folder(&request, operand);
    if (is_buildable(operand))
        return project_add(&request, operand, NULL);
    if (path_ends_with(operand, ".nupkg"))
        return package_add_file(&request, operand);
    if (operand_names_package(operand))
        return package_add(&request, operand);
    // The compile says what is wrong with a file, and goes on with the others.
    target_add_assembly(target, operand, NULL);
    return true;
}

void target_add_neighbours(struct target *target)
{
    LIST_EACH (assembly, target->assemblies) {
        AUTO_FREE char *folder = path_folder(*assembly);
        AUTO_FREE_BY(text_list_free) struct text_list paths = folder_paths(folder);
        LIST_EACH (path, paths) {
            AUTO_FREE char *pdb = path_with_suffix(*path, ".pdb");
            if (path_ends_with(*path, ".dll") && path_is_readable(pdb) && file_is_assembly(*path))
                text_list_add(&target->symbols, *path);
        }
    }
}

void target_fill_job(const struct target *target, const struct target_settings *settings, struct compile_job *job)
{
    job->assemblies = target->assemblies.items;
    job->dependencies = target->dependencies.items;
    job->references = settings->references.items;
}

void target_free(struct target *target)
{
    LIST_EACH (paths, target->dependencies)
        text_list_free(paths);
    LIST_FREE(target->dependencies);
    LIST_EACH (each, target->left_out) {
        free(each->project);
        free(each->assembly);
        text_list_free(&each->sources);
    }
    LIST_FREE(target->left_out);
    text_list_free(&target->assemblies);
    text_list_free(&target->symbols);
    scratch_remove(&target->scratch);
}

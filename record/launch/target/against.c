// The two sides of `diff --against`. They are built one after the other at one path, since paths get into code: through
// CallerFilePath, generators and the names of file-local types.

#include "record/launch/target/git.h"
#include "record/launch/target/kinds.h"
#include "shared/base/path.h"
#include "shared/support/files.h"

enum {
    SHORT_COMMIT = 7,
    IGNORED_SHOWN = 8,
};

struct workshop {
    char *root;    // the user's
    char *project; // from there
    char *commit;
    char *bench; // the folder that holds the copy
    char *copy;
    struct buffer caveat;
};

static void workshop_free(struct workshop *shop)
{
    free(shop->root);
    free(shop->project);
    free(shop->commit);
    free(shop->bench);
    free(shop->copy);
    buffer_free(&shop->caveat);
}

// A build looks for these in the folders above it. It gets those above the user's tree, and none from the temporary
// folder, where anyone may write.
static bool prepare_bench(const struct workshop *shop, struct error *error)
{
    static const char *const files[][2] = {
        {"Directory.Build.props", "<Project />"},
        {"Directory.Build.targets", "<Project />"},
        {"Directory.Packages.props", "<Project />"},
        {"Directory.Build.rsp", ""},
        {"global.json", "{}"},
        {".editorconfig", "root = true"},
    };
    bool is_prepared = folder_make_all(shop->bench, error);
    for (size_t i = 0; is_prepared && i < COUNT_OF(files); i++) {
        AUTO_FREE char *own = file_find_above(shop->root, files[i][0]);
        AUTO_FREE char *path = must_format("%s/%s", shop->bench, files[i][0]);
        is_prepared = own != NULL ? file_copy(own, path, error) : file_save_text(path, files[i][1], error);
    }
    return is_prepared;
}

// NULL for a file outside. The caller frees it.
static char *path_from_root(const struct workshop *shop, const char *full)
{
    size_t length = strlen(shop->root) - path_ends_with(shop->root, "/");
    return strncmp(full, shop->root, length) == 0 && full[length] == '/' ? must_duplicate(full + length + 1) : NULL;
}

// Given to both sides, an ignored file that the build generates would hide what changed in it.
static void write_caveat(struct workshop *shop)
{
    AUTO_FREE_BY(text_list_free) struct text_list ignored = git_list_ignored(shop->root);
    buffer_printf(&shop->caveat, ". --against builds a copy, without the files that lie outside the repository");
    for (uint32_t i = 0; i < ignored.count && i < IGNORED_SHOWN; i++)
        buffer_printf(&shop->caveat, "%s%s", i == 0 ? " or that git ignores: " : ", ", ignored.items[i]);
    if (ignored.count > IGNORED_SHOWN)
        buffer_printf(&shop->caveat, " and %u more", ignored.count - IGNORED_SHOWN);
    buffer_printf(&shop->caveat, ". If the build needs one, build each side yourself and run 'jitrr diff BASE DIFF'");
}

static bool open_workshop(struct workshop *shop, const struct request *request, const char *revision)
{
    struct error *error = request->error;
    const char *path = request->name;
    AUTO_FREE char *full = project_locate(path, error);
    if (full == NULL)
        return false;
    AUTO_FREE char *folder = path_folder(full);
    if ((shop->root = git_find_root(folder, error)) == NULL ||
        (shop->commit = git_merge_base(shop->root, revision, error)) == NULL)
        return false;
    if ((shop->project = path_from_root(shop, full)) == NULL) {
        error_set(error, "%s is not in the working tree at %s", path, shop->root);
        return false;
    }
    if ((shop->bench = scratch_add_folder(&request->target->scratch, error)) == NULL)
        return false;
    shop->copy =
        must_format("%s/%s", shop->bench, !path_ends_with(shop->root, "/") ? path_file_name(shop->root) : "root");
    write_caveat(shop);
    return true;
}

static bool build_copy(const struct workshop *shop, const struct request *request, const char *project,
                       struct stand_in stand_in)
{
    AUTO_FREE char *copy = must_format("%s/", shop->copy);
    AUTO_FREE char *original = must_format("%s/", shop->root);
    AUTO_FREE char *path = must_format("%s%s", copy, project);
    stand_in.bench = shop->bench;
    stand_in.copy = copy;
    stand_in.original = original;
    stand_in.caveat = (const char *)shop->caveat.bytes;
    return project_add(request, path, &stand_in);
}

static void move_paths(struct text_list *paths, const char *from, const char *to)
{
    LIST_EACH (path, *paths) {
        if (strncmp(*path, from, strlen(from)) == 0) {
            char *moved = must_format("%s%s", to, *path + strlen(from));
            free(*path);
            *path = moved;
        }
    }
}

// Its sources stay with it, since the user's have changed.
static bool clear_bench(const struct workshop *shop, struct target *base, struct error *error)
{
    AUTO_FREE char *shelf = must_format("%s-base", shop->bench);
    if (!system_file_rename(shop->bench, shelf))
        return error_errno(error, "cannot move %s", shop->bench);
    move_paths(&base->assemblies, shop->bench, shelf);
    move_paths(&base->symbols, shop->bench, shelf);
    LIST_EACH (paths, base->dependencies)
        move_paths(paths, shop->bench, shelf);
    return true;
}

static bool copy_has(const struct workshop *shop, const char *path)
{
    AUTO_FREE char *full = must_format("%s/%s", shop->copy, path);
    return system_file_exists(full);
}

// Where the project was in the base, or NULL. The caller frees it.
static char *find_in_base(const struct workshop *shop, const char *project)
{
    return copy_has(shop, project) ? must_duplicate(project) : git_former_path(shop->root, shop->commit, project);
}

// The projects of a new solution need not be new, as when Lib.sln has become Lib.slnx.
static bool build_projects_of_new_solution(const struct workshop *shop, const struct request *request)
{
    AUTO_FREE char *solution = must_format("%s/%s", shop->root, shop->project);
    AUTO_FREE_BY(text_list_free) struct text_list present = {0};
    AUTO_FREE_BY(text_list_free) struct text_list former = {0};
    if (!msbuild_list_projects(&(struct build){request, .path = solution}, &present))
        return false;
    LIST_EACH (path, present) {
        AUTO_FREE char *full = project_locate(*path, &(struct error){0});
        AUTO_FREE char *project = full != NULL ? path_from_root(shop, full) : NULL;
        AUTO_FREE char *found = project != NULL && path_names_project(project) ? find_in_base(shop, project) : NULL;
        if (found != NULL)
            text_list_printf(&former, "%s/%s", shop->copy, found);
    }
    AUTO_FREE char *copy = must_format("%s/%s", shop->copy, shop->project);
    AUTO_FREE char *folder = path_folder(copy);
    return former.count == 0 ||
           (folder_make_all(folder, request->error) && file_copy(solution, copy, request->error) &&
            build_copy(shop, request, shop->project, (struct stand_in){.is_base = true, .projects = &former}));
}

static bool build_base(const struct workshop *shop, struct request request, const char *revision)
{
    if (!prepare_bench(shop, request.error) || !git_copy_commit(shop->root, shop->commit, shop->copy, request.error))
        return false;
    bool is_new_solution = !path_names_project(shop->project) && !copy_has(shop, shop->project);
    AUTO_FREE char *project = is_new_solution ? must_duplicate(shop->project) : find_in_base(shop, shop->project);
    AUTO_FREE char *name = must_format("%s as of %.*s (the merge base with %s)", project != NULL ? project : "",
                                       SHORT_COMMIT, shop->commit, revision);
    request.name = name;
    bool is_built = is_new_solution
                        ? build_projects_of_new_solution(shop, &request)
                        : project == NULL || build_copy(shop, &request, project, (struct stand_in){.is_base = true});
    return is_built && clear_bench(shop, request.target, request.error);
}

static bool build_working_tree(const struct workshop *shop, const struct request *request)
{
    if (!prepare_bench(shop, request->error) || !git_copy_working_tree(shop->root, shop->copy, request->error))
        return false;
    if (!copy_has(shop, shop->project))
        return error_set(request->error, "git ignores %s, so it has no revisions to compare", request->name);
    text_list_printf(&request->target->symbols, "%s/=%s/", shop->copy, shop->root);
    text_list_printf(&request->target->symbols, STEADY_ROOT "=%s/", shop->root);
    return build_copy(shop, request, shop->project, (struct stand_in){0});
}

bool target_add_against(struct target *base, struct target *now, const char *operand, const char *revision,
                        const struct target_settings *settings, long major, struct error *error)
{
    AUTO_FREE char *project = operand_find_project(operand);
    if (project == NULL)
        return error_set(error, "--against builds a project or a solution, and %s is neither", operand);
    const struct request request = {now, project, settings, major, error};
    AUTO_FREE_BY(workshop_free) struct workshop shop = {0};
    return open_workshop(&shop, &request, revision) &&
           build_base(&shop, (struct request){base, NULL, settings, major, error}, revision) &&
           build_working_tree(&shop, &request);
}

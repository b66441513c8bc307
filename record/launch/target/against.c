// The two sides of `diff --against`. They are built one after the other at one path, since paths get into code: through
// CallerFilePath, generators and the names of file-local types.
#include <unistd.h>

#include "record/launch/target/git.h"
#include "record/launch/target/kinds.h"
#include "shared/base/path.h"
#include "shared/support/files.h"

enum {
    SHORT_COMMIT = 7
};

struct workshop {
    char *root;    // the user's
    char *project; // from there
    char *commit;
    char *bench; // the folder that holds the copy
    char *copy;
};

static void workshop_free(struct workshop *shop)
{
    free(shop->root);
    free(shop->project);
    free(shop->commit);
    free(shop->bench);
    free(shop->copy);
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
    if (strncmp(full, shop->root, strlen(shop->root)) != 0)
        return error_set(error, "%s is not in the working tree at %s", path, shop->root);
    shop->project = must_duplicate(full + strlen(shop->root) + strspn(full + strlen(shop->root), "/"));
    if ((shop->bench = scratch_add_folder(&request->target->scratch, error)) == NULL)
        return false;
    shop->copy = must_format("%s/%s", shop->bench, shop->root[1] != '\0' ? path_file_name(shop->root) : "root");
    return true;
}

static bool build_copy(const struct workshop *shop, const struct request *request, const char *project)
{
    AUTO_FREE char *copy = must_format("%s/", shop->copy);
    AUTO_FREE char *original = must_format("%s/", shop->root);
    AUTO_FREE char *path = must_format("%s%s", copy, project);
    return project_add(request, path, &(struct stand_in){copy, original});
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
    if (rename(shop->bench, shelf) != 0)
        return error_errno(error, "cannot move %s", shop->bench);
    move_paths(&base->assemblies, shop->bench, shelf);
    move_paths(&base->symbols, shop->bench, shelf);
    LIST_EACH (paths, base->dependencies)
        move_paths(paths, shop->bench, shelf);
    return true;
}

static bool build_base(const struct workshop *shop, struct request request, const char *revision)
{
    if (!prepare_bench(shop, request.error) || !git_copy_commit(shop->root, shop->commit, shop->copy, request.error))
        return false;
    AUTO_FREE char *path = must_format("%s/%s", shop->copy, shop->project);
    AUTO_FREE char *project = access(path, F_OK) == 0 ? must_duplicate(shop->project)
                                                      : git_former_path(shop->root, shop->commit, shop->project);
    AUTO_FREE char *name = must_format("%s as of %.*s (the merge base with %s)", project != NULL ? project : "",
                                       SHORT_COMMIT, shop->commit, revision);
    request.name = name;
    return (project == NULL || build_copy(shop, &request, project)) && clear_bench(shop, request.target, request.error);
}

static bool build_working_tree(const struct workshop *shop, const struct request *request)
{
    if (!prepare_bench(shop, request->error) || !git_copy_working_tree(shop->root, shop->copy, request->error))
        return false;
    AUTO_FREE char *path = must_format("%s/%s", shop->copy, shop->project);
    if (access(path, F_OK) != 0)
        return error_set(request->error, "git ignores %s, so it has no revisions to compare", request->name);
    text_list_printf(&request->target->symbols, "%s/=%s/", shop->copy, shop->root);
    return build_copy(shop, request, shop->project);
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

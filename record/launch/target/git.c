#include "record/launch/target/git.h"

#include <errno.h>

#include "record/launch/file_kinds.h"
#include "shared/base/path.h"
#include "shared/base/system.h"
#include "shared/support/child.h"
#include "shared/support/environment.h"
#include "shared/support/files.h"
#include "shared/support/text.h"

#define SUBMODULE_MODE "160000 commit "

struct git_call {
    const char *folder;
    const char *index;            // in place of the user's, or NULL
    const char *const *arguments; // then NULL
};

#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

// git's own messages go to the user.
static bool run(struct git_call call, struct buffer *output, struct error *error)
{
    // Without these, writing another index would leave files in the repository, or run its hooks. The last is for
    // Windows, where the copy's paths may be longer than the user's.
    static const char *const settings[] = {"core.splitIndex=false",    "core.fsmonitor=false",
                                           "core.hooksPath=/dev/null", "core.sparseCheckout=false",
                                           "submodule.recurse=false",  "core.longpaths=true"};
    AUTO_FREE_BY(text_list_free) struct text_list words = {0};
    text_list_add(&words, "git");
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        text_list_add(&words, "-c");
        text_list_add(&words, settings[i]);
    }
    text_list_add(&words, "-C");
    text_list_add(&words, call.folder);
    text_list_add_all(&words, (char *const *)call.arguments);
    AUTO_FREE_BY(text_list_free) struct text_list environment = environment_inherit();
    environment_set(&environment, "GIT_INDEX_FILE", call.index);
    AUTO_FREE_BY(buffer_free) struct buffer ignored = {0};
    int status = child_run_command(&(struct child_command){words.items, .environment = &environment},
                                   output != NULL ? output : &ignored);
    return status == 0 || error_set(error, "'git %s' failed in %s", call.arguments[0], call.folder);
}

// The line that it prints, or NULL.
static char *ask(const char *folder, const char *const *arguments)
{
    AUTO_FREE_BY(buffer_free) struct buffer output = {0};
    return run((struct git_call){folder, NULL, arguments}, &output, &(struct error){0}) && output.size > 1
               ? must_format("%.*s", (int)output.size - 1, buffer_text(&output))
               : NULL;
}

static char *find_commit(const char *root, const char *revision)
{
    AUTO_FREE char *commit = must_format("%s^{commit}", revision);
    return ask(root, ARGUMENTS("rev-parse", "--verify", "--quiet", "--end-of-options", commit));
}

char *git_find_root(const char *folder, struct error *error)
{
    // A hook of git's has these, and they would lead every folder to the user's index.
    process_set_variable("GIT_DIR", NULL);
    process_set_variable("GIT_WORK_TREE", NULL);
    process_set_variable("GIT_INDEX_FILE", NULL);
    AUTO_FREE char *version = ask("/", ARGUMENTS("version"));
    AUTO_FREE char *told = version != NULL ? ask(folder, ARGUMENTS("rev-parse", "--show-toplevel")) : NULL;
    char *root = told != NULL ? path_whole(told) : NULL;
    if (root == NULL)
        error_set(error, "--against needs %s%s. Or name two builds: jitrr diff BASE DIFF",
                  version == NULL ? "git, which is not on PATH: install it"
                                  : "a git repository, and git finds none at ",
                  version == NULL ? "" : folder);
    return root;
}

char *git_merge_base(const char *root, const char *revision, struct error *error)
{
    static const char deepen[] =
        "This clone is shallow: run 'git fetch --unshallow', or give actions/checkout 'fetch-depth: 0'";
    AUTO_FREE char *commit = find_commit(root, revision);
    char *base = commit != NULL ? ask(root, ARGUMENTS("merge-base", commit, "HEAD")) : NULL;
    if (base != NULL)
        return base;
    AUTO_FREE char *answer = ask(root, ARGUMENTS("rev-parse", "--is-shallow-repository"));
    bool is_shallow = answer != NULL && strcmp(answer, "true") == 0;
    if (commit == NULL)
        error_set(error, "git knows no revision '%s' in %s. Check its name, or fetch it%s%s", revision, root,
                  is_shallow ? ". " : "", is_shallow ? deepen : "");
    else
        error_set(error, "'%s' and HEAD have no commit in common in %s. %s", revision, root,
                  is_shallow ? deepen : "Name the branch that this one left");
    return NULL;
}

static struct span span_of(const struct buffer *buffer)
{
    return (struct span){buffer->bytes, buffer->size};
}

static bool share_name_or_folder(const char *left, const char *right)
{
    AUTO_FREE char *left_folder = path_folder(left);
    AUTO_FREE char *right_folder = path_folder(right);
    return strcmp(path_file_name(left), path_file_name(right)) == 0 || strcmp(left_folder, right_folder) == 0;
}

char *git_former_path(const char *root, const char *commit, const char *path)
{
    AUTO_FREE_BY(buffer_free) struct buffer changes = {0};
    AUTO_FREE char *kind = must_format("*%s", strrchr(path, '.'));
    run((struct git_call){root, NULL, ARGUMENTS("diff-index", "-M", "-z", "--name-status", commit, "--", kind)},
        &changes, &(struct error){0});
    const char *status, *former, *present, *namesake = NULL;
    for (struct span rest = span_of(&changes); text_take_pair(&rest, &status, &former);) {
        bool is_renamed = status[0] == 'R' && text_take(&rest, &present);
        if (is_renamed && strcmp(present, path) == 0)
            return must_duplicate(former);
        // Small project files are alike, so git may have paired it with another. And it knows no untracked one.
        if ((is_renamed || status[0] == 'D') && share_name_or_folder(former, path))
            namesake = former;
    }
    return namesake != NULL ? must_duplicate(namesake) : NULL;
}

struct text_list git_list_ignored(const char *root)
{
    AUTO_FREE_BY(buffer_free) struct buffer paths = {0};
    run((struct git_call){root, NULL,
                          ARGUMENTS("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")},
        &paths, &(struct error){0});
    struct text_list ignored = {0};
    const char *path;
    for (struct span rest = span_of(&paths); text_take(&rest, &path);) {
        AUTO_FREE char *rooted = must_format("/%s", path);
        if (strstr(rooted, "/bin/") == NULL && strstr(rooted, "/obj/") == NULL)
            text_list_add_safe(&ignored, path);
    }
    return ignored;
}

// Of a file in the repository, such as "config". The caller frees it.
static char *find_own_file(const char *root, const char *name)
{
    AUTO_FREE char *path = ask(root, ARGUMENTS("rev-parse", "--git-path", name));
    return path == NULL ? NULL : path_is_absolute(path) ? must_duplicate(path) : must_format("%s/%s", root, path);
}

static bool save_in(const char *folder, const char *name, const char *text, struct error *error)
{
    AUTO_FREE char *path = must_format("%s/%s", folder, name);
    AUTO_FREE char *parent = path_folder(path);
    return folder_make_all(parent, error) && file_save_text(path, text, error);
}

static bool copy_own_file(const char *root, const char *name, const char *folder, struct error *error)
{
    AUTO_FREE char *from = find_own_file(root, name);
    AUTO_FREE char *to = must_format("%s/%s", folder, name);
    return from == NULL || !system_file_exists(from) || file_copy(from, to, error);
}

static bool copy_references(const char *root, const char *folder, struct error *error)
{
    AUTO_FREE char *branch = ask(root, ARGUMENTS("symbolic-ref", "--quiet", "HEAD"));
    AUTO_FREE char *commit = find_commit(root, "HEAD");
    AUTO_FREE char *head =
        branch != NULL ? must_format("ref: %s\n", branch) : must_format("%s\n", commit != NULL ? commit : "");
    AUTO_FREE char *loose = must_format("%s/refs/heads", folder);
    AUTO_FREE_BY(buffer_free) struct buffer all = {0};
    buffer_printf(&all, "# pack-refs with: sorted \n");
    return run((struct git_call){root, NULL, ARGUMENTS("for-each-ref", "--format=%(objectname) %(refname)")}, &all,
               error) &&
           folder_make_all(loose, error) && save_in(folder, "HEAD", head, error) &&
           save_in(folder, "packed-refs", buffer_text(&all), error);
}

// Builds run git too: to install hooks, update submodules or work out a version. So the copy has a repository of its
// own, which only borrows the objects. `git clone --shared` would copy those of a shallow one.
static bool mirror_repository(const char *root, const char *copy, struct error *error)
{
    static const char *const unfit[] = {"core.worktree", "core.bare", "extensions.refStorage"};
    AUTO_FREE char *folder = must_format("%s/.git", copy);
    AUTO_FREE char *objects = find_own_file(root, "objects");
    if (objects == NULL)
        return error_set(error, "git cannot read the repository at %s", root);
    AUTO_FREE char *alternates = must_format("%s\n", objects);
    if (!save_in(folder, "objects/info/alternates", alternates, error) || !copy_references(root, folder, error) ||
        !copy_own_file(root, "shallow", folder, error) || !copy_own_file(root, "config", folder, error))
        return false;
    AUTO_FREE char *config = must_format("%s/config", folder);
    for (size_t i = 0; i < COUNT_OF(unfit); i++)
        free(ask("/", ARGUMENTS("config", "--file", config, "--unset-all", unfit[i])));
    return true;
}

static bool is_repository(const char *folder)
{
    AUTO_FREE char *marker = must_format("%s/.git", folder);
    return system_file_exists(marker);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the submodules
static bool copy_submodule(const char *root, const char *entry, const char *copy, struct error *error)
{
    const char *path = strchr(entry, '\t') + 1;
    AUTO_FREE char *commit = must_format("%.*s", (int)(path - 1 - entry), entry);
    AUTO_FREE char *inner = must_format("%s/%s", root, path);
    AUTO_FREE char *inner_copy = must_format("%s/%s", copy, path);
    // One that was never checked out is missing from the user's own builds too.
    if (!is_repository(inner))
        return true;
    AUTO_FREE char *found = find_commit(inner, commit);
    return found != NULL ? git_copy_commit(inner, commit, inner_copy, error)
                         : error_set(error, "the submodule %s lacks the commit %s, which the base uses; fetch it there",
                                     inner, commit);
}

// NOLINTNEXTLINE(misc-no-recursion)
bool git_copy_commit(const char *root, const char *commit, const char *copy, struct error *error)
{
    // The copy itself gets none, so that both sides look alike to `git describe --dirty`.
    AUTO_FREE char *index = must_format("%s/.git/jitrr-index", copy);
    AUTO_FREE char *prefix = must_format("--prefix=%s/", copy);
    AUTO_FREE_BY(buffer_free) struct buffer entries = {0};
    bool is_copied = mirror_repository(root, copy, error) &&
                     run((struct git_call){root, index, ARGUMENTS("read-tree", commit)}, NULL, error) &&
                     run((struct git_call){root, index, ARGUMENTS("checkout-index", "--all", prefix)}, NULL, error) &&
                     run((struct git_call){root, NULL, ARGUMENTS("ls-tree", "-r", "-z", commit)}, &entries, error);
    const char *entry;
    for (struct span rest = span_of(&entries); is_copied && text_take(&rest, &entry);) {
        if (strncmp(entry, SUBMODULE_MODE, strlen(SUBMODULE_MODE)) == 0)
            is_copied = copy_submodule(root, entry + strlen(SUBMODULE_MODE), copy, error);
    }
    return is_copied;
}

// NOLINTNEXTLINE(misc-no-recursion)
static bool copy_entry(const char *from, const char *to, struct error *error)
{
    struct file_facts facts = {0};
    bool is_link = file_is_link(from);
    if (!is_link && !path_examine(from, &facts))
        return errno == ENOENT || errno == ENOTDIR || error_errno(error, "cannot read %s", from);
    if (facts.is_folder)
        return !is_repository(from) || git_copy_working_tree(from, to, error);
    AUTO_FREE char *folder = path_folder(to);
    return folder_make_all(folder, error) &&
           (is_link ? file_copy_link(from, to, error) : !facts.is_regular || file_copy(from, to, error));
}

// NOLINTNEXTLINE(misc-no-recursion)
bool git_copy_working_tree(const char *root, const char *copy, struct error *error)
{
    AUTO_FREE_BY(buffer_free) struct buffer paths = {0};
    bool is_copied =
        mirror_repository(root, copy, error) &&
        run((struct git_call){root, NULL, ARGUMENTS("ls-files", "-z", "--cached", "--others", "--exclude-standard")},
            &paths, error);
    const char *path;
    for (struct span rest = span_of(&paths); is_copied && text_take(&rest, &path);) {
        AUTO_FREE char *from = must_format("%s/%s", root, path);
        AUTO_FREE char *to = must_format("%s/%s", copy, path);
        is_copied = copy_entry(from, to, error);
    }
    return is_copied;
}

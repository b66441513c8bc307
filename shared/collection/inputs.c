#include "shared/collection/inputs.h"

#include <errno.h>

#include "shared/collection/index.h"
#include "shared/collection/samples.h"
#include "shared/collection/stream.h"
#include "shared/format/context_list.h"
#include "shared/format/pending.h"
#include "shared/format/unfinished.h"
#include "shared/support/files.h"

#define COLLECTION_NAMES "*.mc or *.mch, plain or gzipped"

struct search {
    struct inputs *inputs;
    const char *pattern; // NULL takes the files that are named like collections
    bool recursive;
    const char *output;
};

// The folders above the one that is being searched, since a link may lead back to one.
struct ancestor {
    struct file_facts facts;
    const struct ancestor *parent;
};

static void append(struct inputs *inputs, struct input input)
{
    inputs->named++;
    size_t place = inputs->count;
    LIST_ADD(*inputs) = input;
    for (; place > 0 && inputs->items[place - 1].is_old_output; place--)
        inputs->items[place] = inputs->items[place - 1];
    inputs->items[place] = input;
}

// Among the inputs whose paths end in `suffix`.
static struct input *find_input(const struct inputs *inputs, const char *path, const char *suffix)
{
    struct file_facts wanted;
    struct file_facts facts;
    if (strcmp(path, "-") == 0 || !path_examine(path, &wanted) || !wanted.is_regular)
        return NULL;
    LIST_EACH (input, *inputs)
        if (path_ends_with(input->path, suffix) &&
            (strcmp(input->path, "-") == 0 ? file_examine(STDIN_FILENO, &facts) : path_examine(input->path, &facts)) &&
            file_is_same(&facts, &wanted))
            return input;
    return NULL;
}

static bool is_collection_name(const char *path)
{
    // macOS keeps the attributes of NAME in ._NAME.
    return strncmp(path_name(path), "._", 2) != 0 && path_names_collection(path);
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const struct input *)left)->name, ((const struct input *)right)->name);
}

static bool add_zip(struct inputs *inputs, const char *path, bool found, struct error *error)
{
    zip_t *archive = archive_open(path, error);
    if (archive == NULL)
        return false;
    struct inputs members = {0};
    for (zip_int64_t i = 0; i < zip_get_num_entries(archive, 0); i++) {
        const char *name = zip_get_name(archive, (zip_uint64_t)i, 0);
        if (name != NULL && is_collection_name(name))
            append(&members, (struct input){.kind = INPUT_ZIP_MEMBER,
                                            .path = must_duplicate(path),
                                            .name = must_format("%s(%s)", path, name),
                                            .zip_index = (uint64_t)i,
                                            .found = found});
    }
    zip_discard(archive);
    if (members.count == 0)
        return found || error_set(error, "%s holds no collection (" COLLECTION_NAMES ")", path);
    LIST_SORT(members, compare_names);
    LIST_EACH (member, members)
        append(inputs, *member);
    LIST_FREE(members);
    return true;
}

static struct input *find_beside(const struct inputs *inputs, const char *path, const char *suffix)
{
    char *other = path_with_suffix(path, suffix);
    struct input *found = find_input(inputs, other, suffix);
    free(other);
    return found;
}

// A wildcard names what lies beside a collection too. The collection stands for all that, whichever is named first.
// False for a file that is not needed.
static bool join_companions(struct inputs *inputs, const char *path)
{
    static const char *const suffixes[] = {PENDING_SUFFIX, SIDE_FILE_SUFFIX, CONTEXT_LIST_SUFFIX};
    bool is_joined = (inputs->count > 0 && strcmp(path_name(path), CONTROL_FILE_NAME) == 0) ||
                     (path_ends_with(path, INDEX_SUFFIX) && find_beside(inputs, path, "") != NULL);
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        is_joined |= path_ends_with(path, suffixes[i]) && find_beside(inputs, path, ".mc") != NULL;
        struct input *found = path_ends_with(path, ".mc") ? find_beside(inputs, path, suffixes[i]) : NULL;
        if (found != NULL) {
            free(found->path);
            free(found->name);
            memmove(found, found + 1, (size_t)(&inputs->items[--inputs->count] - found) * sizeof *found);
        }
    }
    inputs->named += is_joined;
    return !is_joined;
}

bool input_was_withdrawn(const char *path)
{
    return errno == ENOENT && strstr(path_name(path), UNFINISHED_INFIX) != NULL;
}

static bool add_file(struct inputs *inputs, const char *path, struct input input, struct error *error)
{
    int file = file_open(path, FILE_TO_READ);
    if (file < 0)
        return input_was_withdrawn(path) || error_errno(error, "cannot read %s", path);
    uint8_t magic[ARCHIVE_MAGIC_SIZE];
    bool is_zip = file_read_at(file, magic, sizeof magic, 0) && archive_recognize(magic);
    close(file);
    if (is_zip)
        return add_zip(inputs, path, input.found, error);
    if (!join_companions(inputs, path))
        return true;
    input.kind = path_ends_with(path, PENDING_SUFFIX) ? INPUT_PENDING : INPUT_FILE;
    input.path = must_duplicate(path);
    input.name = must_duplicate(path);
    append(inputs, input);
    return true;
}

// Whether it is a RUN.pending whose RUN.mc is gone. Other programs' files may have such a name, but not that size.
static bool is_orphan(const char *path)
{
    char *run = path_with_suffix(path, ".mc");
    char *compressed = path_with_suffix(path, ".mc.gz");
    struct file_facts facts;
    bool is_alone = !system_file_exists(run) && !system_file_exists(compressed);
    free(run);
    free(compressed);
    return is_alone && path_examine(path, &facts) && facts.size == sizeof(struct pending_file);
}

static bool is_wanted(const struct search *search, const char *path)
{
    const char *name = path_name(path);
    if (search->pattern == NULL)
        return is_collection_name(name) || path_ends_with(name, ".zip") ||
               (path_ends_with(name, PENDING_SUFFIX) && is_orphan(path));
    return name_matches(search->pattern, name) && !path_ends_with(name, INDEX_SUFFIX) &&
           !path_ends_with(name, SIDE_FILE_SUFFIX) && !path_ends_with(name, CONTEXT_LIST_SUFFIX) &&
           strcmp(name, CONTROL_FILE_NAME) != 0;
}

static bool visit_file(const struct search *search, const char *path, struct error *error)
{
    if (!is_wanted(search, path))
        return true;
    struct file_facts facts;
    if (!path_examine(path, &facts))
        return input_was_withdrawn(path) || error_errno(error, "cannot read %s", path);
    if (!facts.is_regular)
        return true;
    struct file_facts output;
    bool is_output = search->output != NULL && path_examine(search->output, &output) && file_is_same(&facts, &output);
    return add_file(search->inputs, path, (struct input){.found = true, .is_old_output = is_output}, error);
}

// `prefix` is empty or ends with a slash. As upstream does, it takes a folder's files before its subfolders.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the folders, which PATH_MAX bounds
static bool search_folder(const struct search *search, const char *prefix, const struct ancestor *parent,
                          struct error *error)
{
    const char *folder = prefix[0] != '\0' ? prefix : ".";
    struct ancestor self = {.parent = parent};
    if (!path_examine(folder, &self.facts) || !self.facts.is_folder)
        return parent != NULL || error_errno(error, "cannot search %s", folder);
    for (const struct ancestor *above = parent; above != NULL; above = above->parent)
        if (file_is_same(&above->facts, &self.facts))
            return true;
    AUTO_FREE_BY(text_list_free) struct text_list names = {0};
    if (!folder_list(folder, &names))
        return error_errno(error, "cannot search %s", folder);

    bool searched = true;
    for (uint32_t i = 0; searched && i < names.count; i++) {
        AUTO_FREE char *path = must_format("%s%s", prefix, names.items[i]);
        searched = visit_file(search, path, error);
    }
    for (uint32_t i = 0; searched && search->recursive && i < names.count; i++) {
        AUTO_FREE char *below = must_format("%s%s/", prefix, names.items[i]);
        searched = search_folder(search, below, &self, error);
    }
    return searched;
}

static bool add_folder(struct inputs *inputs, const char *path, const char *output, struct error *error)
{
    size_t named_before = inputs->named;
    char *prefix = must_format("%s%s", path, path_name(path)[0] == '\0' ? "" : "/");
    bool searched = search_folder(&(struct search){inputs, NULL, true, output}, prefix, NULL, error);
    free(prefix);
    return searched && (inputs->named > named_before ||
                        error_set(error, "%s holds no collection (" COLLECTION_NAMES ", or a zip of them)", path));
}

static bool add_path(struct inputs *inputs, const char *path, const char *output, struct error *error)
{
    bool is_standard = strcmp(path, "-") == 0;
    struct file_facts facts = {0};
    if (!is_standard && !path_examine(path, &facts))
        return error_errno(error, "cannot read %s", path);
    if (facts.is_folder)
        return add_folder(inputs, path, output, error);
    if (facts.is_regular)
        return add_file(inputs, path, (struct input){0}, error);
    append(inputs, (struct input){.kind = INPUT_PIPE,
                                  .path = must_duplicate(path),
                                  .name = must_duplicate(is_standard ? "standard input" : path)});
    return true;
}

bool inputs_add(struct inputs *inputs, const char *path, struct error *error)
{
    AUTO_FREE_BY(text_list_free) struct text_list paths = {0};
    paths_expand(path, &paths);
    LIST_EACH (each, paths)
        if (!add_path(inputs, *each, NULL, error))
            return false;
    return true;
}

bool inputs_add_pattern(struct inputs *inputs, const char *pattern, bool recursive, const char *output,
                        struct error *error)
{
    const char *last_part = path_name(pattern);
    bool has_wildcard = strpbrk(last_part, "*?[") != NULL;
    if (strcmp(pattern, "-") == 0 || system_file_exists(pattern) || errno != ENOENT || !(has_wildcard || recursive))
        return add_path(inputs, pattern, output, error);
    size_t named_before = inputs->named;
    char *prefix = must_format("%.*s", (int)(last_part - pattern), pattern);
    bool searched = search_folder(&(struct search){inputs, last_part, recursive, output}, prefix, NULL, error);
    free(prefix);
    return searched && (inputs->named > named_before || error_set(error, "no file matches %s", pattern));
}

bool inputs_include(const struct inputs *inputs, const char *path)
{
    return find_input(inputs, path, "") != NULL;
}

bool inputs_spare(const struct inputs *inputs, const char *path, struct error *error)
{
    return path == NULL || !inputs_include(inputs, path) ||
           error_set(error, "%s is an input, and would be overwritten", path);
}

bool inputs_can_be_read_twice(const struct inputs *inputs)
{
    LIST_EACH (input, *inputs)
        if (input->kind == INPUT_PIPE)
            return false;
    return true;
}

void input_note_offset(struct input *input, uint64_t number, uint64_t offset)
{
    if (offset == 0)
        input->first_number = number;
    if (input->first_number != 0 && number == input->first_number + input->offsets.count)
        LIST_ADD(input->offsets) = offset;
}

void inputs_free(struct inputs *inputs)
{
    LIST_EACH (input, *inputs) {
        LIST_FREE(input->offsets);
        free(input->path);
        free(input->name);
    }
    free(inputs->items);
    *inputs = (struct inputs){0};
}

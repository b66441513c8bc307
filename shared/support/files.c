#include "shared/support/files.h"

#include <errno.h>
#include <fnmatch.h>
#include <strings.h>

bool file_read_all(int file, void *to, size_t size)
{
    for (ssize_t done = 0, step; (size_t)done < size; done += step)
        if ((step = file_read_some(file, (uint8_t *)to + done, size - (size_t)done)) <= 0)
            return false;
    return true;
}

bool file_read_at(int file, void *to, size_t size, uint64_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = file_read_some_at(file, (uint8_t *)to + done, size - done, offset + done);
        if (count == 0)
            errno = ENODATA;
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

bool file_read_rest(int file, struct buffer *to, size_t limit)
{
    char block[1 << 14];
    ssize_t count;
    for (size_t done = 0; (count = file_read_some(file, block, sizeof block)) > 0;) {
        buffer_append(to, block, (size_t)count);
        done += (size_t)count;
        if (done > limit) {
            errno = EFBIG;
            return false;
        }
    }
    return count == 0;
}

bool file_read_whole(const char *path, struct buffer *to, size_t limit)
{
    int file = file_open(path, FILE_TO_READ);
    if (file < 0)
        return false;
    bool is_read = file_read_rest(file, to, limit);
    close(file);
    return is_read;
}

bool file_hash(const char *path, struct identity *hash)
{
    struct span file;
    bool is_mapped = file_map(path, &file);
    *hash = is_mapped ? hash_128(file.bytes, file.size) : (struct identity){0};
    if (is_mapped)
        file_unmap(file);
    return is_mapped;
}

bool file_save_text(const char *path, const char *text, struct error *error)
{
    int file = file_open(path, FILE_TO_WRITE);
    bool is_saved = file >= 0 && file_write(file, text, strlen(text));
    is_saved &= file >= 0 && close(file) == 0;
    return is_saved || error_errno(error, "cannot write %s", path);
}

// On Windows a pipe or a device has no number.
bool file_is_same(const struct file_facts *left, const struct file_facts *right)
{
    return left->device == right->device && left->number == right->number && left->number != 0;
}

bool path_is_same(const char *left_path, const char *right_path)
{
    struct file_facts left, right;
    return path_examine(left_path, &left) && path_examine(right_path, &right) && file_is_same(&left, &right);
}

bool path_is_file(const char *path)
{
    struct file_facts facts;
    return path_examine(path, &facts) && facts.is_regular;
}

bool path_is_folder(const char *path)
{
    struct file_facts facts;
    return path_examine(path, &facts) && facts.is_folder;
}

const char *path_name(const char *path)
{
    for (const char *separator; (separator = strpbrk(path, PATH_SEPARATORS)) != NULL;)
        path = separator + 1;
    return path;
}

bool name_matches(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, FNM_PERIOD | (NAMES_IGNORE_CASE ? FNM_CASEFOLD : 0)) == 0;
}

void paths_expand(const char *argument, struct text_list *paths)
{
    const char *pattern = path_name(argument);
    uint32_t count_before = paths->count;
    AUTO_FREE char *folder = path_folder(argument);
    AUTO_FREE_BY(text_list_free) struct text_list names = {0};
    if (!SHELLS_EXPAND_WILDCARDS && strpbrk(pattern, "*?") != NULL)
        folder_list(folder, &names);
    LIST_EACH (name, names)
        if (name_matches(pattern, *name))
            text_list_printf(paths, "%.*s%s", (int)(pattern - argument), argument, *name);
    if (paths->count == count_before)
        text_list_add(paths, argument);
}

bool path_ends_with(const char *path, const char *suffix)
{
    return strlen(path) >= strlen(suffix) && strcasecmp(path + strlen(path) - strlen(suffix), suffix) == 0;
}

char *path_with_suffix(const char *path, const char *suffix)
{
    const char *dot = strrchr(path_name(path), '.');
    return must_format("%.*s%s", (int)(dot != NULL ? (size_t)(dot - path) : strlen(path)), path, suffix);
}

char *path_folder(const char *path)
{
    int length = (int)(path_name(path) - path);
    return length > 0 ? must_format("%.*s", length, path) : must_duplicate("./");
}

bool path_names_collection(const char *path)
{
    return path_ends_with(path, ".mc") || path_ends_with(path, ".mch") || path_ends_with(path, ".mc.gz") ||
           path_ends_with(path, ".mch.gz");
}

// Not by the locale: the numbers of contexts depend on it.
static int compare_names(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

bool folder_list(const char *path, struct text_list *names)
{
    AUTO_FREE_BY(text_list_free) struct text_list all = {0};
    if (!folder_read(path, &all))
        return false;
    LIST_SORT(all, compare_names);
    LIST_EACH (name, all)
        if (strcmp(*name, ".") != 0 && strcmp(*name, "..") != 0)
            text_list_add(names, *name);
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the folders
static bool make_with_parents(const char *path)
{
    if (path_is_folder(path) || system_folder_make(path))
        return true;
    if (errno != ENOENT)
        return errno == EEXIST && path_is_folder(path);
    size_t length = strlen(path);
    while (length > 0 && strchr(PATH_SEPARATORS, path[length - 1]) != NULL)
        length--;
    AUTO_FREE char *parent = must_format("%.*s", (int)length, path);
    parent[path_name(parent) - parent] = '\0';
    return parent[0] != '\0' && make_with_parents(parent) &&
           (system_folder_make(path) || (errno == EEXIST && path_is_folder(path)));
}

bool folder_make_all(const char *path, struct error *error)
{
    return make_with_parents(path) || error_errno(error, "cannot make the folder %s", path);
}

bool folder_make_writable(const char *path, struct error *error)
{
    return folder_make_all(path, error) &&
           (system_folder_is_writable(path) || error_errno(error, "cannot write in %s", path));
}

int temporary_file_open(struct error *error)
{
    int file = temporary_file_create();
    if (file < 0)
        error_errno(error, "cannot make a temporary file in %s", temporary_files_folder());
    return file;
}

char *temporary_folder_make(struct error *error)
{
    return temporary_folder_make_in(temporary_files_folder(), error);
}

char *temporary_folder_make_in(const char *parent, struct error *error)
{
    char *folder = temporary_folder_create(parent);
    if (folder == NULL)
        error_errno(error, "cannot make a folder in %s", parent);
    return folder;
}

void temporary_folder_remove(char *folder)
{
    folder_remove_all(folder);
    free(folder);
}

#include "replay/jit/windows/leftovers.h"

#include "shared/support/files.h"

static char *folder_path(void)
{
    return must_format("%s/jitrr-in-use", temporary_files_folder());
}

static void remove_unused(void)
{
    AUTO_FREE char *folder = folder_path();
    AUTO_FREE_BY(text_list_free) struct text_list names = {0};
    folder_list(folder, &names);
    LIST_EACH (name, names) {
        AUTO_FREE char *path = must_format("%s/%s", folder, *name);
        system_file_remove(path);
    }
}

char *leftover_create(const char *suffix, HANDLE *file)
{
    remove_unused();
    AUTO_FREE char *folder = folder_path();
    AUTO_FREE char *path = must_format("%s/%016llx%s", folder, process_random(), suffix);
    wchar_t wide[PATH_MAX];
    if (!folder_make_all(folder, &(struct error){0}) || !win32_path(wide, path))
        return NULL;
    *file = CreateFileW(wide, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, CREATE_NEW,
                        FILE_ATTRIBUTE_TEMPORARY, NULL);
    return win32_check(*file != INVALID_HANDLE_VALUE) ? must_duplicate(path) : NULL;
}

char *leftover_copy(const char *library)
{
    HANDLE keeps_it;
    AUTO_FREE char *copy = leftover_create(LIBRARY_SUFFIX, &keeps_it);
    AUTO_FREE_BY(buffer_free) struct buffer bytes = {0};
    int file = copy != NULL && file_read_whole(library, &bytes, SIZE_MAX) ? file_open(copy, FILE_TO_CHANGE) : -1;
    bool is_copied = file >= 0 && file_write(file, bytes.bytes, bytes.size);
    return file >= 0 && close(file) == 0 && is_copied ? must_duplicate(copy) : NULL;
}

void leftovers_remove_at_exit(void)
{
    static bool is_arranged;
    is_arranged = is_arranged || atexit(remove_unused) == 0;
}

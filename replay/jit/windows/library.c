#include "replay/jit/host.h"
#include "replay/jit/windows/leftovers.h"
#include "shared/support/files.h"

static char *make_copy(const char *real_path)
{
    HANDLE keeps_it;
    AUTO_FREE char *copy = leftover_create(LIBRARY_SUFFIX, &keeps_it);
    AUTO_FREE_BY(buffer_free) struct buffer bytes = {0};
    int file = copy != NULL && file_read_whole(real_path, &bytes, SIZE_MAX) ? file_open(copy, FILE_TO_CHANGE) : -1;
    bool is_copied = file >= 0 && file_write(file, bytes.bytes, bytes.size);
    return file >= 0 && close(file) == 0 && is_copied ? must_duplicate(copy) : NULL;
}

void *library_load_instance(const char *real_path, const char **instance_path, struct error *error)
{
    static LIST(void *) loaded;
    leftovers_remove_at_exit();
    *instance_path = real_path;
    void *library = library_load(instance_path, error);
    bool is_second = false;
    LIST_EACH (earlier, loaded)
        is_second |= *earlier == library;
    if (!is_second && library != NULL)
        LIST_ADD(loaded) = library;
    AUTO_FREE char *copy = is_second ? make_copy(real_path) : NULL;
    const char *copy_path = copy;
    void *second = copy != NULL ? library_load(&copy_path, error) : NULL;
    if (second != NULL)
        *instance_path = copy_path;
    return second != NULL ? second : library;
}

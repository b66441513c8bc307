#include "replay/jit/host.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "shared/support/files.h"
#include "shared/support/memory.h"

bool library_hides_symbols;

static bool copy_into(int to, const char *from_path)
{
    struct buffer bytes = {0};
    bool copied = to >= 0 && file_read_whole(from_path, &bytes, SIZE_MAX) && file_write(to, bytes.bytes, bytes.size);
    buffer_free(&bytes);
    return copied;
}

// The file stays open, since the loader would take the next library of that number for this one.
static void *load_from_memory(const char *real_path)
{
    int file = memfd_create("jit", MFD_CLOEXEC);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    return copy_into(file, real_path) ? dlopen(path, RTLD_NOW) : NULL;
}

// The copy is deleted at once, so that no way of ending leaves it behind. A debugger has read it by then.
static void *load_copy(const char *real_path)
{
    struct error ignored;
    char *folder = temporary_folder_make(&ignored);
    if (folder == NULL)
        return NULL;
    char *copy = must_format("%s%s", folder, strrchr(real_path, '/'));
    // The runtime's build puts a library's symbols beside it, and that is where a debugger looks.
    char *symbols = must_format("%s.dbg", real_path);
    char *link = must_format("%s.dbg", copy);
    int file = open(copy, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0700);
    bool copied = copy_into(file, real_path);
    void *library = close(file) == 0 && copied && symlink(symbols, link) == 0 ? dlopen(copy, RTLD_NOW) : NULL;
    free(symbols);
    free(link);
    free(copy);
    temporary_folder_remove(folder);
    return library;
}

void *library_load_instance(const char *real_path, const char **instance_path, struct error *error)
{
    (void)instance_path;
    void *hidden = library_hides_symbols ? load_from_memory(real_path) : NULL;
    if (hidden != NULL)
        return hidden;
    void *loaded = dlopen(real_path, RTLD_NOW | RTLD_NOLOAD);
    void *library = loaded != NULL ? load_copy(real_path) : dlopen(real_path, RTLD_NOW);
    if (library == NULL && loaded == NULL)
        error_set(error, "%s", dlerror());
    return library != NULL ? library : loaded;
}

#include "replay/jit/host.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "shared/support/files.h"

// The file is in memory, and its first page is mapped to show whether the JIT has appended anything. A page can be
// mapped only while some of it is in the file, so the file always keeps one byte.
enum {
    KEPT_SIZE = 1,
};

const char printed_text_failure[] = "File too large; raise ulimit -f";

static int file = -1;
static const volatile char *first_page;
static char path[32];
static bool is_wanted;

const char *printed_text_path(bool expects_text)
{
    is_wanted |= expects_text;
    if (first_page != NULL)
        return path;
    file = memfd_create("jit-output", MFD_CLOEXEC);
    void *page = MAP_FAILED;
    if (file >= 0 && ftruncate(file, KEPT_SIZE) == 0)
        page = mmap(NULL, KEPT_SIZE + 1, PROT_READ, MAP_SHARED, file, 0);
    if (page == MAP_FAILED) {
        close(file);
        return NULL;
    }
    first_page = page;
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    return path;
}

bool printed_text_take(struct buffer *printed)
{
    // The JIT's stream is out of reach, but it is in this libc's list.
    fflush(NULL);
    if (first_page == NULL)
        return !is_wanted;
    if (first_page[KEPT_SIZE] == '\0')
        return true;
    // The file counts against `ulimit -f`, and the JIT ignores a write that fails.
    struct rlimit limit;
    bool is_whole = getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)lseek(file, 0, SEEK_END) < limit.rlim_cur;
    return lseek(file, KEPT_SIZE, SEEK_SET) >= 0 && file_read_rest(file, printed, SIZE_MAX) &&
           ftruncate(file, KEPT_SIZE) == 0 && is_whole;
}

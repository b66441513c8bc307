#include "replay/jit/host.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "shared/support/files.h"

// The file is in memory, and its first page is mapped to show whether the JIT has appended anything. A page can be
// mapped only while some of it is in the file, so the file always keeps one byte.
enum {
    KEPT_SIZE = 1,
};

static int file = -1;
static const volatile char *first_page;
static char path[32];

const char *printed_text_path(void)
{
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

void printed_text_take(struct buffer *printed)
{
    // The JIT's stream is out of reach, but it is in this libc's list.
    fflush(NULL);
    if (first_page == NULL || first_page[KEPT_SIZE] == '\0')
        return;
    if (lseek(file, KEPT_SIZE, SEEK_SET) < 0 || !file_read_rest(file, printed, SIZE_MAX) ||
        ftruncate(file, KEPT_SIZE) != 0)
        buffer_printf(printed, "cannot empty the file of the JIT's output\n");
}

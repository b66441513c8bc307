#include "replay/jit/host.h"
#include "replay/jit/windows/leftovers.h"
#include "shared/support/files.h"

const char printed_text_failure[] = "no file can be written in the folder that TMP names";

static char *path;
static int file = -1;
static bool is_wanted;

const char *printed_text_path(bool expects_text)
{
    is_wanted |= expects_text;
    HANDLE keeps_it;
    if (path == NULL && (path = leftover_create(".txt", &keeps_it)) != NULL)
        file = file_open(path, FILE_TO_CHANGE);
    return file >= 0 ? path : NULL;
}

// The JIT's stream is out of reach, but it is in the list of the JIT's C library, which is not this program's.
static void flush_jit_streams(void)
{
    static int (*flush)(void *stream);
    if (flush == NULL)
        flush = (int (*)(void *))library_symbol(LoadLibraryExW(L"ucrtbase.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32),
                                                "fflush");
    if (flush != NULL)
        flush(NULL);
}

// The JIT writes in the C library's text mode.
static void drop_carriage_returns(struct buffer *text, size_t start)
{
    size_t kept = start;
    for (size_t at = start; at < text->size; at++)
        if (text->bytes[at] != '\r' || at + 1 == text->size || text->bytes[at + 1] != '\n')
            text->bytes[kept++] = text->bytes[at];
    text->size = kept;
}

bool printed_text_take(struct buffer *printed)
{
    flush_jit_streams();
    if (file < 0)
        return !is_wanted;
    size_t start = printed->size;
    bool is_read = file_read_rest(file, printed, SIZE_MAX);
    if (printed->size == start)
        return is_read;
    drop_carriage_returns(printed, start);
    return is_read && _lseeki64(file, 0, SEEK_SET) == 0 && _chsize(file, 0) == 0;
}

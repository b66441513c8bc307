#include "shared/base/list_file.h"

#include <errno.h>
#include <stdlib.h>

#include "shared/base/system.h"

enum {
    SIZE_LIMIT = 256 << 20,
    BLOCK_SIZE = 4 << 10,
};

// The bytes have a terminator after them.
struct text {
    char *bytes;
    size_t size;
};

static bool read_file(const char *path, struct text *text, struct error *error)
{
    file_handle file = system_file_open(path, FILE_TO_READ);
    int64_t count = -1;
    for (size_t room = 0; file != NO_FILE && text->size <= SIZE_LIMIT; text->size += (size_t)count) {
        char *bytes = text->size < room ? text->bytes : realloc(text->bytes, (room += room / 2 + BLOCK_SIZE) + 1);
        count = -1;
        if (bytes == NULL)
            break;
        text->bytes = bytes;
        bytes[text->size] = '\0';
        if ((count = system_file_read(file, bytes + text->size, room - text->size)) <= 0)
            break;
    }
    if (count != 0)
        error_errno(error, "cannot read it");
    if (file != NO_FILE)
        system_file_close(file);
    if (text->size > SIZE_LIMIT)
        error_set(error, "a list may have at most %d MiB", SIZE_LIMIT >> 20);
    return count == 0;
}

bool text_to_utf8(char **bytes, size_t *size, struct error *error)
{
    char *wide = *bytes;
    bool is_big_endian = wide[0] == '\0' || wide[0] == '\xfe';
    if (*size < 2 || (!is_big_endian && wide[1] != '\0' && wide[0] != '\xff'))
        return true;
    *bytes = calloc(2 * *size + 1, 1);
    char *end = *bytes != NULL ? text_from_utf16(*bytes, (struct span){(uint8_t *)wide, *size}, is_big_endian) : NULL;
    if (end == NULL)
        error_errno(error, "it is not text that can be read as UTF-16");
    *size = end != NULL ? (size_t)(end - *bytes) : 0;
    free(wide);
    return end != NULL;
}

// Byte order marks stand inside lists that were joined, and no-break spaces in those copied from a page.
static char *tidy(char *line)
{
    static const char *const blanks[] = {"\xef\xbb\xbf", "\xc2\xa0", "\x1a"};
    for (size_t i = 0; i < COUNT_OF(blanks); i++)
        for (char *at = line; (at = strstr(at, blanks[i])) != NULL;)
            memset(at, ' ', strlen(blanks[i]));
    char *end = line + strlen(line);
    while (end > line && (end[-1] == ' ' || end[-1] == '\t'))
        *--end = '\0';
    return line + strspn(line, " \t");
}

static bool take_lines(char *text, list_line_taker *take, void *state, struct error *error)
{
    for (size_t number = 1; *text != '\0'; number++) {
        char *line = text;
        char *end = line + strcspn(line, "\r\n");
        text = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
        *end = '\0';
        line = tidy(line);
        if (*line != '\0' && !take(state, line, error))
            return error_prefix(error, "line %zu", number);
    }
    return true;
}

bool list_file_read(const char *path, list_line_taker *take, void *state, struct error *error)
{
    struct text text = {0};
    bool is_read = read_file(path, &text, error) && text_to_utf8(&text.bytes, &text.size, error) &&
                   (strlen(text.bytes) == text.size || error_set(error, "it is not text, so it is no list")) &&
                   take_lines(text.bytes, take, state, error);
    free(text.bytes);
    return is_read || error_prefix(error, "%s", path);
}

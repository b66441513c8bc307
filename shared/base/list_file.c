#include "shared/base/list_file.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "shared/base/bytes.h"

enum {
    SIZE_LIMIT = 256 << 20
};

// The bytes have a terminator after them.
struct text {
    char *bytes;
    size_t size;
};

static bool read_file(const char *path, struct text *text, struct error *error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    FILE *copy = file >= 0 ? open_memstream(&text->bytes, &text->size) : NULL;
    char block[1 << 12];
    ssize_t count = -1;
    for (size_t size = 0; copy != NULL && size <= SIZE_LIMIT; size += (size_t)count) {
        count = TEMP_FAILURE_RETRY(read(file, block, sizeof block));
        if (count <= 0 || fwrite(block, (size_t)count, 1, copy) != 1)
            break;
    }
    if (count != 0)
        error_errno(error, "cannot read it");
    if (copy != NULL)
        fclose(copy);
    if (file >= 0)
        close(file);
    return text->size > SIZE_LIMIT ? error_set(error, "a list may have at most %d MiB", SIZE_LIMIT >> 20) : count == 0;
}

bool text_to_utf8(char **bytes, size_t *size, struct error *error)
{
    char *wide = *bytes;
    bool is_big_endian = wide[0] == '\0' || wide[0] == '\xfe';
    if (*size < 2 || (!is_big_endian && wide[1] != '\0' && wide[0] != '\xff'))
        return true;
    size_t room = 2 * *size;
    char *from = wide;
    char *to = *bytes = calloc(room + 1, 1);
    iconv_t converter = iconv_open("UTF-8", is_big_endian ? "UTF-16BE" : "UTF-16LE");
    bool opened = (intptr_t)converter != -1;
    bool decoded = to != NULL && opened && iconv(converter, &from, size, &to, &room) != SIZE_MAX;
    if (!decoded)
        error_errno(error, "it is not text that can be read as UTF-16");
    if (opened)
        iconv_close(converter);
    *size = (size_t)(to - *bytes);
    free(wide);
    return decoded;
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

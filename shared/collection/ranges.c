#include "shared/collection/ranges.h"

#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "shared/support/buffer.h"
#include "shared/support/files.h"
#include "shared/support/memory.h"

// Spreadsheets add the quotes and the semicolons.
#define SEPARATORS " \t,;\""
#define BLANKS " \t"
#define DIGITS "0123456789"

enum {
    LIST_SIZE_LIMIT = 256 << 20,
    LIST_READ_SIZE = 64 << 10,
};

static int compare_ranges(const void *left, const void *right)
{
    uint64_t left_first = ((const struct range *)left)->first;
    uint64_t right_first = ((const struct range *)right)->first;
    return (left_first > right_first) - (left_first < right_first);
}

// Adds the ranges in `found`, which may be in any order and overlap, and takes over its memory.
static void add_found(struct ranges *ranges, struct buffer *found)
{
    buffer_append(found, ranges->items, ranges->count * sizeof *ranges->items);
    free(ranges->items);
    struct range *items = buffer_extend(found, 0);
    size_t count = found->size / sizeof *items;
    items -= count;
    qsort(items, count, sizeof *items, compare_ranges);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || items[i].first - 1 > items[kept - 1].last)
            items[kept++] = items[i];
        else if (items[i].last > items[kept - 1].last)
            items[kept - 1].last = items[i].last;
    }
    *ranges = (struct ranges){items, kept};
}

void ranges_add(struct ranges *ranges, uint64_t first, uint64_t last)
{
    if (ranges->count > 0 && first - 1 > ranges->items[ranges->count - 1].last) {
        ranges->items = must_resize(ranges->items, ranges->count + 1, sizeof *ranges->items);
        ranges->items[ranges->count++] = (struct range){first, last};
        return;
    }
    struct buffer found = {0};
    buffer_append(&found, &(struct range){first, last}, sizeof(struct range));
    add_found(ranges, &found);
}

static bool parse_number(const char **at, uint64_t *number, struct error *error)
{
    if (!isdigit((unsigned char)**at))
        return **at == '\0' ? error_set(error, "a range has no end")
                            : error_set(error, "'%.40s' is not a number or a range such as 3-8", *at);
    char *end;
    *number = strtoull(*at, &end, 10);
    if (*number > INT64_MAX)
        return error_set(error, "'%.40s' is too large", *at);
    *at = end;
    return *number > 0 || error_set(error, "contexts are numbered from 1");
}

static bool parse_range(const char **at, struct range *range, struct error *error)
{
    const char *start = *at;
    if (!parse_number(at, &range->first, error))
        return false;
    range->last = range->first;
    const char *hyphen = *at + strspn(*at, BLANKS);
    if (*hyphen == '-') {
        *at = hyphen + 1 + strspn(hyphen + 1, BLANKS);
        if (!parse_number(at, &range->last, error))
            return false;
    }
    if (strchr(SEPARATORS "#", **at) == NULL)
        return error_set(error, "'%.40s' is not a number or a range such as 3-8", start);
    return range->first <= range->last ||
           error_set(error, "the range %" PRIu64 "-%" PRIu64 " runs backwards", range->first, range->last);
}

// Words after the numbers are a remark, as they are to upstream.
static bool parse_line(const char *line, struct buffer *found, struct error *error)
{
    for (bool first = true;; first = false) {
        line += strspn(line, SEPARATORS);
        if (*line == '\0' || *line == '#' || (!first && isalpha((unsigned char)*line)))
            return true;
        struct range range = {0};
        if (!parse_range(&line, &range, error))
            return false;
        buffer_append(found, &range, sizeof range);
    }
}

static char plain_character(unsigned code)
{
    enum {
        END_OF_DOS_FILE = 0x1a,
        NO_BREAK_SPACE = 0xa0,
        BYTE_ORDER_MARK = 0xfeff
    };
    if (code == END_OF_DOS_FILE || code == NO_BREAK_SPACE || code == BYTE_ORDER_MARK)
        return ' ';
    return (char)(code < 0x80 ? code : '?');
}

// Appends the text as ASCII. It may be UTF-8 or, as PowerShell writes it, UTF-16.
static void decode(struct span text, struct buffer *plain)
{
    const uint8_t *bytes = text.bytes;
    bool big_endian = text.size >= 2 && (bytes[0] == 0 || (bytes[0] == 0xfe && bytes[1] == 0xff));
    bool wide = big_endian || (text.size >= 2 && (bytes[1] == 0 || (bytes[0] == 0xff && bytes[1] == 0xfe)));
    for (size_t at = 0; at < text.size;) {
        unsigned code = bytes[at++];
        if (wide && at < text.size) {
            code = big_endian ? code << 8 | bytes[at] : code | (unsigned)bytes[at] << 8;
            at++;
        } else if (code >= 0xc0) {
            for (code &= 0x1f; at < text.size && (bytes[at] & 0xc0) == 0x80; at++)
                code = code << 6 | (bytes[at] & 0x3fU);
            code = code < 0x80 ? '?' : code;
        }
        *(char *)buffer_extend(plain, 1) = plain_character(code);
    }
}

static bool parse_lines(char *text, struct buffer *found, struct error *error)
{
    size_t heading = 0;
    for (size_t number = 1; *text != '\0'; number++) {
        char *line = text;
        char *end = line + strcspn(line, "\r\n");
        text = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
        *end = '\0';
        line += strspn(line, SEPARATORS);
        if (*line != '\0' && *line != '#' && strpbrk(line, DIGITS) == NULL)
            heading = number;
        else if (!parse_line(line, found, error))
            return error_prefix(error, "line %zu", number);
    }
    return found->size > 0 || heading == 0 || error_set(error, "line %zu has words, and no line has a number", heading);
}

bool ranges_add_text(struct ranges *ranges, struct span text, struct error *error)
{
    struct buffer plain = {0};
    struct buffer found = {0};
    decode(text, &plain);
    bool parsed = strlen(buffer_text(&plain)) == plain.size
                      ? parse_lines((char *)plain.bytes, &found, error)
                      : error_set(error, "it is not text, so it is not a list of context numbers");
    buffer_free(&plain);
    if (parsed)
        add_found(ranges, &found);
    else
        buffer_free(&found);
    return parsed;
}

static bool read_list(int file, struct buffer *text, struct error *error)
{
    while (text->size <= LIST_SIZE_LIMIT) {
        ssize_t count = file_read_some(file, buffer_extend(text, LIST_READ_SIZE), LIST_READ_SIZE);
        if (count < 0)
            return error_errno(error, "cannot read it");
        text->size -= LIST_READ_SIZE - (size_t)count;
        if (count == 0)
            return true;
    }
    return error_set(error, "a list of context numbers may have at most %d MiB", LIST_SIZE_LIMIT >> 20);
}

static bool add_file(struct ranges *ranges, const char *path, struct error *error)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return error_errno(error, "'%s' is neither numbers such as 3-8,14 nor a list that can be read", path);
    struct buffer text = {0};
    bool added = read_list(file, &text, error) && ranges_add_text(ranges, (struct span){text.bytes, text.size}, error);
    buffer_free(&text);
    close(file);
    return added || error_prefix(error, "%s", path);
}

bool ranges_are_inline(const char *argument)
{
    return argument[strspn(argument, DIGITS ",- ")] == '\0' && strpbrk(argument, DIGITS) != NULL;
}

bool ranges_add_argument(struct ranges *ranges, const char *argument, struct error *error)
{
    if (!ranges_are_inline(argument))
        return add_file(ranges, argument, error);
    struct buffer found = {0};
    if (!parse_line(argument, &found, error)) {
        buffer_free(&found);
        return error_prefix(error, "bad range '%.200s'", argument);
    }
    add_found(ranges, &found);
    return true;
}

uint64_t ranges_next(const struct ranges *ranges, uint64_t number)
{
    size_t low = 0;
    size_t high = ranges->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ranges->items[middle].last < number)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == ranges->count)
        return 0;
    return ranges->items[low].first > number ? ranges->items[low].first : number;
}

void ranges_free(struct ranges *ranges)
{
    free(ranges->items);
    *ranges = (struct ranges){0};
}

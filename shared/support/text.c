#include "shared/support/text.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#include "shared/base/printable.h"
#include "shared/support/encodings.h"

bool text_take(struct span *from, const char **text)
{
    const uint8_t *end = from->size > 0 ? memchr(from->bytes, 0, from->size) : NULL;
    if (end == NULL)
        return false;
    *text = (const char *)from->bytes;
    from->size -= (size_t)(end + 1 - from->bytes);
    from->bytes = end + 1;
    return true;
}

bool text_take_pair(struct span *from, const char **name, const char **value)
{
    return text_take(from, name) && text_take(from, value);
}

static void append_escaped(struct buffer *to, const char *text, size_t length, bool keep_lines)
{
    size_t run = 0;
    for (size_t at = 0; at < length;) {
        size_t step = text[at] >= ' ' && text[at] <= '~' ? 1 : printable_length(text + at, length - at);
        if (step == 0 && !(keep_lines && (text[at] == '\n' || text[at] == '\t'))) {
            buffer_append(to, text + run, at - run);
            buffer_printf(to, "\\x%02x", (uint8_t)text[at]);
            run = at + 1;
        }
        at += step ? step : 1;
    }
    if (length > run)
        buffer_append(to, text + run, length - run);
}

static void print_escaped(FILE *stream, const char *text, size_t length, bool keep_lines)
{
    AUTO_FREE_BY(buffer_free) struct buffer escaped = {0};
    append_escaped(&escaped, text, length, keep_lines);
    fputs(buffer_text(&escaped), stream);
}

void text_append_safe(struct buffer *to, const char *text, size_t length)
{
    append_escaped(to, text, length, false);
}

void text_append_safe_lines(struct buffer *to, const char *text, size_t length)
{
    append_escaped(to, text, length, true);
}

char *safe_copy(const char *text)
{
    struct buffer copy = {0};
    text_append_safe(&copy, text, strlen(text));
    return (char *)buffer_text(&copy);
}

char *safe_vformat(const char *format, va_list arguments)
{
    AUTO_FREE char *text = must_vformat(format, arguments);
    return safe_copy(text);
}

void text_print_safe(FILE *stream, const char *text)
{
    print_escaped(stream, text, strlen(text), false);
}

void text_print_safe_lines(FILE *stream, const char *text, size_t length)
{
    print_escaped(stream, text, length, true);
}

void text_append_quoted_utf16(struct buffer *to, struct span text)
{
    AUTO_FREE_BY(buffer_free) struct buffer plain = {0};
    utf8_from_utf16(&plain, text);
    plain.size -= plain.size > 0 && plain.bytes[plain.size - 1] == '\0';
    buffer_append(to, "\"", 1);
    text_append_safe(to, buffer_text(&plain), plain.size);
    buffer_append(to, "\"", 1);
}

json_t *json_safe_text(const char *text)
{
    AUTO_FREE char *safe = safe_copy(text);
    return json_string(safe);
}

void csv_print_cell(FILE *stream, const char *text, bool always_quote)
{
    const char *quote = always_quote || strpbrk(text, ",\"") != NULL ? "\"" : "";
    // A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe comes first.
    fprintf(stream, "%s%s", quote, strspn(text + strspn(text, " "), "=+-@") > 0 ? "'" : "");
    for (; *text != '\0'; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    fputs(quote, stream);
}

enum {
    LONGEST_WORD = 64
};

static size_t edit_distance(const char *left, const char *right)
{
    size_t length = strnlen(right, LONGEST_WORD);
    size_t row[LONGEST_WORD + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; left[i] != '\0'; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (tolower((unsigned char)left[i]) != tolower((unsigned char)right[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

unsigned text_index(const char *text, const char *const *names, unsigned count)
{
    unsigned index = 0;
    while (index < count && strcmp(text, names[index]) != 0)
        index++;
    return index;
}

const char *text_nearest(const char *word, const char *const *candidates, size_t count)
{
    const char *nearest = NULL;
    size_t best = strlen(word) / 3 + 2;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(word, candidates[i]);
        if (distance < best) {
            best = distance;
            nearest = candidates[i];
        }
    }
    return nearest;
}

const char *text_expand_switch(const char *name, const char *const *names, size_t count)
{
    if (strcmp(name, "?") == 0)
        return "help";
    for (size_t i = 0; name[0] != '\0' && i < count; i++)
        if (strncasecmp(name, names[i], strlen(name)) == 0)
            return names[i];
    return name;
}

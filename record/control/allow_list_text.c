// How names are spelled in an allow list.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "record/control/allow_list.h"
#include "shared/base/printable.h"

#define BLANKS " \t"

struct entry_taker {
    list_line_taker *take;
    void *state;
};

// Names hold commas too: in brackets, and anywhere in F#. One that separates has Class:Method before and after it.
static bool separates_entries(const char *entry, const char *comma)
{
    int depth = 0;
    for (const char *at = entry; at < comma; at++)
        depth += (strchr("([<", *at) != NULL) - (strchr(")]>", *at) != NULL);
    if (depth != 0 || memchr(entry, ':', (size_t)(comma - entry)) == NULL)
        return false;
    const char *next = comma + strspn(comma, ",;" BLANKS);
    return *next == '\0' || next[1 + strcspn(next + 1, ":(")] == ':';
}

static bool take_entries(void *state, char *line, struct error *error)
{
    const struct entry_taker *taker = state;
    while (*line != '\0' && *line != '#') {
        char *end = line + strcspn(line, ",;");
        while (*end != '\0' && !separates_entries(line, end))
            end += 1 + strcspn(end + 1, ",;");
        char *next = end + strspn(end, ",;" BLANKS);
        while (end > line && isblank((unsigned char)end[-1]))
            end--;
        *end = '\0';
        if (!taker->take(taker->state, line, error))
            return false;
        line = next;
    }
    return true;
}

bool allow_list_read(const char *path, list_line_taker *take, void *state, struct error *error)
{
    return list_file_read(path, take_entries, &(struct entry_taker){take, state}, error) ||
           error_prefix(error, "cannot read the allow list");
}

// What the reader of a list would drop, or take for something else.
static bool is_misread(const char *name, const char *at)
{
    if (*at == ',' || *at == ';')
        return separates_entries(name, at);
    if (*at == ' ')
        return at == name || at[1] == '\0';
    return (*at == '#' && at == name) || strncmp(at, "\\x", 2) == 0 || strncmp(at, "\xc2\xa0", 2) == 0 ||
           strncmp(at, "\xef\xbb\xbf", 3) == 0;
}

char *allow_list_escape(char *to, const char *name)
{
    const char *end = name + strlen(name);
    for (const char *at = name; at < end;) {
        size_t length = is_misread(name, at) ? 0 : printable_length(at, (size_t)(end - at));
        if (length == 0)
            to += snprintf(to, ALLOW_LIST_ESCAPE_SIZE + 1, "\\x%02x", (uint8_t)*at++);
        to = mempcpy(to, at, length);
        at += length;
    }
    return to;
}

size_t allow_list_unescape(char *entry)
{
    char *to = entry;
    for (const char *at = entry; *at != '\0'; to++) {
        if (strncmp(at, "\\x", 2) == 0 && isxdigit((unsigned char)at[2]) && isxdigit((unsigned char)at[3])) {
            *to = (char)strtoul((char[]){at[2], at[3], '\0'}, NULL, 16);
            at += ALLOW_LIST_ESCAPE_SIZE;
        } else {
            *to = *at++;
        }
    }
    return (size_t)(to - entry);
}

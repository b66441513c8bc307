#include "shared/collection/ranges.h"

#include <ctype.h>
#include <inttypes.h>

#include "shared/base/list_file.h"
#include "shared/support/files.h"

// Spreadsheets add the quotes and the semicolons.
#define SEPARATORS " \t,;\""
#define BLANKS " \t"
#define DIGITS "0123456789"

static int compare_ranges(const void *left, const void *right)
{
    return ORDER(((const struct range *)left)->first, ((const struct range *)right)->first);
}

// For ranges that were added in any order, and may overlap.
static void normalize(struct ranges *ranges)
{
    LIST_SORT(*ranges, compare_ranges);
    struct range *items = ranges->items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < ranges->count; i++) {
        if (kept == 0 || items[i].first - 1 > items[kept - 1].last)
            items[kept++] = items[i];
        else if (items[i].last > items[kept - 1].last)
            items[kept - 1].last = items[i].last;
    }
    ranges->count = kept;
}

void ranges_add(struct ranges *ranges, uint64_t first, uint64_t last)
{
    LIST_ADD(*ranges) = (struct range){first, last};
    if (ranges->count > 1 && first - 1 <= ranges->items[ranges->count - 2].last)
        normalize(ranges);
}

static bool parse_number(const char **at, uint64_t *number, struct error *error)
{
    *at += **at == '#' && isdigit((unsigned char)(*at)[1]);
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
    if (strchr(SEPARATORS "#:", **at) == NULL)
        return error_set(error, "'%.40s' is not a number or a range such as 3-8", start);
    return range->first <= range->last ||
           error_set(error, "the range %" PRIu64 "-%" PRIu64 " runs backwards", range->first, range->last);
}

// Reports print a context as "#3", and a comment starts the same way.
static bool is_comment(const char *text)
{
    return text[0] == '#' && !isdigit((unsigned char)text[1]);
}

// Words after the numbers are a remark, as they are to upstream. So is "#3" after a plain number.
static bool parse_line(const char *line, struct ranges *found, struct error *error)
{
    bool marked = line[strspn(line, SEPARATORS)] == '#';
    for (bool first = true;; first = false) {
        line += strspn(line, SEPARATORS);
        if (*line == '\0' || is_comment(line) || (!first && *line == '#' && !marked) ||
            (!first && (isalpha((unsigned char)*line) || strchr("(<:", *line) != NULL)))
            return true;
        struct range range = {0};
        if (!parse_range(&line, &range, error))
            return false;
        LIST_ADD(*found) = range;
    }
}

struct listed {
    struct ranges *found;
    bool has_words; // or numbers in a comment, which were perhaps meant
    bool has_marked;
    bool has_plain;
};

static bool take_line(void *state, char *line, struct error *error)
{
    struct listed *listed = state;
    line += strspn(line, SEPARATORS);
    if (*line == '\0' || is_comment(line) || strpbrk(line, DIGITS) == NULL) {
        listed->has_words |= *line != '\0' && (*line != '#' || ranges_are_inline(line));
        return true;
    }
    *(*line == '#' ? &listed->has_marked : &listed->has_plain) = true;
    return parse_line(line, listed->found, error) &&
           (!listed->has_marked || !listed->has_plain ||
            error_set(error, "some numbers have a '#' and some none, so those may be struck out; "
                             "write them all alike, and start a comment with '# '"));
}

static bool add_file(struct ranges *ranges, const char *path, struct error *error)
{
    if (!path_is_readable(path))
        return error_errno(error, "'%s' is neither numbers such as 3-8,14 nor a list that can be read", path);
    uint32_t count_before = ranges->count;
    struct listed listed = {.found = ranges};
    return list_file_read(path, take_line, &listed, error) &&
           (ranges->count > count_before || !listed.has_words ||
            error_set(error, "%s: it has words, and no line has a number such as 3 or #3", path));
}

bool ranges_are_inline(const char *argument)
{
    return argument[strspn(argument, DIGITS ",- #")] == '\0' && strpbrk(argument, DIGITS) != NULL;
}

bool ranges_add_argument(struct ranges *ranges, const char *argument, struct error *error)
{
    uint32_t count_before = ranges->count;
    bool added = ranges_are_inline(argument)
                     ? parse_line(argument, ranges, error) || error_prefix(error, "bad range '%.200s'", argument)
                     : add_file(ranges, argument, error);
    ranges->count = added ? ranges->count : count_before;
    normalize(ranges);
    return added;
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

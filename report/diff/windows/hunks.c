// Windows has no diff, and gnulib's algorithm for one is under the GPL.
#include "report/diff/hunks.h"

#include "shared/support/files.h"

enum {
    LINES_AROUND = 3,
    EDIT_LIMIT = 4096, // the search takes its square in memory
};

struct text {
    struct buffer bytes;
    LIST(const char *) lines;
    bool *is_changed; // for each line, and false after the last
};

static bool text_read(struct text *text, const char *path)
{
    bool is_read = file_read_whole(path, &text->bytes, INT_MAX / 4);
    for (char *rest = (char *)buffer_text(&text->bytes); rest != NULL && *rest != '\0';)
        LIST_ADD(text->lines) = strsep(&rest, "\n");
    text->is_changed = must_allocate(text->lines.count + 1, sizeof(bool));
    return is_read;
}

static void text_free(struct text *text)
{
    buffer_free(&text->bytes);
    LIST_FREE(text->lines);
    free(text->is_changed);
}

// Myers's search. For each count of edits there is a row, which says for each count of deletions among them how many
// lines of the base can be passed.
static bool ends_in_deletion(const uint32_t *row_before, uint32_t edits, uint32_t deletions)
{
    return deletions == edits || (deletions > 0 && row_before[deletions - 1] >= row_before[deletions]);
}

static void mark_way_back(struct text *base, struct text *diff, const uint32_t *row, uint32_t edits, uint32_t deletions)
{
    for (; edits > 0; edits--) {
        row -= edits;
        if (ends_in_deletion(row, edits, deletions))
            base->is_changed[row[--deletions]] = true;
        else
            diff->is_changed[row[deletions] + (edits - 1) - 2 * deletions] = true;
    }
}

static void mark_changes(struct text *base, struct text *diff, uint32_t *row)
{
    for (uint32_t edits = 0; edits < EDIT_LIMIT; row += ++edits) {
        const uint32_t *before = row - edits;
        for (uint32_t deletions = 0; deletions <= edits; deletions++) {
            uint32_t left = edits == 0                                   ? 0
                            : ends_in_deletion(before, edits, deletions) ? before[deletions - 1] + 1
                                                                         : before[deletions];
            uint32_t right = left + edits - 2 * deletions;
            while (left < base->lines.count && right < diff->lines.count &&
                   strcmp(base->lines.items[left], diff->lines.items[right]) == 0)
                left++, right++;
            row[deletions] = left;
            if (left >= base->lines.count && right >= diff->lines.count) {
                mark_way_back(base, diff, row, edits, deletions);
                return;
            }
        }
    }
    memset(base->is_changed, true, base->lines.count);
    memset(diff->is_changed, true, diff->lines.count);
}

struct row {
    char sign;
    const char *text;
    uint32_t base_before, diff_before; // lines
};

static void append_hunk(struct buffer *hunks, const struct row *first, const struct row *end)
{
    uint32_t base_count = end->base_before - first->base_before, diff_count = end->diff_before - first->diff_before;
    buffer_printf(hunks, "@@ -%u,%u +%u,%u @@\n", first->base_before + (base_count > 0), base_count,
                  first->diff_before + (diff_count > 0), diff_count);
    for (const struct row *row = first; row < end; row++)
        buffer_printf(hunks, "%c%s\n", row->sign, row->text);
}

void hunks_append(struct buffer *hunks, const char *base_path, const char *diff_path)
{
    AUTO_FREE_BY(text_free) struct text base = {0};
    AUTO_FREE_BY(text_free) struct text diff = {0};
    if (!text_read(&base, base_path) || !text_read(&diff, diff_path))
        return;
    uint32_t *searched = must_allocate((EDIT_LIMIT + 1) * EDIT_LIMIT / 2, sizeof *searched);
    mark_changes(&base, &diff, searched);
    free(searched);
    struct row *rows = must_allocate((size_t)base.lines.count + diff.lines.count + 1, sizeof *rows);
    size_t count = 0;
    for (uint32_t left = 0, right = 0; left < base.lines.count || right < diff.lines.count;) {
        struct row *row = &rows[count++];
        row->sign = base.is_changed[left] ? '-' : diff.is_changed[right] ? '+' : ' ';
        row->text = row->sign == '-' ? base.lines.items[left] : diff.lines.items[right];
        row[1].base_before = left += row->sign != '+';
        row[1].diff_before = right += row->sign != '-';
    }
    for (size_t first = 0; first < count; first++) {
        if (rows[first].sign == ' ')
            continue;
        size_t last = first;
        for (size_t at = first; at < count && at <= last + 2 * LINES_AROUND + 1; at++)
            last = rows[at].sign != ' ' ? at : last;
        append_hunk(hunks, rows + first - MIN(first, LINES_AROUND), rows + MIN(last + 1 + LINES_AROUND, count));
        first = last;
    }
    free(rows);
}

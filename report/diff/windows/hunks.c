// Windows has no diff. gnulib has its algorithm.
#include "report/diff/hunks.h"

#include "shared/support/files.h"

enum {
    LINES_AROUND = 3,
    EFFORT_LIMIT = 4096, // as diff's for a small file
};

struct text {
    struct buffer bytes;
    LIST(const char *) lines;
    bool *is_changed; // for each line, and false after the last
};

#define ELEMENT char *
#define EQUAL(left, right) (strcmp(left, right) == 0)
#define OFFSET int
#define EXTRA_CONTEXT_FIELDS struct text *base, *diff;
#define NOTE_DELETE(search, line) ((search)->base->is_changed[line] = true)
#define NOTE_INSERT(search, line) ((search)->diff->is_changed[line] = true)
#include <diffseq.h>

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

static void mark_changes(struct text *base, struct text *diff)
{
    size_t diagonal_count = (size_t)base->lines.count + diff->lines.count + 3;
    int *diagonals = must_allocate(2 * diagonal_count, sizeof *diagonals);
    struct context search = {.xvec = (char **)base->lines.items,
                             .yvec = (char **)diff->lines.items,
                             .base = base,
                             .diff = diff,
                             .fdiag = diagonals + diff->lines.count + 1,
                             .bdiag = diagonals + diagonal_count + diff->lines.count + 1,
                             .too_expensive = EFFORT_LIMIT};
    compareseq(0, (int)base->lines.count, 0, (int)diff->lines.count, false, &search);
    free(diagonals);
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
    mark_changes(&base, &diff);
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

#include "report/markdown.h"

#include <inttypes.h>

#include "report/report.h"
#include "report/words.h"

enum {
    EXAMPLES_OF_EACH_KIND = 2,
    EXAMPLE_LIMIT = 2400,
};

// More backticks than `text` has in a row, and at least `least`.
static void write_fence(FILE *stream, const char *text, size_t least)
{
    while ((text = strchr(text, '`')) != NULL) {
        size_t run = strspn(text, "`");
        least = run >= least ? run + 1 : least;
        text += run;
    }
    while (least-- > 0)
        fputc('`', stream);
}

// Nothing is markup inside a code span, but for a bar in a table.
void markdown_code(FILE *stream, const char *text, size_t limit, enum markdown_place place)
{
    size_t length = strnlen(text, limit);
    while (length > 0 && (text[length] & 0xc0) == 0x80)
        length--;
    const char *padding = text[0] == '\0' || strchr(text, '`') != NULL ? " " : "";
    write_fence(stream, text, 1);
    fputs(padding, stream);
    for (size_t i = 0; i < length; i++) {
        if (place == IN_TABLE && text[i] == '|')
            fputs("\\|", stream);
        else if (place == IN_TABLE && text[i] == '\\' && text[i + 1] == '|')
            fputs("\\x5c", stream);
        else
            fputc(text[i], stream);
    }
    fprintf(stream, "%s%s", text[length] != '\0' ? "..." : "", padding);
    write_fence(stream, text, 1);
}

void markdown_list(FILE *stream, const char *opening, const struct text_list *list)
{
    for (size_t i = 0; i < list->count && i < LEADERS_SHOWN; i++) {
        fputs(i == 0 ? opening : ", ", stream);
        markdown_code(stream, list->items[i], TEXT_LIMIT, IN_TEXT);
    }
    if (list->count > LEADERS_SHOWN)
        fprintf(stream, " and %u more", list->count - LEADERS_SHOWN);
}

static void write_example(FILE *stream, const struct difference *method, struct buffer *hunks)
{
    bool cut = hunks->size > EXAMPLE_LIMIT;
    if (cut) {
        const uint8_t *line_end = memrchr(hunks->bytes, '\n', EXAMPLE_LIMIT);
        hunks->size = line_end != NULL ? (size_t)(line_end + 1 - hunks->bytes) : 0;
    }
    const char *text = buffer_text(hunks);
    uint32_t base = method->bytes[SIDE_BASE];
    uint32_t diff = method->bytes[SIDE_DIFF];
    fprintf(stream, "\n<details><summary>Context %" PRIu64 ": %s bytes (%s)</summary>\n\n", method->context,
            phrase_change(base, diff).text, phrase_percent_change(base, diff).text);
    markdown_code(stream, method->name, TEXT_LIMIT, IN_TEXT);
    fputs("\n\n", stream);
    write_fence(stream, text, 3);
    fprintf(stream, "diff\n%s%s", text, cut ? "...\n" : "");
    write_fence(stream, text, 3);
    fputs("\n\n</details>\n", stream);
}

void markdown_examples(FILE *stream, const struct diff_result *result, const char *folder)
{
    static const enum ranking_kind kinds[] = {RANK_HOTTEST, RANK_MOST_NEW_SITES, RANK_MOST_PERCENT_SAVED,
                                              RANK_MOST_PERCENT_ADDED, RANK_SAME_SIZE};
    const struct difference *shown[COUNT_OF(kinds) * EXAMPLES_OF_EACH_KIND];
    size_t shown_count = 0;
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        const struct leaders *ranking = &result->rankings[kinds[i / EXAMPLES_OF_EACH_KIND]];
        if (i % EXAMPLES_OF_EACH_KIND >= ranking->count)
            continue;
        const struct difference *method = ranking->items[i % EXAMPLES_OF_EACH_KIND];
        bool wanted = difference_is_listed(method);
        for (size_t j = 0; j < shown_count; j++)
            wanted &= shown[j] != method;
        struct buffer hunks = {0};
        if (wanted)
            listings_diff(folder, method->context, &hunks);
        if (hunks.size > 0) {
            fputs(shown_count == 0 ? "\n### Examples\n" : "", stream);
            write_example(stream, method, &hunks);
            shown[shown_count++] = method;
        }
        buffer_free(&hunks);
    }
}

// The summary of tpdiff for a terminal, in Markdown and as a page, and its details.
#include <stdlib.h>
#include <unistd.h>

#include "report/cost/throughput.h"
#include "report/details_file.h"
#include "report/markdown.h"
#include "report/page.h"
#include "shared/support/memory.h"

EMBED(throughput_template, "report/cost/page/throughput.html");
EMBED(throughput_script, "report/cost/page/throughput.js");

enum {
    ROWS_ON_PAGE = 1000
};

static const char *cell(const json_t *row, size_t column)
{
    return json_string_value(json_array_get(row, column));
}

static size_t column_width(const json_t *rows, size_t column)
{
    size_t width = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        size_t length = strlen(cell(json_array_get(rows, i), column));
        width = length > width ? length : width;
    }
    return width;
}

static void write_table(FILE *stream, const json_t *table, bool is_markdown)
{
    json_t *rows = json_object_get(table, "rows");
    json_array_insert(rows, 0, json_object_get(table, "headings"));
    size_t last = json_array_size(json_array_get(rows, 0)) - 1;
    fprintf(stream, is_markdown ? "\n### %s\n\n" : "\n%s\n", text_of(table, "title"));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        for (size_t column = 0; column < last; column++)
            fprintf(stream, is_markdown ? "| %*s " : "  %*s", (int)column_width(rows, column), cell(row, column));
        fputs(is_markdown ? "| " : "  ", stream);
        if (is_markdown && i > 0)
            markdown_code(stream, cell(row, last), TEXT_LIMIT, IN_TABLE);
        else
            fputs(cell(row, last), stream);
        fputs(is_markdown ? " |\n" : "\n", stream);
        for (size_t column = 0; is_markdown && i == 0 && column <= last; column++)
            fputs(column < last ? "|--:" : "|---|\n", stream);
    }
}

static void write_summary(FILE *stream, const json_t *result, bool is_markdown)
{
    json_t *summary = throughput_summarize(result, LEADERS_SHOWN);
    const json_t *sentences = json_object_get(summary, "sentences");
    const json_t *setup = json_object_get(summary, "setup");
    const json_t *tables = json_object_get(summary, "tables");
    for (size_t i = 0; i < json_array_size(sentences); i++)
        fprintf(stream, is_markdown ? "%s\n\n" : "%s\n", cell(sentences, i));
    for (size_t i = 0; i < json_array_size(setup); i++) {
        fprintf(stream, is_markdown ? "- %s: " : "%s: ", cell(json_array_get(setup, i), 0));
        if (is_markdown)
            markdown_code(stream, cell(json_array_get(setup, i), 1), COMMAND_LIMIT, IN_TEXT);
        else
            fputs(cell(json_array_get(setup, i), 1), stream);
        fputc('\n', stream);
    }
    for (size_t i = 0; i < json_array_size(tables); i++)
        write_table(stream, json_array_get(tables, i), is_markdown);
    json_decref(summary);
}

void throughput_print(FILE *stream, const json_t *result)
{
    write_summary(stream, result, false);
}

static bool write_markdown(FILE *stream, const json_t *result, struct error *error)
{
    (void)error;
    fputs("## Cost of compiling\n\n", stream);
    write_summary(stream, result, true);
    return true;
}

static bool write_page_data(FILE *stream, const void *result, struct error *error)
{
    json_t *summary = throughput_summarize(result, ROWS_ON_PAGE);
    bool written = json_dumpf(summary, stream, JSON_COMPACT) == 0 || error_errno(error, "cannot write index.html");
    json_decref(summary);
    return written;
}

static bool write_page(FILE *stream, const json_t *result, struct error *error)
{
    static const struct page_file script = {"throughput.js", throughput_script};
    return page_write(stream, &(struct page){throughput_template, &script, 1, write_page_data, result}, error);
}

static bool add_row(struct diff_result *rows, const json_t *entry, enum side_status status, struct error *error)
{
    struct comparison row = {
        .context = (uint64_t)count_of(entry, "context"),
        .context_size = (uint32_t)count_of(entry, "context_bytes"),
        .name = text_of(entry, "name"),
        .sections = json_is_true(json_object_get(entry, "differs")) ? 1U << SECTION_CODE : 0,
    };
    for (enum tier tier = 0; tier < TIER_COUNT; tier++)
        row.tier = strcmp(tier_name(tier), text_of(entry, "tier")) == 0 ? tier : row.tier;
    char metrics[SIDE_COUNT][64];
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        bool is_affected = status == STATUS_OK || strcmp(text_of(entry, "side"), side_name(side)) == 0 ||
                           json_is_true(json_object_get(entry, "both_sides"));
        int length = snprintf(metrics[side], sizeof metrics[side], METRIC_INSTRUCTIONS "%c%lld", 0,
                              count_of(entry, side == SIDE_BASE ? "base_instructions" : "diff_instructions"));
        row.sides[side] = (struct side_outcome){
            .status = is_affected ? status : STATUS_UNKNOWN,
            .code_size = (uint32_t)count_of(entry, side == SIDE_BASE ? "base_bytes" : "diff_bytes"),
            .query = "",
            .message = "",
            .metrics = {(const uint8_t *)metrics[side], (size_t)length + 1},
        };
    }
    struct difference *unused;
    return diff_result_add(rows, &row, &unused, error);
}

static bool write_details(FILE *stream, const json_t *result, struct error *error)
{
    static const char *const lists[] = {
        [STATUS_OK] = "methods", [STATUS_MISSING] = "misses", [STATUS_FAILED] = "failures"};
    struct diff_result rows = {.setup.fail_on = -1};
    bool written = true;
    for (enum side_status status = 0; status < COUNT_OF(lists); status++) {
        const json_t *entries = json_object_get(result, lists[status]);
        for (size_t i = 0; written && i < json_array_size(entries); i++)
            written = add_row(&rows, json_array_get(entries, i), status, error);
    }
    written = written && diff_result_finish(&rows, error) && report_write_details(stream, &rows, error);
    diff_result_free(&rows);
    return written;
}

bool throughput_files_open(struct report_files *files, struct error *error)
{
    const char *folder = files->folder;
    if (folder != NULL && !(folder_make_all(folder, error) &&
                            (access(folder, W_OK) == 0 || error_errno(error, "cannot write in %s", folder))))
        return false;
    // There are no listings, so it is not to make their folders.
    files->folder = NULL;
    bool opened = report_files_open(files, error);
    files->folder = folder;
    return opened;
}

typedef bool throughput_writer(FILE *stream, const json_t *result, struct error *error);

static bool fill(struct output *output, throughput_writer *writer, const json_t *result, struct error *error)
{
    if (output != NULL && writer(output_stream(output), result, error))
        return output_commit(output, error);
    output_discard(output);
    return false;
}

bool throughput_files_write(struct report_files *files, const json_t *result, struct error *error)
{
    static const struct {
        const char *name;
        throughput_writer *writer;
    } in_folder[] = {{"summary.md", write_markdown}, {"details.csv", write_details}, {"index.html", write_page}};
    bool written = true;
    for (size_t i = 0; written && files->folder != NULL && i < COUNT_OF(in_folder); i++) {
        char *path = must_format("%s/%s", files->folder, in_folder[i].name);
        written = fill(output_open(path, error), in_folder[i].writer, result, error);
        free(path);
    }
    if (!written || files->details == NULL)
        return written;
    struct output *details = files->details;
    files->details = NULL;
    return fill(details, write_details, result, error);
}

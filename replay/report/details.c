// details.csv: a row for each context, in the columns of upstream's `superpmi -details`.
#include <inttypes.h>
#include <stdlib.h>

#include "replay/report/details_file.h"
#include "replay/report/report.h"
#include "shared/support/memory.h"
#include "shared/support/text.h"

static bool is_number(const char *text)
{
    char *end;
    strtod(text, &end);
    return *end == '\0' && text[strspn(text, "0123456789+-.eE")] == '\0';
}

// These have columns of their own, filled from the interface, since a release JIT reports nothing.
static bool has_own_column(const char *metric)
{
    return strcmp(metric, "ActualCodeBytes") == 0 || strcmp(metric, "MethodFullName") == 0 ||
           strcmp(metric, "TieringName") == 0;
}

static void write_headings(FILE *stream, size_t side_count, const struct text_list *metrics)
{
    fputs("Context,Context size,Method full name,Tier name,", stream);
    fputs(side_count == 1 ? "Result,MinOpts,Instructions,ActualCodeBytes"
                          : "Base result,Diff result,MinOpts,Has diff,Base instructions,Diff instructions,"
                            "Base ActualCodeBytes,Diff ActualCodeBytes",
          stream);
    for (size_t i = 0; i < metrics->count; i++) {
        for (size_t side = 0; side < side_count && !has_own_column(metrics->items[i]); side++) {
            char *heading = must_format("%s%s",
                                        side_count == 1     ? ""
                                        : side == SIDE_BASE ? "Base "
                                                            : "Diff ",
                                        metrics->items[i]);
            fputc(',', stream);
            csv_print_cell(stream, heading, strpbrk(heading, ",\"=+-@") != NULL);
            free(heading);
        }
    }
    fputc('\n', stream);
}

static void write_metric(FILE *stream, struct span metrics, const char *wanted)
{
    const char *last = "";
    for (const char *name, *value; metrics_next(&metrics, &name, &value);) {
        if (strcmp(name, wanted) == 0)
            last = value;
    }
    fputc(',', stream);
    if (is_number(last))
        fputs(last, stream);
    else
        csv_print_cell(stream, last, true);
}

static void write_row(FILE *stream, const struct comparison *row, size_t side_count, const struct text_list *metrics)
{
    static const char *const results[STATUS_COUNT] = {
        [STATUS_OK] = "Success", [STATUS_MISSING] = "Miss", [STATUS_FAILED] = "Error", [STATUS_UNKNOWN] = ""};
    const struct side_outcome *sides_end = row->sides + side_count;
    fprintf(stream, "%" PRIu64 ",%" PRIu32 ",", row->context, row->context_size);
    csv_print_cell(stream, row->name, true);
    fprintf(stream, ",%s", tier_name(row->tier));
    for (const struct side_outcome *side = row->sides; side < sides_end; side++)
        fprintf(stream, ",%s", results[side->status]);
    fputs(row->tier != TIER_UNKNOWN && !tier_is_optimized(row->tier) ? ",True" : ",False", stream);
    if (side_count == SIDE_COUNT)
        fputs(comparison_changes_code(row) ? ",True" : ",False", stream);
    // Upstream counts the instructions that the JIT executes only under Pin, and otherwise writes 0 too.
    fputs(side_count == SIDE_COUNT ? ",0,0" : ",0", stream);
    for (const struct side_outcome *side = row->sides; side < sides_end; side++)
        fprintf(stream, ",%" PRIu32, side->code_size);
    for (size_t i = 0; i < metrics->count; i++) {
        if (has_own_column(metrics->items[i]))
            continue;
        for (const struct side_outcome *side = row->sides; side < sides_end; side++)
            write_metric(stream, side->metrics, metrics->items[i]);
    }
    fputc('\n', stream);
}

static bool write_table(FILE *stream, size_t side_count, const struct diff_result *result, struct error *error)
{
    write_headings(stream, side_count, &result->metric_names);
    struct buffer storage = {0};
    bool read = true;
    for (size_t i = 0; read && i < diff_result_detail_count(result); i++) {
        struct comparison row;
        read = diff_result_detail(result, i, &storage, &row, error);
        if (read)
            write_row(stream, &row, side_count, &result->metric_names);
    }
    buffer_free(&storage);
    return read;
}

bool report_write_details(FILE *stream, const struct diff_result *result, struct error *error)
{
    return write_table(stream, SIDE_COUNT, result, error);
}

bool details_file_open(struct details_file *file, const char *path, bool has_two_sides, struct error *error)
{
    *file = (struct details_file){.has_two_sides = has_two_sides, .rows.setup.fail_on = -1};
    return path == NULL || (file->output = output_open(path, error)) != NULL;
}

bool details_file_add(struct details_file *file, const struct comparison *comparison, struct error *error)
{
    struct difference *unused;
    return file->output == NULL || diff_result_add(&file->rows, comparison, &unused, error);
}

bool details_file_commit(struct details_file *file, struct error *error)
{
    if (file->output == NULL)
        return true;
    FILE *stream = output_stream(file->output);
    if (!diff_result_finish(&file->rows, error) ||
        !write_table(stream, file->has_two_sides ? SIDE_COUNT : 1, &file->rows, error))
        return false;
    struct output *output = file->output;
    file->output = NULL;
    return output_commit(output, error);
}

void details_file_close(struct details_file *file)
{
    output_discard(file->output);
    diff_result_free(&file->rows);
}

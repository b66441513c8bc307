// details.csv: a row for each context, in the columns of upstream's `superpmi -details`.
#include <inttypes.h>

#include "replay/run/replayer.h"
#include "report/files.h"

enum details_form {
    DETAILS_OF_REPLAY,
    DETAILS_OF_DIFFS,
    DETAILS_OF_SUPERPMI_DIFFS, // superpmi.py needs a result and a PerfScore in every row
};

struct table {
    FILE *stream;
    enum details_form form;
    const struct string_table *metrics;
};

static bool is_number(const char *text)
{
    char *end;
    strtod(text, &end);
    return *end == '\0' && text[strspn(text, "0123456789+-.eE")] == '\0';
}

// These have columns of their own, filled from the interface, since a release JIT reports nothing.
static bool has_own_column(const char *metric, enum details_form form)
{
    return strcmp(metric, "ActualCodeBytes") == 0 || strcmp(metric, "MethodFullName") == 0 ||
           strcmp(metric, "TieringName") == 0 || strcmp(metric, METRIC_INSTRUCTIONS) == 0 ||
           (form == DETAILS_OF_SUPERPMI_DIFFS && strcmp(metric, "PerfScore") == 0);
}

static size_t sides_in(enum details_form form)
{
    return form == DETAILS_OF_REPLAY ? 1 : SIDE_COUNT;
}

static void write_headings(FILE *stream, enum details_form form, const struct string_table *metrics)
{
    static const char *const openings[] = {"Base ", "Diff "};
    size_t side_count = sides_in(form);
    fputs("Context,Context size,Method full name,Tier name,", stream);
    fputs(side_count == 1 ? "Result,MinOpts,Instructions,ActualCodeBytes"
                          : "Base result,Diff result,MinOpts,Has diff,Base instructions,Diff instructions,"
                            "Base ActualCodeBytes,Diff ActualCodeBytes",
          stream);
    if (form == DETAILS_OF_SUPERPMI_DIFFS)
        fputs(",Base PerfScore,Diff PerfScore", stream);
    for (size_t i = 0; i < metrics->count; i++) {
        for (size_t side = 0; side < side_count && !has_own_column(metrics->rows[i]->text, form); side++) {
            char *heading = must_format("%s%s", side_count == 1 ? "" : openings[side], metrics->rows[i]->text);
            fputc(',', stream);
            csv_print_cell(stream, heading, strpbrk(heading, ",\"=+-@") != NULL);
            free(heading);
        }
    }
    fputs(form == DETAILS_OF_SUPERPMI_DIFFS ? ",Base size,Diff size\n" : "\n", stream);
}

static void write_metric(FILE *stream, const struct comparison *row, enum details_form form, const char *name,
                         const char *absent)
{
    for (size_t side = 0; side < sides_in(form); side++) {
        const char *value = metric_value(row->sides[side].metrics, name);
        fputc(',', stream);
        if (is_number(value))
            fputs(value[0] != '\0' ? value : absent, stream);
        else
            csv_print_cell(stream, value, true);
    }
}

static const char *result_name(const struct comparison *row, const struct side_outcome *side, enum details_form form)
{
    static const char *const names[STATUS_COUNT] = {
        [STATUS_OK] = "Success", [STATUS_MISSING] = "Miss", [STATUS_FAILED] = "Error", [STATUS_UNKNOWN] = ""};
    // Upstream does not go on to the second JIT when the first has failed.
    bool is_lost = side->status == STATUS_UNKNOWN || row->sides[SIDE_BASE].status == STATUS_FAILED;
    return names[form == DETAILS_OF_SUPERPMI_DIFFS && is_lost ? STATUS_FAILED : side->status];
}

static void write_row(void *state, const struct comparison *row)
{
    const struct table *table = state;
    FILE *stream = table->stream;
    enum details_form form = table->form;
    const struct string_table *metrics = table->metrics;
    size_t side_count = sides_in(form);
    const struct side_outcome *sides_end = row->sides + side_count;
    fprintf(stream, "%" PRIu64 ",%" PRIu32 ",", row->context, row->context_size);
    csv_print_cell(stream, row->name, true);
    fprintf(stream, ",%s", tier_name(row->tier));
    for (const struct side_outcome *side = row->sides; side < sides_end; side++)
        fprintf(stream, ",%s", result_name(row, side, form));
    fputs(row->tier != TIER_UNKNOWN && !tier_is_optimized(row->tier) ? ",True" : ",False", stream);
    if (side_count == SIDE_COUNT)
        fputs(comparison_changes_code(row) ? ",True" : ",False", stream);
    // Upstream too writes 0 for what it has not measured.
    write_metric(stream, row, form, METRIC_INSTRUCTIONS, "0");
    for (const struct side_outcome *side = row->sides; side < sides_end; side++)
        fprintf(stream, ",%" PRIu32, side->code_size);
    if (form == DETAILS_OF_SUPERPMI_DIFFS)
        write_metric(stream, row, form, "PerfScore", "0");
    for (size_t i = 0; i < metrics->count; i++) {
        if (!has_own_column(metrics->rows[i]->text, form))
            write_metric(stream, row, form, metrics->rows[i]->text, "");
    }
    // The names under which superpmi.py of .NET 9 reads ActualCodeBytes.
    if (form == DETAILS_OF_SUPERPMI_DIFFS)
        fprintf(stream, ",%" PRIu32 ",%" PRIu32, row->sides[SIDE_BASE].code_size, row->sides[SIDE_DIFF].code_size);
    fputc('\n', stream);
}

static bool write_table(FILE *stream, enum details_form form, const struct result *result, struct error *error)
{
    write_headings(stream, form, &result->metrics);
    return result_each_detail(result, write_row, &(struct table){stream, form, &result->metrics}, error);
}

bool report_write_details(FILE *stream, const void *data, struct error *error)
{
    const struct result *result = data;
    return write_table(stream, result->setup.kind == RUN_REPLAY ? DETAILS_OF_REPLAY : DETAILS_OF_DIFFS, result, error);
}

bool report_write_superpmi_diffs(FILE *stream, const void *result, struct error *error)
{
    return write_table(stream, DETAILS_OF_SUPERPMI_DIFFS, result, error);
}

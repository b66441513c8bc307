// details.csv: a row for each context, in the columns of upstream's `superpmi -applyDiff -details`.
#include <inttypes.h>
#include <stdlib.h>

#include "replay/report/report.h"

static bool is_number(const char *text)
{
    char *end;
    strtod(text, &end);
    return *end == '\0' && text[strspn(text, "0123456789+-.eE")] == '\0';
}

// A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe comes first.
static void write_text(FILE *stream, const char *text)
{
    char first = text[strspn(text, " ")];
    fputs(first != '\0' && strchr("=+-@", first) != NULL ? "\"'" : "\"", stream);
    for (const char *quote; (quote = strchr(text, '"')) != NULL; text = quote + 1)
        fprintf(stream, "%.*s\"\"", (int)(quote - text), text);
    fprintf(stream, "%s\"", text);
}

// These have columns of their own, filled from the interface, since a release JIT reports nothing.
static bool has_own_column(const char *metric)
{
    return strcmp(metric, "ActualCodeBytes") == 0 || strcmp(metric, "MethodFullName") == 0 ||
           strcmp(metric, "TieringName") == 0;
}

static void write_metric_heading(FILE *stream, const char *side, const char *metric)
{
    struct buffer heading = {0};
    buffer_printf(&heading, "%s %s", side, metric);
    fputc(',', stream);
    if (strpbrk(metric, ",\"") != NULL)
        write_text(stream, buffer_text(&heading));
    else
        fputs(buffer_text(&heading), stream);
    buffer_free(&heading);
}

static void write_headings(FILE *stream, const struct text_list *metrics)
{
    fputs("Context,Context size,Method full name,Tier name,Base result,Diff result,MinOpts,Has diff,"
          "Base instructions,Diff instructions,Base ActualCodeBytes,Diff ActualCodeBytes",
          stream);
    for (size_t i = 0; i < metrics->count; i++) {
        if (!has_own_column(metrics->items[i])) {
            write_metric_heading(stream, "Base", metrics->items[i]);
            write_metric_heading(stream, "Diff", metrics->items[i]);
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
        write_text(stream, last);
}

static void write_row(FILE *stream, const struct comparison *row, const struct text_list *metrics)
{
    static const char *const results[STATUS_COUNT] = {
        [STATUS_OK] = "Success", [STATUS_MISSING] = "Miss", [STATUS_FAILED] = "Error", [STATUS_UNKNOWN] = ""};
    const struct side_outcome *base = &row->sides[SIDE_BASE];
    const struct side_outcome *diff = &row->sides[SIDE_DIFF];
    bool min_opts = row->tier != TIER_UNKNOWN && !tier_is_optimized(row->tier);
    fprintf(stream, "%" PRIu64 ",%" PRIu32 ",", row->context, row->context_size);
    write_text(stream, row->name);
    // Upstream counts the instructions that the JIT executes only under Pin, and otherwise writes 0 too.
    fprintf(stream, ",%s,%s,%s,%s,%s,0,0,%" PRIu32 ",%" PRIu32, tier_name(row->tier), results[base->status],
            results[diff->status], min_opts ? "True" : "False", comparison_changes_code(row) ? "True" : "False",
            base->code_size, diff->code_size);
    for (size_t i = 0; i < metrics->count; i++) {
        if (!has_own_column(metrics->items[i])) {
            write_metric(stream, base->metrics, metrics->items[i]);
            write_metric(stream, diff->metrics, metrics->items[i]);
        }
    }
    fputc('\n', stream);
}

bool report_write_details(FILE *stream, const struct diff_result *result, struct error *error)
{
    write_headings(stream, &result->metric_names);
    struct buffer storage = {0};
    bool read = true;
    for (size_t i = 0; read && i < diff_result_detail_count(result); i++) {
        struct comparison row;
        read = diff_result_detail(result, i, &storage, &row, error);
        if (read)
            write_row(stream, &row, &result->metric_names);
    }
    buffer_free(&storage);
    return read;
}

#include "cli/superpmi/metrics_summary.h"

#include <inttypes.h>

void metrics_summary_add(struct metrics_summary *summary, const struct comparison *comparison, enum side side,
                         bool applies_diff)
{
    const struct side_outcome *sides = comparison->sides;
    bool is_diffed = applies_diff && sides[SIDE_BASE].status == STATUS_OK && sides[SIDE_DIFF].status == STATUS_OK;
    bool is_min_opts = comparison->tier != TIER_UNKNOWN && !tier_is_optimized(comparison->tier);
    struct metrics_totals *rows[] = {&summary->overall, is_min_opts ? &summary->min_opts : &summary->full_opts};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        rows[i]->successful += sides[side].status == STATUS_OK;
        rows[i]->failing += sides[side].status != STATUS_OK;
        rows[i]->missing += sides[side].status == STATUS_MISSING;
        rows[i]->with_diffs += is_diffed && comparison_changes_code(comparison);
        rows[i]->code_bytes += sides[side].status == STATUS_OK ? sides[side].code_size : 0;
        rows[i]->diffed_code_bytes += is_diffed ? sides[side].code_size : 0;
    }
}

// Upstream too counts no instructions without Intel Pin.
static void write_row(const struct metrics_totals *row, const char *name, FILE *stream)
{
    fprintf(stream, "%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",0,0,%s\n", row->successful,
            row->failing, row->missing, row->with_diffs, row->code_bytes, row->diffed_code_bytes, name);
}

void metrics_summary_write(const struct metrics_summary *summary, FILE *stream)
{
    fputs("Successful compiles,Failing compiles,Missing compiles,Contexts with diffs,Code bytes,Diffed code bytes,"
          "Executed instructions,Diff executed instructions,Name\n",
          stream);
    write_row(&summary->overall, "Overall", stream);
    write_row(&summary->min_opts, "MinOpts", stream);
    write_row(&summary->full_opts, "FullOpts", stream);
}

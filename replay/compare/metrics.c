// Totals of the figures that JITs report of their compiles.
#include <math.h>
#include <stdlib.h>

#include "replay/compare/result.h"
#include "shared/support/memory.h"
#include "shared/support/text.h"

enum {
    // Far above what any JIT reports. It keeps details.csv a table.
    METRIC_LIMIT = 1000
};

static bool parse_scaled(const char *text, int64_t *scaled)
{
    char *end;
    double number = strtod(text, &end);
    if (end == text || *end != '\0' || !(fabs(number) < 1e12))
        return false;
    *scaled = llround(number * (double)METRIC_SCALE);
    return true;
}

// The sides mostly report in one order, so the search starts where the last one ended.
static const char *find_value(struct span metrics, struct span *rest, const char *wanted)
{
    const char *name;
    const char *value;
    for (int round = 0; round < 2; round++, *rest = metrics) {
        while (text_take_pair(rest, &name, &value)) {
            if (strcmp(name, wanted) == 0)
                return value;
        }
    }
    return "";
}

static void add_values(struct metric_total *total, const char *base, const char *diff)
{
    int64_t values[SIDE_COUNT];
    if (!parse_scaled(base, &values[SIDE_BASE]) || !parse_scaled(diff, &values[SIDE_DIFF]))
        return;
    total->compared++;
    total->lower += values[SIDE_DIFF] < values[SIDE_BASE];
    total->higher += values[SIDE_DIFF] > values[SIDE_BASE];
    for (enum side side = 0; side < SIDE_COUNT; side++)
        (void)__builtin_add_overflow(total->sums[side], values[side], &total->sums[side]);
}

void diff_result_add_metrics(struct diff_result *result, const struct comparison *comparison)
{
    const struct side_outcome *sides = comparison->sides;
    bool compared = sides[SIDE_BASE].status == STATUS_OK && sides[SIDE_DIFF].status == STATUS_OK;
    struct span unmatched = sides[SIDE_DIFF].metrics;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct span rest = sides[side].metrics;
        for (const char *name, *value; text_take_pair(&rest, &name, &value);) {
            struct string_row *row = result->metrics.count < METRIC_LIMIT ? string_table_add(&result->metrics, name)
                                                                          : string_table_find(&result->metrics, name);
            if (row != NULL && row->value == NULL)
                row->value = must_allocate(1, sizeof(struct metric_total));
            if (row != NULL && compared && side == SIDE_BASE)
                add_values(row->value, value, find_value(sides[SIDE_DIFF].metrics, &unmatched, name));
        }
    }
}

static int by_name(const void *left, const void *right)
{
    return strcmp((*(struct string_row *const *)left)->text, (*(struct string_row *const *)right)->text);
}

void diff_result_sort_metrics(struct diff_result *result)
{
    if (result->metrics.count > 0)
        qsort(result->metrics.rows, result->metrics.count, sizeof(struct string_row *), by_name);
    for (size_t i = 0; i < result->metrics.count; i++)
        text_list_add_safe(&result->metric_names, result->metrics.rows[i]->text);
}

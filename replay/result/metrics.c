// Totals of the figures that JITs report of their compiles.
#include <math.h>

#include "replay/result/result.h"

enum {
    // Far above what any JIT reports. It keeps details.csv a table.
    METRIC_LIMIT = 1000
};

static bool parse_number(const char *text, double *number)
{
    char *end;
    *number = strtod(text, &end);
    return end != text && *end == '\0' && fabs(*number) < 1e12;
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

void metric_total_add(struct metric_total *total, const double numbers[SIDE_COUNT])
{
    int64_t values[SIDE_COUNT];
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        values[side] = llround(numbers[side] * (double)METRIC_SCALE);
        (void)__builtin_add_overflow(total->sums[side], values[side], &total->sums[side]);
    }
    total->compared++;
    total->lower += values[SIDE_DIFF] < values[SIDE_BASE];
    total->higher += values[SIDE_DIFF] > values[SIDE_BASE];
}

struct metric_total *result_metric(struct result *result, const char *name)
{
    struct string_row *row = result->metrics.count < METRIC_LIMIT ? string_table_add(&result->metrics, name)
                                                                  : string_table_find(&result->metrics, name);
    return row != NULL ? string_row_value(row, sizeof(struct metric_total)) : NULL;
}

void result_add_metrics(struct result *result, const struct comparison *comparison)
{
    const struct side_outcome *sides = comparison->sides;
    const struct side_outcome *other = &sides[result->setup.kind == RUN_REPLAY ? SIDE_BASE : SIDE_DIFF];
    bool compared = sides[SIDE_BASE].status == STATUS_OK && other->status == STATUS_OK;
    struct span unmatched = other->metrics;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct span rest = sides[side].metrics;
        for (const char *name, *value; text_take_pair(&rest, &name, &value);) {
            struct metric_total *total = result_metric(result, name);
            double numbers[SIDE_COUNT];
            if (total != NULL && compared && side == SIDE_BASE && parse_number(value, &numbers[SIDE_BASE]) &&
                parse_number(find_value(other->metrics, &unmatched, name), &numbers[SIDE_DIFF]))
                metric_total_add(total, numbers);
        }
    }
}

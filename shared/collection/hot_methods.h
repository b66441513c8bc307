// Methods by their samples. Contexts of one name and tier, as from several runs, count as one method.
#pragma once

#include "shared/collection/reader.h"
#include "shared/collection/samples.h"

struct hot_method {
    char *name; // safe to print
    enum tier tier;
    uint64_t samples;
    uint64_t context; // the hottest of them
};

// Set the filter, and zero the rest.
struct hot_ranking {
    struct filter filter;
    LIST(struct hot_method) methods; // those with samples that pass the filter, hottest first
    struct sample_tally tally;       // whatever the filter
    struct reader_counts counts;
    uint64_t matched;
};

// Each damaged context is named to `warn`.
bool hot_ranking_read(struct hot_ranking *ranking, const struct inputs *inputs, warning_handler *warn,
                      struct error *error);
void hot_ranking_free(struct hot_ranking *ranking);

// The options: one table for parsing and help.
#pragma once

#include "mcs/verb.h"

struct mcs_option {
    const char *spelling;   // as the help shows it; one dash and two are both accepted
    const char *value_name; // NULL when it takes no value
    const char *summary;
    unsigned bit;                                                             // 0 for one that goes with any verb
    bool (*apply)(struct request *request, char *value, struct error *error); // NULL when the bit says it all
};

extern const struct mcs_option options[];
extern const size_t option_count;

// Without its dashes.
const char *option_name(const struct mcs_option *option);
// Letter case is ignored. NULL when there is none.
const struct mcs_option *option_find(const char *name);

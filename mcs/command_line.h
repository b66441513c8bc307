// Upstream's syntax, which argp cannot parse: verbs are switches, in any place and letter case, and may be cut short.
#pragma once

#include "mcs/verb.h"

struct mcs_option {
    const char *spelling;   // as the help shows it; one dash and two are both accepted
    const char *value_name; // NULL when it takes no value
    const char *summary;
    enum option_bit bit;
};

// One table for parsing and help.
extern const struct mcs_option options[];
extern const size_t option_count;

// The request must be freed whether or not this succeeds.
bool request_parse(struct request *request, char **argv, struct error *error);
void request_free(struct request *request);

void help_print_overview(FILE *stream);
void help_print_verb(FILE *stream, const struct verb *verb);

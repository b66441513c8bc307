// Upstream's syntax, which argp cannot parse: verbs are switches, in any place and letter case, and may be cut short.
#pragma once

#include "mcs/verb.h"

// The request must be freed whether or not this succeeds.
bool request_parse(struct request *request, int argc, char **argv, struct error *error);
void request_free(struct request *request);

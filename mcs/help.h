// --help, from the tables of verbs and options.
#ifndef JITRR_MCS_HELP_H
#define JITRR_MCS_HELP_H

#include "mcs/verb.h"

void help_print_overview(FILE *stream);
void help_print_verb(FILE *stream, const struct verb *verb);

#endif

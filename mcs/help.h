// --help, from the tables of verbs and options.
#pragma once

#include "mcs/verb.h"

void help_print_overview(FILE *stream);
void help_print_verb(FILE *stream, const struct verb *verb);

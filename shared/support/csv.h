// Cells of CSV files.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// `text` is safe already (shared/text.h). It is quoted if need be, and never left to start a formula.
void csv_print_cell(FILE *stream, const char *text, bool always_quote);

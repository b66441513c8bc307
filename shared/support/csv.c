#include "shared/support/csv.h"

#include <string.h>

void csv_print_cell(FILE *stream, const char *text, bool always_quote)
{
    const char *quote = always_quote || strpbrk(text, ",\"") != NULL ? "\"" : "";
    // A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe comes first.
    fprintf(stream, "%s%s", quote, strspn(text + strspn(text, " "), "=+-@") > 0 ? "'" : "");
    for (; *text != '\0'; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    fputs(quote, stream);
}

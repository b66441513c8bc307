// Usage: print_lines PATH...
// Reads a line "MODULE_ID PDB_ID ASSEMBLY", then lines "TOKEN IL_OFFSET", and adds to each what the symbols say.
#include <stdio.h>

#include "shared/support/text.h"
#include "shared/symbols/symbols.h"

static void warn(const char *text)
{
    text_print_safe(stderr, text);
    fputc('\n', stderr);
}

// NOLINTBEGIN(cert-err34-c): the test writes the input.
static bool read_bytes(uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (scanf("%2hhx", &bytes[i]) != 1)
            return false;
    return true;
}

int main(int argc, char **argv)
{
    char assembly[256];
    struct method_definition method = {.assembly = assembly};
    struct error error = {.text = "the first line is wrong"};
    struct symbols *symbols = NULL;
    if (!read_bytes((uint8_t *)&method.module, sizeof method.module) || scanf("%255s", assembly) != 1 ||
        (symbols = symbols_open(argv + 1, (size_t)argc - 1, warn, &error)) == NULL) {
        warn(error.text);
        return 1;
    }
    for (unsigned token, offset; scanf("%x %u%*[^\n]", &token, &offset) == 2;) {
        struct source_place place;
        printf("%08x %u ", token, offset);
        if (symbols_find_line(symbols_module(symbols, &method), token, offset, &place)) {
            const char *text = source_line_text(&place, place.line);
            printf("%s(%u,%u,%u,%u)|%s\n", place.file, place.line, place.column, place.end_line, place.end_column,
                   text != NULL ? text : "no text");
        } else {
            puts("no line");
        }
    }
    symbols_close(symbols);
    return 0;
}
// NOLINTEND(cert-err34-c)

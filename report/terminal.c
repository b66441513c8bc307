// A document on a terminal, or in a log.
#include <string.h>

#include "report/document.h"
#include "shared/support/program.h"

enum {
    LONG_NAME = 90,
    COLUMN_LIMIT = 12,
};

struct colors {
    const char *bold;
    const char *less; // not green and red, which would say better and worse
    const char *more;
    const char *plain;
};

static struct colors colors_for(FILE *stream)
{
    const char *no_color = getenv("NO_COLOR");
    const char *kind = terminal_kind(fileno(stream));
    if ((no_color != NULL && no_color[0] != '\0') || kind == NULL || kind[0] == '\0' || strcmp(kind, "dumb") == 0)
        return (struct colors){"", "", "", ""};
    return (struct colors){"\033[1m", "\033[36m", "\033[35m", "\033[0m"};
}

// Leaves one cell in `cell`. A signature can fill several lines, and a context's number tells overloads apart.
static const char *take_cell(const char **rest, struct buffer *cell)
{
    cell->size = 0;
    for (struct text_piece piece; document_take_piece(rest, &piece);) {
        const char *member = memchr(piece.text, ':', (size_t)piece.length);
        const char *parameters =
            member != NULL ? memchr(member, '(', (size_t)(piece.text + piece.length - member)) : NULL;
        bool is_cut = piece.mark == *NAME_MARK && piece.length > LONG_NAME && parameters != NULL;
        buffer_printf(cell, "%.*s%s", is_cut ? (int)(parameters - piece.text) : piece.length, piece.text,
                      is_cut ? "(...)" : "");
    }
    *rest += **rest == '\t';
    return buffer_text(cell);
}

struct table {
    int widths[COLUMN_LIMIT];
    bool has_numbers[COLUMN_LIMIT];
};

static struct table measure(const struct block *columns, const struct block *end, struct buffer *cell)
{
    struct table table = {0};
    for (const struct block *row = columns; row < end && (row == columns || row->kind == BLOCK_ROW); row++) {
        const char *rest = (const char *)row->text.bytes;
        for (size_t column = 0; column < COLUMN_LIMIT && *rest != '\0'; column++) {
            table.has_numbers[column] |= row == columns && *rest == '>';
            rest += row == columns && *rest == '>';
            int width = (int)strlen(take_cell(&rest, cell));
            table.widths[column] = width > table.widths[column] ? width : table.widths[column];
        }
    }
    return table;
}

static void write_row(FILE *stream, const struct block *row, const struct table *table, const struct colors *colors,
                      struct buffer *cell)
{
    const char *rest = (const char *)row->text.bytes;
    for (size_t column = 0; column < COLUMN_LIMIT && *rest != '\0'; column++) {
        bool is_number = table->has_numbers[column];
        rest += row->kind == BLOCK_COLUMNS && is_number;
        const char *text = take_cell(&rest, cell);
        const char *color = !is_number ? "" : text[0] == '-' ? colors->less : text[0] == '+' ? colors->more : "";
        int width = is_number ? table->widths[column] : *rest != '\0' ? -table->widths[column] : 0;
        fprintf(stream, "  %s%*s%s", color, width, text, color[0] != '\0' ? colors->plain : "");
    }
}

void terminal_write(FILE *stream, const struct document *document)
{
    struct colors colors = colors_for(stream);
    struct buffer cell = {0};
    struct table table = {0};
    LIST_EACH (block, document->blocks) {
        enum block_kind kind = block->kind;
        bool is_bold = kind == BLOCK_HEADING || kind == BLOCK_ALERT || kind == BLOCK_HEADLINE;
        const char *rest = buffer_text(&block->text);
        fprintf(stream, "%s%s", block->follows_gap && block[-1].kind != BLOCK_HEADING ? "\n" : "",
                is_bold ? colors.bold : "");
        if (kind == BLOCK_COLUMNS)
            table = measure(block, document->blocks.items + document->blocks.count, &cell);
        if (kind == BLOCK_COLUMNS || kind == BLOCK_ROW)
            write_row(stream, block, &table, &colors, &cell);
        else
            fprintf(stream, "%s%s", kind == BLOCK_SUBITEM ? "    " : "", take_cell(&rest, &cell));
        fprintf(stream, "%s\n", is_bold ? colors.plain : "");
    }
    buffer_free(&cell);
}

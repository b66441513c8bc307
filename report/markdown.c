// A document as GitHub's Markdown, in which a user's text stays text.
#include <string.h>

#include "report/document.h"

// GitHub takes a comment of at most 65,536 characters.
enum {
    NAME_LIMIT = 200,
    CODE_LIMIT = 1000,
};

// More backticks than the text has in a row, and at least `least`.
static void write_fence(FILE *stream, const char *text, int length, int least)
{
    for (int i = 0, run = 0; i < length; i++) {
        run = text[i] == '`' ? run + 1 : 0;
        least = run >= least ? run + 1 : least;
    }
    while (least-- > 0)
        fputc('`', stream);
}

// Nothing is markup inside a code span, but for a bar in a table.
static void write_code(FILE *stream, struct text_piece piece, bool in_table)
{
    const char *text = piece.text;
    int limit = piece.mark == *NAME_MARK || in_table ? NAME_LIMIT : CODE_LIMIT;
    int length = piece.length < limit ? piece.length : limit;
    while (length > 0 && (text[length] & 0xc0) == 0x80)
        length--;
    const char *padding = length == 0 || memchr(text, '`', (size_t)length) != NULL ? " " : "";
    write_fence(stream, text, length, 1);
    fputs(padding, stream);
    for (int i = 0; i < length; i++) {
        if (in_table && text[i] == '|')
            fputs("\\|", stream);
        else if (in_table && text[i] == '\\' && text[i + 1] == '|')
            fputs("\\x5c", stream);
        else
            fputc(text[i], stream);
    }
    fprintf(stream, "%s%s", length < piece.length ? "..." : "", padding);
    write_fence(stream, text, length, 1);
}

// Returns where the cell ends.
static const char *write_cell(FILE *stream, const char *rest, bool in_table)
{
    for (struct text_piece piece; document_take_piece(&rest, &piece);) {
        if (piece.mark != '\0' && (piece.length > 0 || !in_table))
            write_code(stream, piece, in_table);
        for (int i = 0; piece.mark == '\0' && i < piece.length; i++)
            fprintf(stream, strchr("\\`*_[]<>&|~#@$", piece.text[i]) != NULL ? "\\%c" : "%c", piece.text[i]);
    }
    return rest;
}

static void write_row(FILE *stream, const char *text, bool has_headings)
{
    const char *rest = text;
    do {
        fputs("| ", stream);
        rest = write_cell(stream, rest + (has_headings && *rest == '>'), true);
        fputc(' ', stream);
    } while (*rest++ == '\t');
    fputs(has_headings ? "|\n|" : "|", stream);
    for (rest = text; has_headings && rest != NULL; rest = strchr(rest + 1, '\t'))
        fputs(rest[*rest == '\t'] == '>' ? "--:|" : "---|", stream);
}

static void write_diff(FILE *stream, const char *text)
{
    write_fence(stream, text, (int)strlen(text), 3);
    fprintf(stream, "diff\n%s", text);
    write_fence(stream, text, (int)strlen(text), 3);
}

void markdown_write(FILE *stream, const struct document *document)
{
    static const char *const around[][2] = {
        [BLOCK_TITLE] = {"## ", ""},
        [BLOCK_HEADING] = {"### ", ""},
        [BLOCK_ALERT] = {"> **", "**"},
        [BLOCK_HEADLINE] = {"**", "**"},
        [BLOCK_PARAGRAPH] = {"", ""},
        [BLOCK_LINE] = {"", ""},
        [BLOCK_ITEM] = {"- ", ""},
        [BLOCK_SUBITEM] = {"  - ", ""},
        [BLOCK_COLUMNS] = {"", ""},
        [BLOCK_ROW] = {"", ""},
        [BLOCK_FOLD] = {"<details><summary>", "</summary>"},
        [BLOCK_DIFF] = {"", "\n\n</details>"},
    };
    LIST_EACH (block, document->blocks) {
        const char *text = buffer_text(&block->text);
        fprintf(stream, "%s%s", block->follows_gap ? "\n" : "", around[block->kind][0]);
        if (block->kind == BLOCK_COLUMNS || block->kind == BLOCK_ROW)
            write_row(stream, text, block->kind == BLOCK_COLUMNS);
        else if (block->kind == BLOCK_DIFF)
            write_diff(stream, text);
        else
            write_cell(stream, text, false);
        fprintf(stream, "%s\n", around[block->kind][1]);
    }
}

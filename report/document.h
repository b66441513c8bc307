// Headings, sentences and tables, which the terminal and Markdown each write in their own way.
#pragma once

#include <stdio.h>

#include "shared/support/buffer.h"
#include "shared/support/list.h"

// In a block's format, these mark a user's text, which must be safe. A name may be shortened.
#define NAME_MARK "\x01"
#define CODE_MARK "\x02"
#define END_MARK "\x03"
#define NAME NAME_MARK "%s" END_MARK
#define CODE CODE_MARK "%s" END_MARK

enum block_kind {
    BLOCK_TITLE, // the terminal needs none
    BLOCK_HEADING,
    BLOCK_ALERT,
    BLOCK_HEADLINE,
    BLOCK_PARAGRAPH,
    BLOCK_LINE, // goes on with whatever is before it
    BLOCK_ITEM,
    BLOCK_SUBITEM,
    // Tabs part the cells. The heading of a column of numbers starts with '>'.
    BLOCK_COLUMNS,
    BLOCK_ROW,
    // Only for Markdown: what follows the first is folded away under it, up to the second, which is a diff.
    BLOCK_FOLD,
    BLOCK_DIFF,
};

struct block {
    enum block_kind kind;
    bool follows_gap;
    struct buffer text;
};

struct document {
    bool is_for_terminal; // which has less room, and is not posted anywhere
    LIST(struct block) blocks;
};

void document_add(struct document *document, enum block_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Adds to the last block.
#define document_extend(document, ...) \
    buffer_printf(&(document)->blocks.items[(document)->blocks.count - 1].text, __VA_ARGS__)
// Writes it for its reader, and frees it.
void document_write(struct document *document, FILE *stream);
void document_free(struct document *document);

// For the writers.

// Some text up to the next mark or tab.
struct text_piece {
    char mark; // that it is under, or '\0'
    const char *text;
    int length;
};

// Moves past the piece, and stops at the tab that ends a cell. False when there is none before that or the end.
bool document_take_piece(const char **rest, struct text_piece *piece);
void terminal_write(FILE *stream, const struct document *document);
void markdown_write(FILE *stream, const struct document *document);

#include "report/document.h"

#include <string.h>

static bool needs_gap(enum block_kind last, enum block_kind kind)
{
    if (kind == BLOCK_ITEM)
        return last != BLOCK_ITEM && last != BLOCK_SUBITEM;
    return kind != BLOCK_LINE && kind != BLOCK_SUBITEM && kind != BLOCK_ROW;
}

void document_add(struct document *document, enum block_kind kind, const char *format, ...)
{
    if (kind == BLOCK_TITLE && document->is_for_terminal)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *text = must_vformat(format, arguments);
    va_end(arguments);
    uint32_t count = document->blocks.count;
    struct block block = {kind,
                          count > 0 && needs_gap(document->blocks.items[count - 1].kind, kind),
                          {(uint8_t *)text, strlen(text), strlen(text) + 1}};
    LIST_ADD(document->blocks) = block;
}

void document_write(struct document *document, FILE *stream)
{
    (document->is_for_terminal ? terminal_write : markdown_write)(stream, document);
    document_free(document);
}

void document_free(struct document *document)
{
    LIST_EACH (block, document->blocks)
        buffer_free(&block->text);
    LIST_FREE(document->blocks);
}

bool document_take_piece(const char **rest, struct text_piece *piece)
{
    const char *text = *rest;
    if (*text == '\0' || *text == '\t')
        return false;
    bool is_marked = *text == *NAME_MARK || *text == *CODE_MARK;
    size_t length = strcspn(text + is_marked, NAME_MARK CODE_MARK END_MARK "\t");
    *piece = (struct text_piece){is_marked ? *text : '\0', text + is_marked, (int)length};
    *rest = piece->text + length + (piece->text[length] == *END_MARK);
    return true;
}

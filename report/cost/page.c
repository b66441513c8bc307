// index.html of tpdiff: its summary, with longer tables.
#include "report/page.h"

EMBED(cost_body, PART("cost/page/throughput.html"));
EMBED(cost_style, PART("cost/page/throughput.css"));
EMBED(cost_script, PART("cost/page/throughput.js"));

enum {
    ROWS_ON_PAGE = 1000
};

static json_t *cells_json(const char *rest)
{
    json_t *cells = json_array();
    struct buffer cell = {0};
    do {
        cell.size = 0;
        for (struct text_piece piece; document_take_piece(&rest, &piece);)
            buffer_append(&cell, piece.text, (size_t)piece.length);
        json_array_append_new(cells, json_string(buffer_text(&cell)));
    } while (*rest++ == '\t');
    buffer_free(&cell);
    return cells;
}

// An array of [KIND, [CELL...]].
static bool write_data(FILE *stream, const void *result, struct error *error)
{
    static const char *const kinds[] = {
        [BLOCK_HEADING] = "heading", [BLOCK_ALERT] = "alert", [BLOCK_HEADLINE] = "headline",
        [BLOCK_LINE] = "line",       [BLOCK_ITEM] = "item",   [BLOCK_COLUMNS] = "columns",
        [BLOCK_ROW] = "row"};
    struct document document = {0};
    summarize_costs(&document, result, ROWS_ON_PAGE);
    json_t *blocks = json_array();
    LIST_EACH (block, document.blocks) {
        if (block->kind != BLOCK_TITLE)
            json_array_append_new(blocks, json_pack("[so]", kinds[block->kind], cells_json(buffer_text(&block->text))));
    }
    bool written = json_dumpf(blocks, stream, JSON_COMPACT) == 0 || error_errno(error, "cannot write index.html");
    json_decref(blocks);
    document_free(&document);
    return written;
}

bool report_write_cost_page(FILE *stream, const void *result, struct error *error)
{
    static const struct page page = {"Cost of compiling", cost_style, cost_body, cost_script, write_data};
    return page_write(stream, &page, result, error);
}

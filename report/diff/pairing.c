#include "report/diff/pairing.h"

#include "report/words.h"

void add_rest_of_list(struct document *document, size_t count, size_t shown)
{
    if (count > shown)
        document_add(document, BLOCK_ITEM, "%sAnd %s more, which --json has.", document->is_for_terminal ? "  " : "",
                     phrase_count(count - shown).text);
}

void summarize_not_compiled(struct document *document, const struct result *result, size_t row_limit)
{
    size_t count = 0;
    LIST_EACH (method, result->not_compiled) {
        if (!method->has_changed || count++ >= row_limit)
            continue;
        if (count == 1)
            document_add(document, BLOCK_HEADING, "Changed, but not compared");
        document_add(document, BLOCK_ITEM, "%s" NAME ", in %s: " CODE, document->is_for_terminal ? "  " : "",
                     method->name, side_name(method->side), method->reason);
    }
    add_rest_of_list(document, count, row_limit);
}

void summarize_renames(struct document *document, const struct result *result, size_t row_limit)
{
    if (result->renamed.count > 0)
        document_add(document, BLOCK_HEADING, "Taken for renames");
    for (size_t i = 0; i < result->renamed.count && i < row_limit; i++) {
        const char *const *names = result->renamed.items[i].names;
        document_add(document, BLOCK_ITEM, "%s" NAME " is now " NAME, document->is_for_terminal ? "  " : "",
                     names[SIDE_BASE], names[SIDE_DIFF]);
    }
    add_rest_of_list(document, result->renamed.count, row_limit);
}

json_t *not_compiled_json(const struct result *result)
{
    json_t *array = json_array();
    LIST_EACH (method, result->not_compiled)
        json_array_append_new(array, json_pack("{ss ss ss sb}", "name", method->name, "side", side_name(method->side),
                                               "reason", method->reason, "changed", method->has_changed));
    return array;
}

json_t *renames_json(const struct result *result)
{
    json_t *array = json_array();
    LIST_EACH (each, result->renamed)
        json_array_append_new(array,
                              json_pack("{ss ss}", "base", each->names[SIDE_BASE], "diff", each->names[SIDE_DIFF]));
    return array;
}

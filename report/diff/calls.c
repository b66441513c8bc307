#include "report/diff/calls.h"

#include "report/diff/pairing.h"
#include "report/diff/verdict.h"
#include "report/words.h"

enum {
    ALLOWED_SHOWN = 50
};

void summarize_added(struct document *document, const struct result *result, size_t row_limit)
{
    size_t count = 0;
    LIST_EACH (method, result->added) {
        uint64_t counts[CHANGE_KIND_COUNT] = {0};
        if (changes_count(&method->changes.sites[SIDE_DIFF], counts) == 0 || count++ >= row_limit)
            continue;
        if (count == 1)
            document_add(document, BLOCK_HEADING, "Sites of new methods");
        AUTO_FREE char *words = words_for_sites(counts);
        document_add(document, BLOCK_ITEM, "%s" NAME ": %s", document->is_for_terminal ? "  " : "", method->name,
                     words);
    }
    add_rest_of_list(document, count, row_limit);
}

void summarize_allowed(struct document *document, const struct result *result)
{
    if (result->allowed.count > 0)
        document_add(document, BLOCK_HEADING, "New sites that are allowed");
    for (uint32_t i = 0; i < result->allowed.count && i < ALLOWED_SHOWN; i++) {
        const struct finding *finding = &result->allowed.items[i];
        struct phrase place = phrase_place(finding->site->file, finding->site->line);
        document_add(document, BLOCK_ITEM, "%s" NAME ": " CODE " because " CODE, document->is_for_terminal ? "  " : "",
                     place.text[0] != '\0' ? place.text : finding->methods.items[0]->name, finding->site->text,
                     finding->site->allowance.reason);
    }
    add_rest_of_list(document, result->allowed.count, ALLOWED_SHOWN);
}

void summarize_unfollowed(struct document *document, const struct result *result, size_t row_limit)
{
    size_t count = 0;
    LIST_EACH (method, result->differences) {
        LIST_EACH (call, (*method)->changes.unfollowed) {
            if ((*method)->changes.profile_only || count++ >= row_limit)
                continue;
            if (count == 1)
                document_add(document, BLOCK_HEADING, "New calls that were not followed");
            struct phrase place = phrase_place(call->file, call->line);
            document_add(document, BLOCK_ITEM, "%s" NAME ": " NAME, document->is_for_terminal ? "  " : "",
                         place.text[0] != '\0' ? place.text : (*method)->name, call->text);
        }
    }
    add_rest_of_list(document, count, row_limit);
}

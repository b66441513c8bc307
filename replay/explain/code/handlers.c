// Says what a method's exception clauses guard and catch, which its instructions do not show.
#include "replay/explain/analysis.h"
#include "replay/explain/code/stable.h"
#include "shared/interface/rows.h"

// As the JIT reports it, in every version. The positions are offsets in the code.
struct clause {
    uint32_t flags, try_start, try_end, handler_start, handler_end, class_or_filter;
};

enum {
    CLAUSE_FILTER = 1,
    CLAUSE_FINALLY = 2,
    CLAUSE_FAULT = 4,
};

// Labels are numbered in the order of the code.
static void append_label(struct buffer *text, const char *lead, const struct listing *listing, uint32_t offset)
{
    uint32_t first = 1, end = listing->label_blocks.count;
    while (first < end) {
        uint32_t middle = first + (end - first) / 2, block = listing->label_blocks.items[middle];
        uint32_t instruction = block != NONE ? listing->blocks.items[block].first : NONE;
        if (instruction < listing->instructions.count && listing->instructions.items[instruction].offset < offset)
            first = middle + 1;
        else
            end = middle;
    }
    buffer_printf(text, "%sG_M000_IG%02u", lead, first);
}

static const char *caught_class(const struct handles *handles, uint32_t token)
{
    struct packet requests = packet_named(handles->layout, handles->context, "compileMethod");
    struct packet tokens = packet_named(handles->layout, handles->context, "resolveToken");
    struct row request = packet_value(&requests, 0);
    for (uint32_t i = 0; i < tokens.map.count; i++) {
        struct row key = packet_key(&tokens, i), value = packet_value(&tokens, i);
        if (row_number(&key, "token.token") == token &&
            row_number(&key, "token.scope") == row_number(&request, "info.scope"))
            return handles_name(handles, row_number(&value, "token.cls"));
    }
    return "";
}

void analysis_describe_handlers(struct analysis *analysis, struct buffer *text)
{
    const struct buffer *section = &analysis->compilation->sections[SECTION_EH_CLAUSES];
    struct clause clause;
    for (struct span rest = {section->bytes, section->size}; span_take(&rest, &clause, sizeof clause);) {
        append_label(text, "; Try from ", &analysis->listing, clause.try_start);
        append_label(text, " to ", &analysis->listing, clause.try_end);
        append_label(text, ", handled at ", &analysis->listing, clause.handler_start);
        if (clause.flags & CLAUSE_FILTER) {
            append_label(text, ": filter at ", &analysis->listing, clause.class_or_filter);
        } else if (clause.flags & (CLAUSE_FINALLY | CLAUSE_FAULT)) {
            buffer_printf(text, ": %s", clause.flags & CLAUSE_FINALLY ? "finally" : "fault");
        } else {
            const char *name = caught_class(&analysis->handles, clause.class_or_filter);
            buffer_printf(text, ": catch ");
            stable_name_append(text, name, strlen(name));
        }
        buffer_printf(text, "\n");
    }
}

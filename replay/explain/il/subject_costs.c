// A generic lookup and the test of a class name what they are for. So they belong to an operation with that token,
// wherever the JIT has moved them.
#include "replay/explain/analysis.h"
#include "shared/interface/rows.h"

struct token_use {
    uint64_t token; // first, for compare_u64
    uint64_t key;
};

struct token_uses {
    LIST_OF(struct token_use);
};

static uint64_t key_of(enum site_kind kind, uint64_t subject)
{
    return hash_pair(kind, subject) | UINT64_C(1) << 63;
}

static void add_lookups(struct token_uses *uses, const struct handles *handles, const char *query,
                        const char *is_needed, const char *signature)
{
    struct packet packet = packet_named(handles->layout, handles->context, query);
    for (uint32_t i = 0; i < packet.map.count; i++) {
        struct row key = packet_key(&packet, i), value = packet_value(&packet, i);
        if (row_number(&value, is_needed))
            LIST_ADD(*uses) = (struct token_use){row_number(&key, "token.token"),
                                                 key_of(SITE_GENERIC_LOOKUP, row_number(&value, signature))};
    }
}

// Shared generic code does not name the class that it tests.
static void add_static_fields(struct token_uses *uses, const struct handles *handles)
{
    struct packet packet = packet_named(handles->layout, handles->context, "getFieldInfo");
    for (uint32_t i = 0; i < packet.map.count; i++) {
        struct row key = packet_key(&packet, i), value = packet_value(&packet, i);
        if (!row_is(&value, "info.flags", "STATIC"))
            continue;
        uint64_t token = row_number(&key, "token.token");
        LIST_ADD(*uses) = (struct token_use){token, key_of(SITE_CLASS_INIT, row_number(&key, "token.cls"))};
        LIST_ADD(*uses) = (struct token_use){token, key_of(SITE_CLASS_INIT, 0)};
    }
}

static void add_suspects(struct analysis *analysis, const struct token_uses *uses)
{
    const struct statements *statements = &analysis->statements;
    for (uint32_t step = 0; uses->count > 0 && step < statements->steps.count; step++) {
        uint64_t token = step_op(statements, step)->token;
        const struct token_use *use = bsearch(&token, uses->items, uses->count, sizeof *use, compare_u64);
        while (use != NULL && use > uses->items && use[-1].token == token)
            use--;
        for (; use != NULL && use < uses->items + uses->count && use->token == token; use++)
            if (use == uses->items || memcmp(use, use - 1, sizeof *use) != 0)
                matching_add_suspect(&analysis->matching, use->key, step, NONE);
    }
}

// A method that was inlined no longer tests its own class.
static void suspect_inlined_calls(struct analysis *analysis)
{
    LIST_EACH (node, analysis->trace.nodes)
        if (node->site != NONE)
            matching_add_suspect(&analysis->matching,
                                 key_of(SITE_CLASS_INIT, analysis->trace.sites.items[node->site].cls),
                                 statements_step_of_site(&analysis->statements, node->site), NONE);
}

static int by_token(const void *left, const void *right)
{
    const struct token_use *a = left, *b = right;
    return a->token != b->token ? ORDER(a->token, b->token) : ORDER(a->key, b->key);
}

void analysis_seek_subject(struct analysis *analysis, uint32_t number)
{
    const struct site *site = &analysis->sites.items[number];
    uint64_t subject =
        site->kind == SITE_CLASS_INIT ? site->handle : listing_second_argument(&analysis->listing, site->instruction);
    LIST_ADD(analysis->matching.sightings) =
        (struct sighting){key_of(site->kind, subject), site->instruction, .number = number};
}

void analysis_suspect_tokens(struct analysis *analysis, unsigned kinds)
{
    struct token_uses uses = {0};
    if (kinds & 1U << SITE_GENERIC_LOOKUP) {
        add_lookups(&uses, &analysis->handles, "embedGenericHandle", "handle.lookup.kind.needs_runtime_lookup",
                    "handle.lookup.runtime.signature");
        add_lookups(&uses, &analysis->handles, "getCallInfo", "info.stub_lookup.kind.needs_runtime_lookup",
                    "info.stub_lookup.runtime.signature");
    }
    if (kinds & 1U << SITE_CLASS_INIT) {
        add_static_fields(&uses, &analysis->handles);
        suspect_inlined_calls(analysis);
    }
    LIST_SORT(uses, by_token);
    add_suspects(analysis, &uses);
    LIST_FREE(uses);
}

// A site that is new or gone, as a result keeps it.
#include "replay/compare/changes/marked_explanation.h"
#include "replay/explain/rules/rules.h"

static void describe(struct buffer *text, const struct site *site, const char *through, const char *was, enum side side)
{
    bool is_direct = site->dispatch == DISPATCH_DIRECT;
    if (site_is_cost(site))
        site_describe_cost(text, site);
    else if (site->kind == SITE_RANGE_CHECK)
        buffer_printf(text, "range check");
    else if (site->kind == SITE_ALLOCATION)
        buffer_printf(text, "%s%s%s", site->form == ALLOCATES_BOX ? "box" : "allocation",
                      site->name[0] != '\0' ? " of " : "", site->name);
    else
        buffer_printf(text, "%s%scall to %.*s", is_direct ? "" : dispatch_name(site->dispatch), is_direct ? "" : " ",
                      (int)strcspn(site->name[0] != '\0' ? site->name : "a method", "("),
                      site->name[0] != '\0' ? site->name : "a method");
    if (through != NULL)
        buffer_printf(text, ", through %.*s", (int)strcspn(through, "("), through);
    if (was != NULL)
        buffer_printf(text, ", %s%s", site->kind != SITE_CALL ? "" : side == SIDE_DIFF ? "no longer " : "now ", was);
    if (site->kind == SITE_CALL && side == SIDE_DIFF && site->reason[0] != '\0')
        buffer_printf(text, " (%s%s)", site->reason_is_of_guess ? "the likeliest target: " : "", site->reason);
}

const char *words_for_rise(enum how_often earlier, enum how_often now)
{
    return runs_often(earlier)   ? "moved into a loop"
           : now == RUNS_IN_LOOP ? "now in every round of a loop"
                                 : "now on every call";
}

struct change change_of_site(struct result *result, struct symbols *symbols, const struct explanation *explanation,
                             const struct site *site, const struct chain *through, const char *was, enum side side)
{
    const struct il_range *owner = &site->place.owner;
    bool has_owner = owner->frame != NO_FRAME;
    bool calls = site->kind == SITE_CALL;
    bool allocates = site->kind == SITE_ALLOCATION;
    struct source_place source;
    if (!sources_find_site(symbols, explanation, site, &source))
        source = (struct source_place){.file = ""};
    struct buffer text = {0};
    describe(&text, site, through != NULL && through->count > 0 ? through->items[0] : NULL, was, side);
    struct change change = {
        .kind = site_change_kind(site),
        .id = site->id,
        .text = result_text(result, buffer_text(&text)),
        .method = result_text(result, explanation->frames[has_owner ? owner->frame : site->place.within.frame].name),
        .file = result_text(result, source.file),
        .line = source.line,
        .il_offset = has_owner && owner->first == owner->last ? owner->first : NONE,
        .instruction = site->instruction,
        .type = !calls ? result_text(result, site->name) : "",
        .form = allocates ? allocation_form_name(site->form) : "",
        .callee = calls ? result_text(result, site->name) : "",
        .dispatch = !calls          ? ""
                    : site->guarded ? "guarded"
                                    : dispatch_name(site->dispatch),
        .reason = calls ? result_text(result, site->reason) : "",
        .helper = result_text(result, site->helper),
        .bytes = site->bytes,
        .how_often = site->how_often,
    };
    const struct rule *rule = remarks_allowing(site->remarks, change.kind);
    if (rule != NULL)
        change.allowance = (struct allowance){result_text(result, rule->reason), result_text(result, rule->file),
                                              line_of(rule->start)};
    for (uint32_t i = 0; through != NULL && i < through->count; i++)
        LIST_ADD(change.through) = result_text(result, through->items[i]);
    buffer_free(&text);
    return change;
}

void explained_pair_add_site(struct explained_pair *pair, enum side side, const struct site *site, const char *was)
{
    const struct explanation *explanation = &pair->sides[side].explanation;
    struct chain through = {0};
    // It reads the same whether or not the framework's method was inlined.
    if (pair->circumstances != NULL && site->kind != SITE_CALL &&
        !sources_find_frame(pair->symbols, &explanation->frames[holder_of(&site->place)], &(struct source_place){0}))
        chain_to_own_code(&through, explanation, site->place);
    struct change change = change_of_site(pair->result, pair->symbols, explanation, site, &through, was, side);
    LIST_ADD(pair->changes->sites[side]) = change;
    LIST_FREE(through);
}

void explained_pair_find_helpers(struct explained_pair *pair)
{
    struct string_table names[SIDE_COUNT] = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct explanation *it = &pair->sides[side].explanation;
        for (const struct site *site = it->sites; site < it->sites + it->site_count; site++)
            if (site->helper[0] != '\0' && !site->only_throws)
                string_table_add(&names[side], site->helper);
    }
    for (enum side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < names[side].count; i++)
            if (string_table_find(&names[SIDE_DIFF - side], names[side].rows[i]->text) == NULL)
                text_list_add_safe(&pair->changes->helpers[side], names[side].rows[i]->text);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        string_table_free(&names[side]);
}

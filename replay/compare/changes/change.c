// A site that is new or gone, as a result keeps it.
#include "replay/compare/changes/marked_explanation.h"

static void describe(struct buffer *text, const struct site *site, const char *was, enum side side)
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
        buffer_printf(text, "%s%scall to %.*s, %s %s", is_direct ? "" : dispatch_name(site->dispatch),
                      is_direct ? "" : " ", (int)strcspn(site->name, "("),
                      site->name[0] != '\0' ? site->name : "a method", side == SIDE_DIFF ? "no longer" : "now", was);
    if (site->kind != SITE_CALL && was != NULL)
        buffer_printf(text, ", %s", was);
    if (site->kind == SITE_CALL && side == SIDE_DIFF && site->reason[0] != '\0')
        buffer_printf(text, " (%s%s)", site->reason_is_of_guess ? "the likeliest target: " : "", site->reason);
}

void explained_pair_add_site(struct explained_pair *pair, enum side side, const struct site *site, const char *was)
{
    const struct explanation *explanation = &pair->sides[side].explanation;
    const struct il_range *owner = &site->place.owner;
    bool has_owner = owner->frame != NO_FRAME;
    bool calls = site->kind == SITE_CALL;
    bool allocates = site->kind == SITE_ALLOCATION;
    struct source_place source;
    if (!sources_find_nearest(pair->symbols, explanation, &site->place, &source))
        source = (struct source_place){.file = ""};
    struct buffer text = {0};
    describe(&text, site, was, side);
    struct result *result = pair->result;
    LIST_ADD(pair->changes->sites[side]) = (struct change){
        .kind = site_change_kind(site),
        .id = site->id,
        .text = result_text(result, buffer_text(&text)),
        .method = result_text(result, explanation->frames[has_owner ? owner->frame : site->place.within.frame].name),
        .file = result_text(result, source.file),
        .line = source.line,
        .il_offset = has_owner && owner->first == owner->last ? owner->first : NONE,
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
    buffer_free(&text);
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

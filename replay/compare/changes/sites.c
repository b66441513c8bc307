// Which sites one side has and the other has not.
// Code that can only end in a throw does not count, and neither does what the other side reaches through a call.

#include "replay/compare/changes/parties.h"

static void add_leftovers(struct explained_pair *pair, struct party *party, enum side side,
                          const struct string_table *refusals)
{
    for (uint32_t i = 0; i < party->site_count; i++) {
        const struct site *site = &party->sites[i];
        if (party->states[i].rise != NULL) {
            explained_pair_add_site(pair, side, site, party->states[i].rise);
        } else if (site->kind == SITE_CALL ? party->states[i].was != NULL
                                           : !party->states[i].is_taken && !may_be_called(party, site)) {
            struct site told = party->sites[site->kind == SITE_CALL ? i : take(party, i)];
            const char *first_refusal = side == SIDE_DIFF ? refusals_find_first(refusals, site) : NULL;
            told.reason = first_refusal != NULL ? first_refusal : site->reason;
            explained_pair_add_site(pair, side, &told, party->states[i].was);
        }
    }
}

static struct party party_of(const struct marked_explanation *marked, struct symbols *symbols, struct party *other)
{
    const struct explanation *explanation = &marked->explanation;
    struct party party = {
        .marked = marked,
        .frames = explanation->frames,
        .sites = explanation->sites,
        .site_count = explanation->site_count,
        .states = must_allocate((size_t)explanation->site_count + 1, sizeof *party.states),
        .is_called = must_allocate(explanation->frame_count, sizeof(bool)),
        .other = other,
    };
    for (uint32_t i = 0; i < party.site_count; i++) {
        struct il_range owner = party.sites[i].place.owner;
        struct source_place place;
        bool is_needed = owner.frame != NO_FRAME && marked->is_edited[owner.frame];
        const char *text = is_needed && sources_find(symbols, explanation, owner, &place)
                               ? source_line_text(&place, place.line)
                               : NULL;
        party.states[i].is_taken = party.sites[i].only_throws || party.sites[i].in_slow_copy;
        if (text != NULL) {
            text += strspn(text, " \t");
            party.states[i].source = hash_64(text, strlen(text));
        }
    }
    find_copies(&party);
    return party;
}

static bool has_edit(const struct explained_pair *pair)
{
    const struct marked_explanation *diff = &pair->sides[SIDE_DIFF];
    return !pair->circumstances->same_program && memchr(diff->is_edited, true, diff->explanation.frame_count) != NULL;
}

void explained_pair_find_sites(struct explained_pair *pair, const struct string_table *refusals)
{
    struct party parties[SIDE_COUNT];
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        parties[side] = party_of(&pair->sides[side], pair->symbols, &parties[SIDE_DIFF - side]);
        parties[side].graph = pair->circumstances != NULL ? pair->circumstances->graphs[side] : NULL;
    }
    // The test that ended the recursion now ends the loop, and what follows that has not left it.
    bool weighs_ways = pair->circumstances != NULL && !count_recursion_as_loop(pair) && has_edit(pair);
    take_counterparts(&parties[SIDE_BASE], true);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        find_lost_inlines(&parties[side]);
    take_counterparts(&parties[SIDE_BASE], false);
    take_arms(parties);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        take_parts_of_helpers(&parties[side]);
        take_regrouped_bytes(&parties[side], SITE_STRUCT_COPY);
        take_regrouped_bytes(&parties[side], SITE_ZEROING);
    }
    if (pair->circumstances != NULL)
        explained_pair_follow_calls(pair, parties, weighs_ways);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        add_leftovers(pair, &parties[side], side, refusals);
        free(parties[side].states);
        free(parties[side].is_called);
    }
    explained_pair_find_helpers(pair);
}

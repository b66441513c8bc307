// How much of a method's flow passes each site, which tells sites in the arms of a branch from successive ones.
#include "replay/explain/analysis.h"

// What comes into a block.
struct arrival {
    float share;
    uint64_t turns;
    uint32_t passed[SITE_KIND_COUNT];
    uint32_t first_site, site_count;
    bool is_done;
};

static bool goes_on_to(const struct listing *listing, const struct arrival *arrivals, uint32_t block)
{
    return !arrivals[block].is_done && !listing->blocks.items[block].only_throws;
}

static void pass_on(const struct listing *listing, struct arrival *arrivals, uint32_t block)
{
    uint32_t count = listing->blocks.items[block].edge_count[FORWARD], ways = 0;
    arrivals[block].is_done = true;
    for (uint32_t i = 0; i < count; i++)
        ways += goes_on_to(listing, arrivals, listing_edge(listing, block, FORWARD, i));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t next = listing_edge(listing, block, FORWARD, i);
        if (!goes_on_to(listing, arrivals, next))
            continue;
        arrivals[next].share += arrivals[block].share / (float)ways;
        arrivals[next].turns |= arrivals[block].turns;
        for (enum site_kind kind = 0; kind < SITE_KIND_COUNT; kind++)
            arrivals[next].passed[kind] = MAX(arrivals[next].passed[kind], arrivals[block].passed[kind]);
    }
}

void analysis_weigh_sites(struct analysis *analysis)
{
    const struct listing *listing = &analysis->listing;
    if (analysis->sites.count == 0)
        return;
    struct arrival *arrivals = must_allocate(listing->blocks.count, sizeof *arrivals);
    for (uint32_t i = analysis->sites.count; i-- > 0;) {
        struct arrival *arrival = &arrivals[listing->instructions.items[analysis->sites.items[i].instruction].block];
        arrival->first_site = i;
        arrival->site_count++;
    }
    for (uint32_t i = listing->postorder.count, turns = 0; i-- > 0;) {
        uint32_t block = listing->postorder.items[i];
        struct arrival *arrival = &arrivals[block];
        if (listing->blocks.items[block].edge_count[BACKWARD] == 0)
            arrival->share = 1;
        for (uint32_t k = 0; k < arrival->site_count; k++) {
            struct site *site = &analysis->sites.items[arrival->first_site + k];
            site->share = arrival->share;
            site->like_before = arrival->passed[site->kind]++;
            if (site->kind <= SITE_ALLOCATION && !site->only_throws) {
                site->turn = (struct turn){(uint64_t)1 << turns++ % 64, arrival->turns};
                arrival->turns |= site->turn.own;
            }
        }
        pass_on(listing, arrivals, block);
    }
    free(arrivals);
}

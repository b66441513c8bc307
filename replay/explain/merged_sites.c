// The JIT joins paths that end alike, so one instruction may stand for several operations of the IL. Whether it does
// is chance, and must not change how many sites a method seems to have.
#include "replay/explain/analysis.h"

// An operation, with a site that it may be.
struct candidate {
    uint64_t subject; // the callee or the class
    uint32_t site;    // or NONE
    uint32_t step;
};

struct candidates {
    LIST_OF(struct candidate);
};

static int by_subject(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    return a->subject != b->subject ? ORDER(a->subject, b->subject) : ORDER(a->site, b->site);
}

// An allocation that has no site may be on the stack, but a call that was not inlined is still made.
static struct candidates find_candidates(const struct analysis *analysis)
{
    struct candidates all = {0};
    LIST_EACH (origin, analysis->origins) {
        const struct site *site = &analysis->sites.items[origin->site];
        if (site->handle != 0 && site->dispatch == DISPATCH_DIRECT)
            LIST_ADD(all) = (struct candidate){site->handle, origin->site, origin->step};
    }
    LIST_EACH (callee, analysis->trace.callees) {
        uint32_t step = statements_step_of_site(&analysis->statements, callee->site);
        if (callee->state == CALLEE_REFUSED && step != NONE &&
            dispatch_of(&analysis->trace.sites.items[callee->site].call) == DISPATCH_DIRECT)
            LIST_ADD(all) = (struct candidate){callee->method, NONE, step};
    }
    LIST_SORT(all, by_subject);
    return all;
}

// With no branch since.
static bool follows_join(const struct listing *listing, uint32_t instruction)
{
    uint32_t block = listing->instructions.items[instruction].block;
    while (listing->blocks.items[block].edge_count[BACKWARD] == 1 &&
           listing_edge(listing, block, BACKWARD, 0) + 1 == block &&
           listing->blocks.items[block - 1].edge_count[FORWARD] == 1)
        block--;
    return listing->blocks.items[block].edge_count[BACKWARD] > 1;
}

void analysis_count_merged(struct analysis *analysis)
{
    struct candidates all = find_candidates(analysis);
    bool *is_counted = must_allocate(analysis->statements.steps.count, sizeof *is_counted);
    int64_t surplus = 0;
    uint32_t joined = NONE;
    LIST_EACH (it, all) {
        bool starts_site = it->site != NONE && (it == all.items || it[-1].site != it->site);
        const struct site *site = starts_site ? &analysis->sites.items[it->site] : NULL;
        if (site != NULL && !site->only_throws && follows_join(&analysis->listing, site->instruction))
            joined = it->site;
        if (it->site == NONE && joined != NONE && !is_counted[it->step])
            LIST_ADD(analysis->origins) = (struct site_origin){joined, it->step};
        surplus += !is_counted[it->step] - starts_site;
        is_counted[it->step] = true;
        if (it + 1 < all.items + all.count && it[1].subject == it->subject)
            continue;
        if (joined != NONE && surplus > 0)
            analysis->sites.items[joined].merged = (uint32_t)surplus;
        surplus = 0;
        joined = NONE;
    }
    free(is_counted);
    LIST_FREE(all);
}

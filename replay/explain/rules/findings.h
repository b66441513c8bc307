// What one site costs its method, by itself and through the methods that it calls.
#pragma once

#include "replay/explain/calls/reach.h"
#include "replay/explain/rules/rules.h"

struct found_site {
    struct site site; // with the remarks of all the calls that lead to it
    struct chain through;
    const struct site *root; // in the explanation
    bool is_unfollowed;      // a call that may hide some of the kinds
};

struct found_sites {
    LIST_OF(struct found_site);
};

// Adds the sites of these kinds that run often. Allocations are followed into every assembly, and the other kinds
// within the user's own. Of each kind, a call gives one site for each rule that allows some, and one for the rest.
// The explanation must be settled. `enters_itself` is for a caller that does not look at all the method's sites.
void found_sites_add(struct found_sites *found, struct call_graph *graph, const struct explanation *explanation,
                     const struct site *root, unsigned kinds, bool enters_itself);
void found_sites_free(struct found_sites *found);

// The kinds of which one must be forbidden for the site to break a rule.
unsigned found_site_kinds(const struct found_site *found);
// The rule that accepts it, where those kinds are forbidden; or NULL.
struct rule *found_site_allowance(const struct found_site *found, unsigned kinds);

// One explanation in the making.
#pragma once

#include "replay/explain/code/handles.h"
#include "replay/explain/il/matching.h"

// What the code shows of one of the trace's sites.
struct site_facts {
    bool has_direct_call;
    bool has_indirect_call;
    bool may_have_indirect_call;
    bool is_claimed;
    struct profile profile;
};

// Zero it once and reuse it.
struct analysis {
    const struct compilation *compilation;
    struct trace trace;
    struct listing listing;
    struct statements statements;
    struct handles handles;
    struct matching matching;
    LIST(struct site_facts) facts;
    LIST(uint32_t) checking_helpers; // the calls that take the place of an element's check
    LIST(uint64_t) samples;          // of each instruction
    LIST(struct frame) frames;
    LIST(struct site) sites;
    LIST(struct seen_target) targets;
    LIST(struct place) helper_checks;
};

// Fills in `sites` with what the listing says. A call through a register has DISPATCH_POINTER.
void analysis_find_sites(struct analysis *analysis);
// Adds what the IL says, and completes `facts`, which must have their profiles. The places name nodes.
void analysis_place_sites(struct analysis *analysis);
// Whether one of the trace's sites became a test with two arms.
bool analysis_is_guarded(const struct analysis *analysis, uint32_t site);
// Appends the explanation with its arrays and texts.
void explanation_pack(const struct explanation *it, struct buffer *packed);

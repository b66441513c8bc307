// Which operation of the IL a call, an allocation or a check in the code came from.
#pragma once

#include "replay/explain/il/statements.h"

// An operation that could have made an instruction with this key, such as a callee or a class.
struct suspect {
    uint64_t key;
    uint32_t step;
    uint32_t site;       // in the trace, or NONE
    uint32_t claimed_at; // the step of the mapping under which its instruction was found, or NONE
    bool is_certain;     // some instruction is known to be its
    bool is_possible;
    struct step_range reach; // widened, so that both its ends rise from one suspect of a key to the next
};

// An instruction whose operation is sought.
struct sighting {
    uint64_t key;
    uint32_t instruction;
    uint32_t number; // the caller's
    // What matching finds.
    uint32_t mapping;
    uint32_t mapped;                       // the mapping's step, or NONE when that tells nothing
    struct sighting *earlier;              // the last one before it that is mapped to the same step, or NULL
    struct suspect *reached, *reached_end; // no others fit its mapping
    struct suspect *low, *high;
    struct place place;     // its ranges name nodes
    uint32_t first_suspect; // in matching.left_sites
    uint32_t suspect_count;
};

struct matching {
    LIST(struct suspect) suspects;
    LIST(struct sighting) sightings;
    LIST(uint32_t) left_sites; // for each sighting, the sites of the suspects that are left
    LIST(struct suspect *) left;
    LIST(struct sighting *) last_at_step;
};

void matching_add_suspect(struct matching *matching, uint64_t key, uint32_t step, uint32_t site);
bool matching_has_suspect(const struct matching *matching, uint64_t key);
// Reorders both lists. A sighting without suspects, which the JIT made itself, may be anywhere.
void matching_run(struct matching *matching, const struct statements *statements);
// What holds for all that are left.
struct place matching_common_place(const struct statements *statements, struct suspect *const *left, uint32_t count);

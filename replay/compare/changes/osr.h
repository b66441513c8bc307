// OSR code has only the IL that its loop leads to. The rest of the method is compared in its unoptimised code.
#pragma once

#include "replay/explain/explanation.h"

// Gives a byte for each offset of an OSR context's IL, which is set where its code may come to an instruction.
void osr_find_reach(struct buffer *reach, const struct interface_layout *layout, const struct context *context);

// Where OSR code starts, as far as that outlasts an edit.
struct osr_entry {
    uint32_t loops[2]; // of its method, by whether the code has them
};

struct osr_entry osr_find_entry(const struct interface_layout *layout, const struct context *context);

// An edit may add a loop on either side of the entry.
static inline bool osr_entries_agree(struct osr_entry left, struct osr_entry right)
{
    return left.loops[false] == right.loops[false] || left.loops[true] == right.loops[true];
}

// Takes out what is in that reach or in the prolog. With an empty reach it takes out nothing.
void osr_leave_out(struct change_list *changes, const struct explanation *unoptimized, struct span reach);

// The flags of a compile, with upstream's pseudo-flags for its profile data in the top bits.
#pragma once

#include "mcs/packets.h"

bool jit_flags_read(const struct packets *packets, uint64_t *flags, struct error *error);
// Each name has a space before it, as in upstream.
void jit_flags_append_names(struct buffer *text, const struct interface_layout *layout, uint64_t flags);

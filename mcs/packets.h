// The packets of a context whose layout is known.
#pragma once

#include "shared/interface/rows.h"
#include "shared/support/buffer.h"

struct packets {
    const struct context *context;
    const struct interface_layout *layout;
};

// What the runtime handed to compileMethod.
struct compiled_method {
    struct row request;
    uint64_t handle;
    uint64_t scope;
    struct span il;
};

// The error says which version is lacking.
bool packets_open(struct packets *packets, const struct context *context, struct error *error);
// Empty when the packet is absent or does not fit.
struct packet packets_get(const struct packets *packets, const char *name);
struct row packets_find(const struct packets *packets, const char *name, uint64_t handle);
struct row packets_first(const struct packets *packets, const char *name);
struct map packets_map(const struct packets *packets, unsigned id);
// False when some packet, or some map or answer in the notes, does not fit the layout.
bool packets_check(const struct packets *packets, struct error *error);
bool packets_compiled_method(const struct packets *packets, struct compiled_method *method, struct error *error);
// Appends upstream's name for the packet, such as "GetClassSize". A compile result's starts with `result_prefix`.
void packet_append_title(struct buffer *text, const struct interface_layout *layout, unsigned id,
                         const char *result_prefix);

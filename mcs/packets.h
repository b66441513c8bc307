// The packets of a context whose layout is known, and what they tell.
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

// A walk over a packet: for (struct rows each = packets_rows(packets, "getFieldInfo"); rows_next(&each);)
struct rows {
    struct packet packet;
    uint32_t next;
    struct row key;
    struct row value;
};

// The error says which version is lacking.
bool packets_open(struct packets *packets, const struct context *context, struct error *error);
// Empty when the packet is absent or does not fit.
struct packet packets_get(const struct packets *packets, const char *name);
struct rows packets_rows(const struct packets *packets, const char *name);
bool rows_next(struct rows *rows);
// The first entry whose key has that number in `field`. Its rows are empty when there is none.
struct rows packets_search(const struct packets *packets, const char *name, const char *field, uint64_t number);
struct row packets_find(const struct packets *packets, const char *name, uint64_t handle);
struct row packets_first(const struct packets *packets, const char *name);
struct map packets_map(const struct packets *packets, unsigned id);
// False when some packet, or some map or answer in the notes, does not fit the layout.
bool packets_check(const struct packets *packets, struct error *error);
bool packets_compiled_method(const struct packets *packets, struct compiled_method *method, struct error *error);
// Appends upstream's name for the packet, such as "GetClassSize". A compile result's starts with `result_prefix`.
void packet_append_title(struct buffer *text, const struct interface_layout *layout, unsigned id,
                         const char *result_prefix);

// Appends a blob up to its terminator, as safe text. False when that is nothing.
bool blob_append_text(struct buffer *text, struct span blob);
// Names, as safe text. The first works on a context of any version, and appends "<unknown>" where there is no name.
void names_append_compiled_method(struct buffer *text, const struct context *context);
// What follows the name, as in "(int,System.String):bool:this", for a context without notes.
void names_append_signature(struct buffer *text, const struct packets *packets, const struct compiled_method *method);
// Each is false, and appends nothing, when the context has no name for the handle.
bool names_append_method(struct buffer *text, const struct packets *packets, uint64_t method);
bool names_append_class(struct buffer *text, const struct packets *packets, uint64_t cls);
// As Class:Field, with whichever of the two is known.
bool names_append_field(struct buffer *text, const struct packets *packets, uint64_t cls, uint64_t field);
// The same for the tokens in the method's IL, as far as the JIT asked.
bool token_append_name(struct buffer *text, const struct packets *packets, const struct compiled_method *method,
                       uint32_t token);
bool token_append_string(struct buffer *text, const struct packets *packets, const struct compiled_method *method,
                         uint32_t token);

// With upstream's pseudo-flags for the method's profile in the top bits.
bool jit_flags_read(const struct packets *packets, uint64_t *flags, struct error *error);
// Each name has a space before it, as in upstream.
void jit_flags_append_names(struct buffer *text, const struct interface_layout *layout, uint64_t flags);

// The names that a context happens to hold. All are appended as safe text.
#pragma once

#include "mcs/packets.h"

// Works on a context of any version, and appends "<unknown>" where there is no name.
void names_append_compiled_method(struct buffer *text, const struct context *context);

// Each is false, and appends nothing, when the context has no name for the handle.
bool names_append_method(struct buffer *text, const struct packets *packets, uint64_t method);
bool names_append_class(struct buffer *text, const struct packets *packets, uint64_t cls);
// As Class:Field, with whichever of the two is known.
bool names_append_field(struct buffer *text, const struct packets *packets, uint64_t cls, uint64_t field);

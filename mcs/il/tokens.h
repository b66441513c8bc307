// What the tokens in a method's IL stand for, as far as the JIT asked.
#pragma once

#include "mcs/packets.h"

// Each is false, and appends nothing, when the context does not tell.
bool token_append_name(struct buffer *text, const struct packets *packets, const struct compiled_method *method,
                       uint32_t token);
bool token_append_string(struct buffer *text, const struct packets *packets, const struct compiled_method *method,
                         uint32_t token);

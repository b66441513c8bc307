// The options that a JIT has asked for, in this process or in any that it forked.
#pragma once

#include "replay/jit/jit.h"

struct known_options;

// NULL when memory runs out.
struct known_options *known_options_create(void);
void known_options_add(struct known_options *known, const char *name, bool is_integer);
// As jit_option_is_suspect.
bool known_options_doubt(const struct known_options *known, const struct jit_option *option, struct buffer *why);

// The option values that one JIT is given: the user's, the recorded ones and the environment's, by precedence.
#pragma once

#include "replay/jit/jit.h"
#include "shared/interface/layout.h"

// A zeroed one has no values.
struct config {
    struct buffer values; // a name and a value in turn, each terminated; the first of a name holds
    bool uses_environment;
    struct buffer sources; // all that the values were made from
    struct buffer scratch;
};

// True when the values have changed.
bool config_update(struct config *config, const struct interface_layout *layout, const struct jit_settings *settings,
                   const struct context *context);
// Makes the next update a change.
void config_invalidate(struct config *config);
// NULL when the option is not set.
const char *config_value(const struct config *config, const char *name);

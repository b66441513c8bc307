// How each shell sets a variable for the programs that it starts.
#pragma once

#include <stdbool.h>

struct shell {
    const char *name;
    bool holds_line_breaks;
    // With a separator the variable is a list, which keeps what it has.
    void (*print)(const char *name, const char *value, char separator);
};

// NULL when there is none.
const struct shell *shell_named(const char *name);

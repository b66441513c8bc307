// The method in the source that a compiler made another one of: a state machine's body, a lambda or a local function.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Whether `test` takes any name in the source of which `name` holds the code. A local function has two: its own, and
// its method's. They are "Class[arguments]:Method[arguments]", since a made-up name tells no parameters.
// It allocates nothing.
bool source_names_test(const char *name, bool (*test)(const void *state, const char *source_name), const void *state);

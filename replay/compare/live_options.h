// Options that act only in a running program, wholly or in part.
#pragma once

// NULL when a replay honours the option, and otherwise why it cannot.
const char *option_needs_runtime(const char *name);
// Without any DOTNET_ or COMPlus_.
const char *option_bare_name(const char *name);

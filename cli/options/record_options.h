// The options that collect and env share.
#pragma once

#include <argp.h>

#include "record/launch/launch.h"

struct record_options {
    struct launch_settings settings; // holds names as typed, until they are resolved
    struct filter filter;
    const char *runtime_version;
    struct runtime runtime;
    struct string_table owned; // the texts that resolving made
};

// An argp child. Its input is a zeroed `struct record_options`.
extern const struct argp record_parser;

// The argument of --runtime. Anything else is a usage error.
const char *cli_runtime_version(struct argp_state *state, const char *argument);

// Finds the shim, the runtime and the JITs, and makes paths absolute. Where the shim was given, the program has other
// mounts than this process, so absolute paths are left as they are.
bool record_options_resolve(struct record_options *options, struct error *error);
// Lasts as long as the options.
const char *record_options_absolute(struct record_options *options, const char *path);
void record_options_free(struct record_options *options);

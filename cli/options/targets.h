// The TARGETs of a command, and a recording of them that lasts as long as the command.
#pragma once

#include <argp.h>

#include "record/launch/compile/compile.h"
#include "record/launch/target/target.h"
#include "replay/explain/calls/framework.h"
#include "replay/pool/pool.h"

// For --help.
#define TARGET_HELP \
    "A TARGET is an assembly, a folder of build output, a project, a solution, a .nupkg, or Package@VERSION."

// --framework, --runtime and -r. Its input is a zeroed `struct target_settings`.
extern const struct argp target_parser;
// --instantiate. Its input is a `struct compile_job`.
extern const struct argp instantiate_parser;

struct targets {
    struct target_settings settings;
    struct text_list operands; // the command adds them

    struct runtime runtime;
    struct target found;    // its assemblies and symbols
    struct compile_job job; // after a recording: every method with IL, and why it was not compiled
    struct framework framework;
    struct framework *apart; // that, for a call graph, unless the recording holds the framework's methods
};

// Prepares the runtime, and builds or fetches the operands.
bool targets_find(struct targets *targets, struct error *error);
// After that. Records the methods that the pool's filter takes, and all that they call, and adds the recording to the
// pool's inputs. The framework's methods can be kept apart only where the runtime's own JIT is to replay it.
bool targets_record(struct targets *targets, struct pool_options *pool, bool keeps_framework_apart,
                    struct error *error);
// Says how many methods of the recording could not be compiled, if any.
void targets_note_skipped(struct targets *targets);
// Last of all: if the user interrupted a build or the recording, this process then dies of that signal.
void targets_finish(struct targets *targets);

// What explain and disasm share: their options, and what they say of their replay.
#pragma once

#include "cli/options/options.h"
#include "cli/options/targets.h"
#include "report/explain/explain.h"

struct explaining {
    struct replay_options options;
    struct targets targets;
    struct text_list symbol_paths;
    struct explain_job job; // the command sets its detail, receiver and activity
    json_t *summary;        // of the replay
    int status;             // to exit with
};

// --symbols, --inlinee, and the options of replay and of TARGETs. Its input is a zeroed `struct explaining`.
extern const struct argp explaining_parser;
// Records the TARGETs, and opens the symbols. On failure it ends the program.
struct symbols *explaining_prepare(struct explaining *run);
// Of a TARGET the user wants its own methods, and not all that they call.
bool explaining_hides_callees(const struct explaining *run);
// False after saying why there is no summary.
bool explaining_run(struct explaining *run);
// Says what the explanations lacked, and how to get it.
void explaining_note_gaps(const struct explaining *run);
// Names the contexts that were missed or failed, frees everything, and returns the status.
int explaining_finish(struct explaining *run);

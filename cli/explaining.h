// What explain and disasm share: their options, and what they say of their replay.
#pragma once

#include "cli/options/options.h"
#include "report/explain/explain.h"

struct explaining {
    struct replay_options options;
    struct text_list symbol_paths;
    struct result result;
    enum explain_gap gap;
};

// --symbols, --inlinee and replay's options. Its input is a zeroed `struct explaining`.
extern const struct argp explaining_parser;
// The command sets the job's detail, receiver and activity. Returns the replay's summary, or NULL after saying why
// there is none. Either way it sets the exit status.
json_t *explaining_run(struct explaining *run, struct explain_job job, int *status);
// Says what the explanations lacked, and how to get it.
void explaining_note_gaps(const struct explaining *run);
// Names the contexts that were missed or failed, and frees everything.
void explaining_finish(struct explaining *run, json_t *summary);

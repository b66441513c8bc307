// What explain and disasm share: their options, their replay, and their words.
#pragma once

#include "cli/options/options.h"
#include "replay/explain/survey.h"
#include "report/replay/replay_totals.h"

// Its `receive` is given each context that was compiled and that passes --inlinee.
struct explaining {
    struct replayer replayer; // first, for replayer_run; the command sets its `compile`
    struct replay_options options;
    struct buffer symbol_paths;
    struct replay_totals totals;
    uint64_t received;
    bool lacks_format_2;
    bool is_lean;
    bool lacks_sample_offsets;
    // `explanation` is NULL when the replayer explains nothing; `printed` is it packed, or any listing that follows it.
    // False stops the run, with an error or a failed stream.
    bool (*receive)(struct explaining *run, const struct work_result *work, struct span printed,
                    const struct explanation *explanation);
    bool stopped;
    struct error error;
};

// --symbols, --inlinee and replay's options. Its input is a zeroed `struct explaining`.
extern const struct argp explaining_parser;
// Returns the replay's summary, or NULL after saying why there is none. Either way it sets the exit status.
json_t *explaining_run(struct explaining *run, const char *activity, int *status);
// Says what the explanations lacked, and how to get it.
void explaining_note_gaps(const struct explaining *run);
// Names the contexts that were missed or failed, and frees everything.
void explaining_finish(struct explaining *run, json_t *summary);

// Without namespaces and the result, as safe text.
void print_short_name(FILE *stream, const char *name);
// "Shop.cs:12"
void print_source_place(FILE *stream, const struct source_place *source);
// Two spaces and the line's text, if that is at hand.
void print_source_text(FILE *stream, const struct source_place *source);
// "12.5%", six wide.
void print_share(FILE *stream, uint64_t part, uint64_t whole);

// The overview, if there are many methods or `top` is 0, and then the `top` hottest.
bool explain_print(const struct survey *survey, size_t top, struct error *error);
void print_explanation(const struct survey *survey, const struct surveyed *method, const struct explanation *it);
// With its owner, its marks, its line and a line end.
void print_site(struct symbols *symbols, const struct explanation *it, const struct site *site);
// `label` is a line that follows the JIT's heading.
void print_source_listing(FILE *stream, struct symbols *symbols, const struct explanation *it, const char *label);

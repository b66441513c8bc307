// What a run was asked to do, in the words that its reports use.
#pragma once

#include "replay/jit/find_jit.h"
#include "replay/run/comparison.h"
#include "shared/collection/selection.h"
#include "shared/support/text.h"
#include "shared/support/text_list.h"

enum run_kind {
    RUN_ASMDIFFS,
    RUN_DIFF,
    RUN_TPDIFF,
    RUN_REPLAY, // its diff side is the stored results, if they are verified
    RUN_KIND_COUNT
};

// The commands' names.
extern const char *const run_kind_names[RUN_KIND_COUNT];

struct side_setup {
    const char *subject; // the recording, assembly or program of this side alone, or ""
    const char *jit;     // for people, such as "10.0.12"
    const char *build;   // tells builds apart, on any machine
    const char *path;
    const char *reason;       // why it was the default, or ""
    struct text_list options; // each is NAME=VALUE
    // Each repeats a context once "-c NUMBER" is added. They are "" when its recording is gone.
    const char *replay_command;
    const char *disasm_command;
    const char *explain_command;
};

// What an alert does to the exit status, from the least to the most.
enum alert_weight {
    ALERT_ONLY_TELLS,
    ALERT_FAILS_GATE,
    ALERT_IS_FAILURE,
    ALERT_IS_ERROR,
};

// Its texts are safe to print, and none is NULL.
struct setup {
    enum run_kind kind;
    struct side_setup sides[SIDE_COUNT];
    struct text_list inputs;
    const char *fingerprint; // of the inputs and the selection
    uint32_t shard;          // from 1
    uint32_t shard_count;
    bool jits_differ; // a side has used a library that the other has not
    bool align_loops;
    uint32_t listing_limit; // for each ranking
    double fail_on;         // a percentage, or below 0
    unsigned fail_on_new;   // a bit for each change_kind
    bool skips_sites;
    bool verifies;
    uint32_t costliest_limit;
    const char *counter;      // of tpdiff
    struct text_list metrics; // to be totalled whether or not they changed
    struct text_list alerts;  // why the verdict may not mean what it seems to; every report starts with them
    struct text_list warnings;
    enum alert_weight worst_alert;
    struct string_table texts;
};

// Of a whole run, with no gate.
struct setup setup_of(enum run_kind kind);
// A text that lasts as long as the setup.
const char *setup_text(struct setup *setup, const char *format, ...) __attribute__((format(printf, 2, 3)));
// What `jitrr report` needs to join shards. It reads a part of each input.
bool setup_note_selection(struct setup *setup, const struct inputs *inputs, const struct selection *selection,
                          struct error *error);
// Adds the options from the `first` on, and a warning for each that the JIT did not read.
void setup_note_options(struct setup *setup, enum side side, const struct chosen_jit *chosen,
                        const struct jit_settings *settings, size_t first);
// Once the sides are described: sets `jits_differ`, and leaves two different files no common label or build.
void setup_tell_builds_apart(struct setup *setup, const struct chosen_jit jits[SIDE_COUNT]);
void setup_warn(struct setup *setup, const char *format, ...) __attribute__((format(printf, 2, 3)));
void setup_alert(struct setup *setup, enum alert_weight weight, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void setup_free(struct setup *setup);

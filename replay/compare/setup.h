// What a comparison was asked to do, in the words that its reports use.
#pragma once

#include "replay/compare/changes/changes.h"
#include "replay/run/comparison.h"
#include "shared/support/text.h"
#include "shared/support/text_list.h"

struct side_setup {
    char *subject; // the recording, assembly or command of this side alone, or ""
    char *jit;     // for people, such as "10.0.12"
    char *build;   // tells builds apart, on any machine
    char *path;
    char *reason;             // why it was the default, or ""
    struct text_list options; // each is NAME=VALUE
    char *replay_command;     // reproduces a context once "-c NUMBER" is added; "" when its recording is gone
};

// What an alert does to the exit status, from the least to the most.
enum alert_weight {
    ALERT_ONLY_TELLS,
    ALERT_FAILS_GATE,
    ALERT_IS_FAILURE,
    ALERT_IS_ERROR,
};

// It owns every text. They are safe to print, and none is NULL.
struct diff_setup {
    bool pairs_recordings; // `jitrr diff`, as opposed to asmdiffs
    struct side_setup sides[SIDE_COUNT];
    struct text_list inputs;
    char *fingerprint; // of the inputs and the selection
    uint32_t shard;    // from 1
    uint32_t shard_count;
    bool align_loops;
    uint32_t listing_limit; // for each ranking
    double fail_on;         // a percentage, or below 0
    unsigned fail_on_new;   // a bit for each change_kind
    bool skips_sites;
    struct text_list metrics; // to be totalled whether or not they changed
    struct text_list alerts;  // why the verdict may not mean what it seems to; every report starts with them
    struct text_list warnings;
    enum alert_weight worst_alert;
};

void diff_setup_alert(struct diff_setup *setup, enum alert_weight weight, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void diff_setup_free(struct diff_setup *setup);

// Whether only some differences are to fail the run.
static inline bool diff_setup_has_gate(const struct diff_setup *setup)
{
    return setup->fail_on >= 0 || setup->fail_on_new != 0;
}

// The folder that a bisection leaves behind: the culprits, their contexts and listings, and a bug report.
#pragma once

#include "bisect/bisection.h"
#include "replay/jit/find_jit.h"
#include "shared/format/tier.h"

#define BUNDLE_LIST "jitlist.txt"
#define BUNDLE_CONTEXTS "repro.mc"
#define BUNDLE_BAD_LISTINGS "bad.asm"
#define BUNDLE_GOOD_LISTINGS "good.asm"
#define BUNDLE_REPORT "report.md"

struct bisect_options {
    bool zjit;
    struct trial_rules rules;
    unsigned repeat;
    bool skip_switches;
    const char *runtime_version;
    struct runtime runtime; // once that is found
    struct chosen_jit jit;  // its name is NULL unless the option was given
    struct chosen_jit good_jit;
    const char *output;
    const char *json;
    notify_function *notify;
};

// Makes the folder, and sees that it can be written.
bool bundle_prepare(const char *folder, struct error *error);
// Replaces an earlier bundle with the smallest list that has failed.
bool bundle_save_list(const struct bisection *bisection, const char *folder, struct error *error);
bool bundle_save_contexts(const struct bisection *bisection, const char *folder, struct error *error);
// With the listings, where they can be made.
bool bundle_save_report(const struct bisection *bisection, struct bisect_options *options, struct error *error);

// One context of a culprit, and what became of replaying it.
struct bundled_context {
    uint64_t number;
    char *name;
    char *assembly;
    enum tier tier;
    bool crashed;     // when it was recorded
    char *bad_result; // such as "54 bytes of code"
    struct string_table inlinees;
};

struct bundle {
    const struct bisection *bisection;
    struct bisect_options *options;
    struct chosen_jit jit; // the one at fault
    LIST(struct bundled_context) contexts;
    struct string_table jit_options; // "NAME=VALUE"
    struct buffer bad_listings;
    struct buffer good_listings;
    bool good_is_replay; // the good listings are of the very same contexts
};

// Replays the evidence in workers, so a JIT that crashes cannot take the findings with it.
bool bundle_gather(struct bundle *bundle, struct error *error);
// Whether another culprit has that method inlined.
bool bundle_inlines(const struct bundle *bundle, const char *name);
void bundle_free(struct bundle *bundle);

// Each appends lines of Markdown.
void bundle_write_report(const struct bundle *bundle, struct buffer *text);
void bundle_describe_machine(struct buffer *text);
void bundle_describe_settings(const struct bundle *bundle, struct buffer *text);
void bundle_write_block_line(struct buffer *text, const char *label, const char *value);

// The folder that a bisection leaves behind: the culprits, their contexts and listings, and a bug report.
#pragma once

#include "bisect/inquiry.h"
#include "shared/format/tier.h"

#define BUNDLE_LIST "jitlist.txt"
#define BUNDLE_CONTEXTS "repro.mc"
#define BUNDLE_BAD_LISTINGS "bad.asm"
#define BUNDLE_GOOD_LISTINGS "good.asm"
#define BUNDLE_REPORT "report.md"

#define LISTING_START "; Assembly listing for method "
#define SELF_JUMP_MEANING                                                                                              \
    "The jump is in the IL that the JIT was given. Unless the source has an empty endless loop there, ilc put it in\n" \
    "place of code that it took for dead. To see whether that is fixed, publish with a newer ilc."

// To replay a compile that never ends, which may also eat memory for as long as it runs.
#define ENDLESS_SECONDS "3"

// Makes the folder, and sees that it can be written.
bool bundle_prepare(const char *folder, struct error *error);
// Replaces an earlier bundle with the smallest list that has failed.
bool bundle_save_list(const struct bisection *bisection, const char *folder, struct error *error);
bool bundle_save_contexts(const struct bisection *bisection, const char *folder, struct error *error);
// With the listings, where they can be made.
bool bundle_save_report(const struct inquiry *inquiry, struct error *error);

// One context of a culprit, and what became of replaying it.
struct bundled_context {
    uint64_t number;
    char *name;
    char *assembly;
    enum tier tier;
    enum recorded_ending ending;
    char *bad_result; // such as "54 bytes of code"
    struct string_table inlinees;
};

struct bundle {
    const struct inquiry *inquiry;
    const struct bisection *bisection;
    struct bisect_options *options;
    struct chosen_jit jit; // the one at fault
    LIST(struct bundled_context) contexts;
    struct string_table jit_options; // "NAME=VALUE"
    struct buffer bad_listings;
    struct buffer good_listings;
    bool bad_are_optimized; // the others are left out
    bool good_is_replay;    // the good listings are of the very same contexts
};

// Replays the evidence in workers, so a JIT that crashes cannot take the findings with it.
bool bundle_gather(struct bundle *bundle, struct error *error);
// Gives each block of the good listings the label of its counterpart in the bad ones, which are in the same order.
void bundle_align_labels(struct buffer *good, struct buffer *bad);
// Whether another culprit has that method inlined.
bool bundle_inlines(const struct bundle *bundle, const char *name);
void bundle_free(struct bundle *bundle);

// Each appends lines of Markdown.
void bundle_write_report(const struct bundle *bundle, struct buffer *text);
void bundle_write_advice(const struct bundle *bundle, struct buffer *text);
void bundle_describe_machine(struct buffer *text);
void bundle_describe_settings(const struct bundle *bundle, struct buffer *text);
void bundle_write_block_line(struct buffer *text, const char *label, const char *value);

// The parts of jitrr bisect: what it says, and the bundle that it writes.
#pragma once

#include "bisect/bisection.h"
#include "bisect/dotnet.h"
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
    const char *match; // as typed
    unsigned repeat;
    bool skip_switches;
    struct chosen_jit jit; // its name is NULL unless the option was given
    struct chosen_jit good_jit;
    const char *output;
    const char *json;
};

// bisect_words.c
void bisect_tell_run(const struct trials *trials, const struct request *request);
void bisect_tell_fallback(const struct setting *setting, bool precompiled_code_suspected);
void bisect_tell_verdict(const struct bisection *bisection, const struct bisect_options *options);
void bisect_tell_cures(const struct bisection *bisection);

// One context of a culprit, and what became of replaying it.
struct bundled_context {
    uint64_t number;
    char *name;
    char *assembly;
    enum tier tier;
    bool crashed;           // when it was recorded
    bool died;              // when it was replayed
    char *bad_result;       // such as "54 bytes of code"
    struct buffer inlinees; // a name on each line, escaped
};

struct bundle {
    struct chosen_jit jit; // the one at fault
    struct bundled_context *contexts;
    size_t context_count;
    struct buffer jit_options; // "NAME=VALUE" on each line, escaped
    struct buffer bad_listings;
    struct buffer good_listings;
    bool good_is_replay; // the good listings are of the very same contexts
};

// bisect_listings.c. Replays the evidence in workers, so a JIT that crashes cannot take the findings with it.
bool bundle_gather(struct bundle *bundle, const struct dotnet_evidence *evidence, struct chosen_jit *good_jit,
                   struct error *error);
void bundle_free(struct bundle *bundle);

// bisect_report.c
void bundle_write_report(const struct bundle *bundle, const struct bisection *bisection,
                         const struct bisect_options *options, struct buffer *report);

// bisect_machine.c. Each appends lines of Markdown.
void bundle_describe_machine(struct buffer *report);
void bundle_describe_settings(const struct bundle *bundle, const struct setting *added, struct buffer *report);

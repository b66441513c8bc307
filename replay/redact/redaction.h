// Takes out of a context all that it can do without and still show its fault.
#pragma once

#include "replay/jit/find_jit.h"
#include "replay/redact/rehearsal.h"
#include "shared/support/digest_table.h"
#include "shared/support/string_table.h"

struct redaction {
    // The caller sets these, and zeroes the rest.
    const struct chosen_jit *jit; // the one with the fault
    struct chosen_jit *good_jit;  // it need have no name
    notify_function *notify;
    const struct jit_settings *settings;
    double timeout_seconds;
    bool keeps_numbers;

    // Of the last context.
    struct buffer context;
    struct rehearsal original;
    // Of all.
    uint64_t replaced;
    uint64_t dropped;
    struct string_table kept;  // each row's value is its reason
    struct digest_table names; // as in struct rewrite
};

// The values are exit statuses.
enum redaction_ending {
    REDACTED = 0,
    REFUSED_FOR_FAILURE = 1,
    REFUSED_FOR_MISMATCH = 2,
    REFUSED_FOR_MISS = 3,
    REFUSED_FOR_JIT = 254,
    REDACTION_FAILED = 255,
};

// The JIT, and a good one that has a name, must have been provided for the context.
enum redaction_ending redaction_run(struct redaction *redaction, const struct context *context, struct error *error);
// Whether a row of `kept` is there only as a name of the core library.
bool redaction_keeps_for_core(const struct string_row *kept);
void redaction_free(struct redaction *redaction);

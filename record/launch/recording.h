// A directory that the processes of one command record into. Any command that takes an INPUT can read it.
#pragma once

#include <stddef.h>

#include "record/control/control.h"
#include "shared/base/error.h"
#include "shared/format/unfinished.h"
#include "shared/support/list.h"

// One that was overdue, and had not ended when its process or the recording did.
struct unfinished_compile {
    char *name;
    enum tier tier;
    struct effort effort;
};

struct recording {
    char *directory; // absolute
    file_handle control_file;
    // Set by recording_end.
    struct process_facts *processes; // the .NET processes that loaded the shim, in the order they did
    size_t process_count;
    LIST(struct unfinished_compile) unfinished;
    bool size_reached;
    bool may_grow; // some process had not finished a write
};

// Makes a new directory in `parent`, or among the temporary files when that is NULL.
bool recording_create(struct recording *recording, const char *parent, struct error *error);
// Stops the processes that are still running from writing, and gathers the facts.
bool recording_end(struct recording *recording, struct error *error);
// Whether any process has begun a file of contexts.
bool recording_holds_contexts(const struct recording *recording);
// Deletes the directory with the files in it.
void recording_remove(struct recording *recording);
// Leaves the directory.
void recording_free(struct recording *recording);

// The sum of `compiled` or `recorded`.
uint64_t tier_counts_total(const _Atomic uint32_t counts[TIER_COUNT]);

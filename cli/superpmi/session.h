// What a whole replay and -streaming have in common.
#pragma once

#include "cli/superpmi/arguments.h"
#include "mcs/log.h"

enum {
    EXIT_FATAL = 255
};

// The two ways in which superpmi runs. Each returns the exit status.
int replay_collection(struct arguments *arguments);
int serve_requests(struct arguments *arguments);

// Reads the identities that X.mch.exc, or else X.exc, excludes from X.mch. It is no error if there is neither.
bool exclusions_load(struct string_table *identities, const char *collection, struct error *error);

struct session {
    struct replayer replayer;
    struct arguments *arguments;
    FILE *printed[SIDE_COUNT];
};

// Close it even after a failure.
bool session_open(struct session *session, struct arguments *arguments, struct error *error);
// A job whose state is `session`, which may be the start of a larger struct. The caller adds `receive`.
struct pool_job session_job(struct session *session);
// Passes on what the JITs printed, and logs errors and misses. Returns the graver of the JITs' statuses.
// Damage is a failure, and leaves `replayed` alone.
enum side_status session_report(struct session *session, const struct work_result *work, struct replayed *replayed);
// Of the options from the one at `first`.
void session_warn_of_options(const struct session *session, enum side side, size_t first);
// Returns `status`, unless what the JITs printed could not be written.
int session_close(struct session *session, int status);

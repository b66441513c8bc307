// The per-method switch that a release JIT lacks, and the log of names to set it with.
// Both files hold a name on each line, so a log is a list that allows everything in it. See docs/bisect.md.
#pragma once

#include "shared/base/list_file.h"
#include "shared/format/method_name.h"
#include "shared/format/tier.h"

// The file for the events of a run that is watched, and whose contexts bisect wants, if not everybody's.
#define TRIAL_EVENTS_VARIABLE "JITRR_TRIAL_EVENTS"
#define TRIAL_RECORDS_VARIABLE "JITRR_TRIAL_RECORDS"
#define TRIAL_RECORDS_ALLOWED "allowed"
#define TRIAL_RECORDS_REFUSED "refused"
// With it, a method that is not allowed throws where its IL has a jump to itself.
#define TRIAL_BREAKS_JUMPS_VARIABLE "JITRR_TRIAL_BREAKS_JUMPS"

// A file that gets each entry of the list, when it first covers a compile.
#define ALLOW_MATCHES_VARIABLE "JITRR_ALLOW_MATCHES"

// Whole names of methods that are to get no code at all, each followed by a line end, spelled as in an event.
#define REFUSED_METHODS_VARIABLE "JITRR_REFUSED"

// Precompiled code has no name until the JIT compiles it. In a list or an event it is its assembly, then its token so.
#define PRECOMPILED_KEY_END "!0x%08x"

// An event is a line: one of these letters, then its text.
enum trial_event {
    EVENT_PROCESS = 'P',     // a process has read the list
    EVENT_ERROR = 'E',       // why it could not
    EVENT_BEGAN = 'B',       // a name
    EVENT_ENDED = 'D',       // a name, compiled without optimisation
    EVENT_OPTIMIZED = 'O',   // a name
    EVENT_PRECOMPILED = 'R', // the key of a method that runs its precompiled code
};

// allow_list_text.c

// Gives each entry as it is spelled in the file.
bool allow_list_read(const char *path, list_line_taker *take, void *state, struct error *error);
// Spells a name so that it comes back from a list as it went in. Returns the end, which is not terminated.
char *allow_list_escape(char *to, const char *name);
// Returns the new length.
size_t allow_list_unescape(char *entry);

enum {
    ALLOW_LIST_ESCAPE_SIZE = 4 // \xNN, the most that a byte can take
};

// allow_list.c

// Call it before the first compile; a second call does nothing. The paths are absolute, and either may be NULL. The log
// is appended to. After a failure every method is allowed, and the caller must report the error.
bool allow_list_start(const char *list_path, const char *log_path, struct error *error);

// These run on the compiling threads, many at once.

// Logs the name, before the JIT can crash on it, and tells whether the method is allowed. One that is not goes to the
// good JIT or gets jit_flags_minimally_optimized, whatever its tier: the JIT optimises some Tier0 requests.
bool allow_list_begin_compile(const struct method_name *name);
// The same for a method that has precompiled code. One that is not allowed goes to the JIT.
bool allow_list_takes_precompiled(const char *key);
bool allow_list_refuses(const struct method_name *name);
// False for a context that a trial has no use for. Outside a trial it is always true.
bool allow_list_wants_context(bool allowed);
void allow_list_end_compile(const struct method_name *name, enum tier tier);
// The errno of the first line that could not be logged, or 0.
int allow_list_log_failure(void);

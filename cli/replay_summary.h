// Words for the object that `jitrr replay --json` writes. It may have been joined from shards, or be anyone's file.
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "cli/options/options.h"

// The start of such an object: the JIT, and the command, ending in `flags`, that repeats a context once "-c N" is
// added.
json_t *cli_describe_replay(const struct replay_options *options, const char *flags);
// What `jitrr report` needs to join shards. The caller adds to "run" what else must be equal in all of them.
json_t *cli_describe_run(const char *command, const struct pool_options *pool, bool with_fingerprint);
// An array of NAME=VALUE.
json_t *cli_describe_options(const struct jit_settings *settings);
// Prints the failures, the mismatches and the misses, each grouped by cause, and then the totals.
// Returns the exit status.
int replay_print_result(const json_t *result);
// The first half of that.
void replay_print_problems(FILE *stream, const json_t *result);
int replay_result_status(const json_t *result);

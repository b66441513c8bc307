// Upstream's command line.
#pragma once

#include "replay/run/replayer.h"

// The files that a run writes, but for -details.
enum run_file {
    FILE_FAILING_LIST,
    FILE_DIFFS_INFO,
    FILE_BASE_SUMMARY,
    FILE_DIFF_SUMMARY,
    FILE_COUNT
};

struct arguments {
    const char *input;
    struct pool_options pool; // but for its inputs
    struct chosen_jit jits[SIDE_COUNT];
    size_t jit_count;
    struct jit_settings settings[SIDE_COUNT];
    enum architecture target;
    bool is_parallel;
    bool applies_diff;
    bool breaks_on_error;
    bool wants_help;
    bool wants_version;
    unsigned failure_limit; // 0 for none
    unsigned repeat_count;
    const char *identity; // of -matchHash
    const char *paths[FILE_COUNT];
    const char *details_path;
    const char *repro_prefix;
    const char *requests_path; // of -streaming
    const char *log_path;
};

bool arguments_parse(struct arguments *arguments, char **argv, struct error *error);
void arguments_free(struct arguments *arguments);
void arguments_print_help(FILE *stream);
// Whether it is one as `mcs hash` prints it, in either letter case.
bool is_identity(const char *text);

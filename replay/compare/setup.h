// What a comparison was asked to do, in the words that its reports use.
#pragma once

#include "replay/compare/comparison.h"

// Owns its texts, which are safe to print. A zeroed list is empty.
struct text_list {
    char **items;
    size_t count;
};

struct side_setup {
    char *jit;   // for people, such as "10.0.12"
    char *build; // tells builds apart, on any machine
    char *path;
    char *reason;             // why it was the default, or ""
    struct text_list options; // each is NAME=VALUE
    char *replay_command;     // reproduces a context once "-c NUMBER" is added
};

// It owns every text, and none is NULL.
struct diff_setup {
    struct side_setup sides[SIDE_COUNT];
    struct text_list inputs;
    char *fingerprint; // of the inputs and the selection
    uint32_t shard;    // from 1
    uint32_t shard_count;
    bool align_loops;
    uint32_t listing_limit; // for each ranking
    double fail_on;         // a percentage, or below 0
    struct text_list warnings;
};

// A copy that is safe to print, for the caller to free.
char *safe_copy(const char *text);
void text_list_add(struct text_list *list, const char *text);
void text_list_printf(struct text_list *list, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_list_free(struct text_list *list);
void diff_setup_free(struct diff_setup *setup);

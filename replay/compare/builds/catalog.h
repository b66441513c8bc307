// The methods of one recording, each with its most optimised code, for pairing with those of another.
#pragma once

#include "replay/compare/pipeline.h"

// Of the code, once it has been replayed.
struct fingerprint {
    enum side_status status;
    uint32_t code_size;
    uint32_t il_size;
    uint32_t class_checks; // calls that see to it that a class is initialised
    uint64_t il_hash;
    uint64_t code_hash; // of its stable listing
};

struct method_entry {
    const char *key;    // its assembly and signature
    const char *family; // the stable key, which the lambdas of one method share
    uint64_t mark;      // the whole of its struct mark
    uint32_t token;
    bool is_callee;  // it was recorded only because it is called, and so is neither paired nor reported
    uint64_t number; // of its context
    uint32_t context_size;
    enum tier tier;
    uint64_t own_samples;
    struct buffer samples; // of all its compiles
    char *name;
    struct fingerprint fingerprint;
    char *query; // as in a side_outcome, or NULL
    char *message;
    struct method_entry *partner;
};

struct catalog {
    struct string_table methods;  // of struct method_entry
    struct string_table families; // the stable keys
    struct string_table modules;  // "ASSEMBLY", and "ASSEMBLY\nMVID" for each of its builds
    struct string_table programs; // entry assemblies
    struct string_table targets;
    struct string_table jits;       // the versions that made it
    struct string_table jit_builds; // and their build ids
    char *jit_path;                 // of such a build, once one was found
    bool is_ahead_of_time;
    struct text_list options;  // of the JIT, as they were recorded
    struct text_list features; // of the processor, by name
    uint64_t feature_bits[2];
    const struct interface_layout *layout; // of the first context
    bool is_lean;
    size_t subjects; // the methods that are no mere callees
    uint64_t damaged;
};

// `catalog` must be zeroed. A recording of format 1 is refused.
bool catalog_read(struct catalog *catalog, const struct inputs *inputs, const struct filter *filter,
                  notify_function *notify, struct error *error);
// Replays those of the methods that the other catalog may have too.
enum pool_ending catalog_fingerprint(struct catalog *catalog, const struct catalog *other, struct pipeline *pipeline,
                                     enum side side, struct error *error);
// Sets the partners.
void catalogs_pair(struct catalog catalogs[SIDE_COUNT]);
void catalog_free(struct catalog *catalog);

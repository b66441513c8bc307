// The methods of one recording, each with its most optimised code, for pairing with those of another.
#pragma once

#include "replay/compare/builds/outline.h"
#include "replay/compare/changes/osr.h"
#include "replay/compare/pipeline.h"

// Of the code, once it has been replayed.
struct fingerprint {
    enum side_status status;
    bool lacks_code; // the JIT ended as it had when it was recorded, but with none
    uint32_t code_size;
    uint32_t il_size;
    uint32_t class_checks; // calls that see to it that a class is initialised
    uint32_t padding;
    uint64_t il_hash;
    uint64_t code_hash; // of its stable listing
};

struct method_entry {
    const char *key; // its assembly and signature
    const char *assembly;
    char *signature;
    const char *family; // the stable key, which the lambdas of one method share
    struct stored_module module;
    uint32_t token;
    bool is_callee;              // it was recorded only because it is called, and so is neither paired nor reported
    bool is_rebuilt;             // the other side has another build of its assembly, or that is new
    bool lacks_counterpart_code; // the other side has a method of its name that could not be compiled
    bool is_swapped;             // with another lambda of its method or of an overload
    bool threw;                  // as it was compiled
    uint64_t number;             // of its context
    uint32_t context_size;
    enum tier tier;
    uint64_t own_samples;
    struct buffer samples;    // of all its compiles
    struct side_samples time; // likewise
    char *name;
    struct likeness likeness;
    bool is_plainly_equal; // to the other side's method of its name, by their likenesses
    bool has_fingerprint;
    struct fingerprint fingerprint;
    struct outline outline;
    struct mention *mention; // of itself, if it has an outline
    char *query;             // as in a side_outcome, or NULL
    char *message;
    uint64_t summary_key;
    struct summary *summary; // once it is known to have code
    struct method_entry *partner;
    // Where its code is for OSR: the unoptimised code, which alone has what comes before the loop. Or NULL.
    struct method_entry *way_in;
    struct osr_entry osr_entry;
    struct buffer osr_reach; // of a way in: see osr_find_reach
    bool costs_otherwise;    // than its partner, although their code is the same
};

// A method with IL, as `compile` lists those of an assembly.
struct listed_method {
    uint64_t il_hash;
    const char *name;   // Namespace.Class:Method
    const char *reason; // why it could not be compiled, or NULL
};

struct listed_methods {
    LIST_OF(struct listed_method);
    bool has_all; // as for an assembly; a recording has at most those that could not be compiled
};

struct catalog {
    struct string_table methods;    // of struct method_entry
    struct string_table families;   // the stable keys
    struct string_table modules;    // "ASSEMBLY" with a struct guid, and "ASSEMBLY\nMVID" for each of its builds
    struct string_table assemblies; // keeps their names
    struct string_table mentions;   // of struct mention, for the outlines
    const struct listed_methods *listed;
    struct call_graph graph;
    struct string_table programs; // entry assemblies
    struct string_table targets;
    struct string_table jits;       // the versions that made it
    struct string_table jit_builds; // and their build ids
    char *jit_path;                 // of such a build, once one was found
    bool is_ahead_of_time;
    bool has_run;              // some of it is what a running program happened to compile
    struct text_list options;  // of the JIT, as they were recorded
    struct text_list features; // of the processor, by name
    uint64_t feature_bits[2];
    const struct interface_layout *layout; // of the first context
    bool lacks_subjects;                   // some context predates FEATURE_SUBJECTS
    bool is_lean;
    bool has_allowances;                           // in the sources of any of its assemblies
    size_t subjects;                               // the methods that are no mere callees
    size_t paired_definitions, single_definitions; // a generic method counts once
    uint64_t damaged;
    struct sample_tally tally;
    bool lacks_sampled_calls;
};

// `catalog` must be empty. It offers the contexts to its graph. A recording of format 1 is refused.
bool catalog_read(struct catalog *catalog, struct inputs *inputs, const struct filter *filter, notify_function *notify,
                  struct error *error);
// Of the methods that both may have. It replays those that are not plainly equal.
enum pool_ending catalogs_fingerprint(struct catalog catalogs[SIDE_COUNT], struct pipeline *pipeline,
                                      struct error *error);
// Whether it was made by that JIT, or for a compiler by one that takes its place.
bool catalog_was_made_by(const struct catalog *catalog, const struct chosen_jit *jit);
// Those of rebuilt assemblies.
enum pool_ending catalog_outline(struct catalog *catalog, struct pipeline *pipeline, enum side side,
                                 struct error *error);
void catalog_free(struct catalog *catalog);

// Each side has every method that could be compiled, at a tier that is no accident.
static inline bool catalogs_are_whole(const struct catalog catalogs[SIDE_COUNT])
{
    return !catalogs[SIDE_BASE].has_run && !catalogs[SIDE_DIFF].has_run;
}

// pairing.c

// Within a family, pairs are made in this order.
enum evidence {
    SAME_NAME_AND_CODE,
    SAME_CODE,
    SAME_NAME_AND_IL,
    SAME_IL,
    SAME_ORDER,
};

// Pairs single methods of one family, but for those that `waits`, which may be NULL. Returns whether it paired any.
bool catalogs_pair_families(struct catalog catalogs[SIDE_COUNT], bool (*waits)(const struct method_entry *method),
                            enum evidence weakest);
// After the pairing. Instantiations come and go with the calls, so a method is single only if they all are. Where
// `is_whole`, the other single ones become mere callees.
void catalog_count_definitions(struct catalog *catalog, bool is_whole);
// Whether the tiers of the method and its partner let their code be compared.
bool pair_is_comparable(const struct catalog catalogs[SIDE_COUNT], const struct method_entry *method);

// swaps.c

// After the pairing. Lambdas are paired by their code, and their method's code names them without numbers. So nothing
// else shows that two have changed places.
void catalogs_find_swapped_lambdas(struct catalog catalogs[SIDE_COUNT]);

// refactoring.c

// Sets the partners, and adds what it took for a rename to `renames` and to the result. `rebuilt` has the assemblies
// of which the sides have different builds.
void catalogs_pair(struct catalog catalogs[SIDE_COUNT], const struct string_table *rebuilt, struct renames *renames,
                   const struct pipeline *pipeline);

// The search for what was renamed or moved between two builds. Evidence pairs methods, paired methods tell of types,
// and renamed types pair more methods.
#pragma once

#include "replay/compare/builds/catalog.h"

enum {
    TELLING_OPS = 8 // shorter IL is the same by chance
};

// By the builds of one side whose files are at hand.
struct declared {
    struct string_table types;
    struct string_table methods; // "Class:Method", counted by overload
};

struct refactoring {
    struct catalog *catalogs;
    struct renames *renames;
    // Each side has all the methods of its assembly. A run lacks whatever it did not happen to compile.
    bool is_whole;
    struct string_table searched; // the rebuilt assemblies that are compared, or whose files are at hand
    bool lacks_files;             // of one of them
    struct declared declared[SIDE_COUNT];
    unsigned round;                        // of names_refresh
    struct string_table types[SIDE_COUNT]; // of struct type_facts, for each that the side names
    struct string_table known[SIDE_COUNT]; // the side's types and open signatures, as names_in_common has them
    struct string_table votes;             // of struct vote
    struct string_table claimed;           // the diff's types that a type of the base was renamed to
    struct buffer text, scratch;
};

// declared.c

// Sets `searched`, `lacks_files` and `declared`. `symbols` may be NULL.
void read_declared(struct refactoring *it, const struct string_table *rebuilt, const struct symbols *symbols);
// Whether the other side is known to have the name of this side's method, with no fewer overloads.
bool both_declare(const struct refactoring *it, enum side side, const struct signature *signature);

// names.c

struct type_facts {
    const char *name;
    const char *assembly;      // NULL unless a method of it is named
    uint64_t shape;            // the sum of the hashes of its methods' IL
    struct method_entry *body; // the MoveNext of a state machine
    uint32_t members;          // that are no boilerplate
    bool is_open;              // it is made up or only this side has it, and it has no counterpart yet
};

void names_gather(struct refactoring *it);
// After any new rename.
void names_refresh(struct refactoring *it);
// The name as the diff would spell it, and without made-up numbers. It lasts until the next call.
const char *names_in_common(struct refactoring *it, enum side side, struct piece name);
// NULL for one that the side does not name.
struct type_facts *names_find_type(struct refactoring *it, enum side side, struct piece type);
// A hash of the types in `text`, in which the open ones are all alike.
uint64_t names_mask(struct refactoring *it, enum side side, struct piece text);
// By a compiler, for a lambda, a local function or a state machine.
bool name_is_made_up(struct piece name);
// Unrelated classes have it too, and often with the same IL.
bool member_is_boilerplate(const struct signature *signature);

// renamed_methods.c

// Each returns whether it paired any.
bool pair_by_shape(struct refactoring *it);
bool pair_by_callers(struct refactoring *it);
bool pair_by_likeness(struct refactoring *it);

// renamed_types.c

// Returns whether the pairs so far tell of another renamed type.
bool rename_types(struct refactoring *it);

// What leads to a site: the tests that it lies behind, and whether it is on the main way through its method.
#pragma once

#include "replay/result/changes.h"

enum {
    GUARD_SPOT_LIMIT = 6,
    TRACKED_ARGUMENTS = 6,
    TRACKED_GUARDS = 4,
    EMPTIED_LIMIT = 12,
    TRACKED_CONDITIONS = 12,
    TRACKED_CONSTANTS = 16, // from 0, which is also null
    // Whose memory something is in. A lower number is that of the argument which points to it.
    OWNER_LASTING = TRACKED_ARGUMENTS,
    OWNER_FRESH, // made in this very call
};

// A field, its elements, or what an argument points to.
typedef uint64_t spot;

struct tested_spot {
    spot spot;
    uint32_t object;     // see memory_object
    uint8_t when_filled; // enum how_often
    uint8_t tests;       // a bit for each of the guard's tests that reads it
};

struct emptied_field {
    spot field;
    uint64_t vacancy; // the same, or a hash of it and the sentinel that it is left with
};

// The static fields, and those of its first argument, that a method is sure to leave empty. LIST_EACH takes it.
struct emptied_fields {
    struct emptied_field items[EMPTIED_LIMIT];
    uint32_t count;
};

// A test that found something empty or too small. If the code behind it fills that, it is not soon passed again.
struct guard {
    uint32_t parent;          // or NONE
    enum how_often how_often; // RUNS_IN_LOOP, which limits nothing, unless it is known to be filled
    uint8_t owner;
    uint8_t spot_count;
    uint8_t open_tests; // of several that lead there, those for an empty field that nothing is known to fill
    int32_t sentinel;   // that it tests for in place of 0: a number, one of those in guards.c, or 0
    uint16_t part;      // see memory_part, of the object whose field it tests
    struct tested_spot spots[GUARD_SPOT_LIMIT];
};

enum role {
    ROLE_ASIDE,  // the method has a way to do its work without it
    ROLE_RESULT, // so it has, but this makes what the method gives back
    ROLE_USUAL,
};

// In the user's own assembly a site counts whenever its line runs. Elsewhere it must be on the main way.
enum viewpoint {
    SEEN_AS_FOREIGN,
    SEEN_AS_OWN,
    VIEWPOINT_COUNT
};

// Names a value by a sum over what it is made of. The method's arguments stand apart, so a caller can put its own in.
struct term {
    uint16_t sum;
    uint8_t arguments; // a bit for each
};

// What happens where a test fails.
enum condition_sort {
    CONDITION_IS_IDLE,    // nothing: it is a way out for what is null or empty
    CONDITION_PROTECTS,   // the code behind it is skipped, and would throw for null
    CONDITION_MEASURES,   // the code behind it is skipped, and a loop in that may have had no round
    CONDITION_SKIPS,      // the code behind it is skipped
    CONDITION_PICKS_CASE, // other code runs
};

// A test in the user's own code, with the answer that leads on.
struct condition {
    struct term left, right;
    uint8_t sort; // enum condition_sort
};

// What is known of an argument's value: a constant, or one of these. The first adds the caller's own argument.
enum {
    PASSES_ARGUMENT = TRACKED_CONSTANTS,
    PASSES_ANYTHING = PASSES_ARGUMENT + TRACKED_ARGUMENTS,
};

struct path {
    uint32_t guard;                 // the innermost, or NONE
    uint8_t limit;                  // enum how_often, but for its guards and its role
    uint8_t roles[VIEWPOINT_COUNT]; // enum role
    // A bit for each of its innermost guards whose object a call is given, or can find itself. As many more follow, for
    // those where it only has the object's holder.
    uint8_t may_fill;
    uint16_t part;                         // see memory_part, of a call's first argument
    bool ends_guarded_code;                // if its callee never returns
    bool is_returned;                      // by the compiled method, or through one of its arguments
    uint8_t owners[TRACKED_ARGUMENTS];     // of a call's arguments
    uint8_t passes[TRACKED_ARGUMENTS];     // likewise
    uint16_t ruled_out[TRACKED_ARGUMENTS]; // for each of the method's arguments, the constants that never lead here
    // The same for those that do not lead here when all the arguments that have some are given one, as in `a || b`.
    uint16_t ruled_out_together[TRACKED_ARGUMENTS];
    bool has_sure_conditions; // or else they are only those that all the operations which it may be have in common
    bool has_open_loop;       // around it, whose rounds are not known
    uint8_t condition_count;
    uint32_t rounds;                                 // of the loops around it that count to a constant
    struct condition conditions[TRACKED_CONDITIONS]; // the innermost first
    struct term given[TRACKED_ARGUMENTS];            // to a call
    bool surely_allocates;                           // in a known method that otherwise does so only sometimes
    uint32_t arm; // the branch that decides whether it runs, but for its guards; or NONE
    // Of a call, or of the inlined constructor that an allocation is in: see memory_object. It is 0 for none and for
    // the method's own first argument.
    uint32_t receiver;
    uint64_t emptied; // the vacancy of a lazy field that it finds empty in each call, or 0
};

// `fresh_arguments` has a bit for each argument that points to something new, in which nothing is filled yet.
enum how_often path_how_often(const struct path *path, const struct guard *guards, enum viewpoint viewpoint,
                              unsigned fresh_arguments);
bool guard_tests(const struct guard *guard, uint64_t vacancy);
// Whether its code runs whenever what it tests was emptied.
bool guard_is_lazy(const struct guard *guard);
// Notes that the code behind the guard fills the spot, if it tests that.
void guard_fill(struct guard *guard, spot filled);

// constants.c

// `passes` is what the site's method was called with.
bool path_is_ruled_out(const struct path *path, const uint8_t passes[TRACKED_ARGUMENTS]);

// deciding_tests.c

bool conditions_are_equal(struct condition a, struct condition b);
bool conditions_include(const struct condition *all, uint32_t count, struct condition one);

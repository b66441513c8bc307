// What leads to a site: the tests that it lies behind, and whether it is on the main way through its method.
#pragma once

#include "replay/result/changes.h"

enum {
    GUARD_SPOT_LIMIT = 6,
    TRACKED_ARGUMENTS = 6,
    TRACKED_GUARDS = 4,
    EMPTIED_LIMIT = 4,
    TEST_SET_WORDS = 4,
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

// The static fields, and those of its first argument, that a method is sure to leave empty. LIST_EACH takes it.
struct emptied_fields {
    spot items[EMPTIED_LIMIT];
    uint32_t count;
};

// A test that found something empty or too small. If the code behind it fills that, it is not soon passed again.
struct guard {
    uint32_t parent;          // or NONE
    enum how_often how_often; // RUNS_IN_LOOP, which limits nothing, unless it is known to be filled
    uint8_t owner;
    uint8_t spot_count;
    uint8_t open_tests; // of several that lead there, those for an empty field that nothing is known to fill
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

// The tests in the user's own code that decide whether something runs, as a Bloom filter: each sets a bit in each word.
struct test_set {
    uint64_t words[TEST_SET_WORDS];
};

struct path {
    uint32_t guard;                 // the innermost, or NONE
    uint8_t limit;                  // enum how_often, but for its guards and its role
    uint8_t roles[VIEWPOINT_COUNT]; // enum role
    uint8_t may_fill;       // a bit for each of its innermost guards whose object a call is given, or can find itself
    bool ends_guarded_code; // if its callee never returns
    bool is_returned;       // by the compiled method, or through one of its arguments
    uint8_t owners[TRACKED_ARGUMENTS]; // of a call's arguments
    bool is_surpassed;     // of a base's site: it counts as rare only because the diff does the same on more ways
    bool has_sure_tests;   // or else they are only those that all the operations which it may be have in common
    bool surely_allocates; // in a known method that otherwise does so only sometimes
    uint32_t arm;          // the branch that decides whether it runs, but for its guards; or NONE
    uint32_t receiver;     // of a call: 0 for none and for the method's own first argument, or see memory_object
    spot emptied;          // a lazy field that it finds empty in each call, or 0
    struct test_set tests;
};

// `fresh_arguments` has a bit for each argument that points to something new, in which nothing is filled yet.
enum how_often path_how_often(const struct path *path, const struct guard *guards, enum viewpoint viewpoint,
                              unsigned fresh_arguments);
bool guard_tests(const struct guard *guard, spot field);
// Notes that the code behind the guard fills the spot, if it tests that.
void guard_fill(struct guard *guard, spot filled);

// deciding_tests.c

struct test_set tests_of_either(struct test_set a, struct test_set b);
struct test_set tests_of_both(struct test_set a, struct test_set b);
bool tests_include(struct test_set all, struct test_set some);
// Whether both are sure of their tests, and `now` has only some of those that `earlier` has.
bool path_has_left_test(const struct path *earlier, const struct path *now);

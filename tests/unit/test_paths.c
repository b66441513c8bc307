// How often the IL says that an allocation runs.
#include "tests/unit/imported_il.h"
#include "tests/unit/listings.h"

#define IL(text)                                  \
    {                                             \
        (const uint8_t *)(text), sizeof(text) - 1 \
    }
#define THIS "\x02"
#define ARGUMENT "\x03"
#define NULL_VALUE "\x14"
#define ZERO "\x16"
#define ONE "\x17"
#define POP "\x26"
#define RET "\x2a"
#define THROW "\x7a"
#define LENGTH "\x8e"
#define LOAD_LOCAL "\x06"
#define STORE_LOCAL "\x0a"
#define JUMP(bytes) "\x2b" bytes
#define IF_FALSE(bytes) "\x2c" bytes
#define IF_TRUE(bytes) "\x2d" bytes
#define IF_AT_LEAST(bytes) "\x2f" bytes
#define IF_AT_MOST(bytes) "\x31" bytes
#define A "\x01"
#define B "\x02"
// With their sizes in bytes.
#define NEW ONE "\x8d\x01\x00\x00\x01"                             // 6
#define LOAD(field) THIS "\x7b" field "\x00\x00\x04"               // 6
#define STORE(field, value) THIS value "\x7d" field "\x00\x00\x04" // 6 and the value
#define CALL_INLINEE THIS ARGUMENT "\x28\x02\x31\x00\x06"          // 7
#define LAZY LOAD(A) IF_TRUE("\x0c") STORE(A, NEW)                 // 20

static struct analysis analysis;

// Each has one allocation.
static const struct {
    struct span il;
    enum how_often how_often;
    struct span inlinee;
    const char *name;
} methods[] = {
    {IL(NEW RET), RUNS_EVERY_CALL},
    {IL(NEW RET), RUNS_ONCE, .name = "A:.cctor()"},
    {IL(ARGUMENT IF_TRUE("\x07") NEW POP RET), RUNS_EVERY_CALL},
    {IL(ARGUMENT IF_TRUE("\x07") NEW THROW RET), RUNS_SOMETIMES},
    // Lazy fields.
    {IL(LAZY RET), RUNS_ONCE},
    {IL(CALL_INLINEE RET), RUNS_ONCE, IL(LAZY RET)},
    {IL(LOAD(B) IF_TRUE("\x13") STORE(A, NEW) STORE(B, ONE) RET), RUNS_ONCE},
    {IL(LOAD(B) IF_TRUE("\x0c") STORE(A, NEW) RET), RUNS_EVERY_CALL},
    {IL(LAZY RET), RUNS_EVERY_CALL, .name = "A+<M>d__1:MoveNext()"},
    {IL(LAZY RET), RUNS_ONCE, .name = "A+Enumerator:MoveNext()"},
    // They are emptied again: after, before, only on request, and only for a while.
    {IL(LAZY STORE(A, NULL_VALUE) RET), RUNS_EVERY_CALL},
    {IL(STORE(A, NULL_VALUE) CALL_INLINEE RET), RUNS_EVERY_CALL, IL(LAZY RET)},
    {IL(ARGUMENT IF_FALSE("\x07") STORE(A, NULL_VALUE) LAZY RET), RUNS_ONCE},
    {IL(LAZY STORE(A, NULL_VALUE) STORE(A, ARGUMENT) RET), RUNS_ONCE},
    // A flag that asks for work, and a count of work to do.
    {IL(LOAD(B) IF_FALSE("\x13") STORE(A, NEW) STORE(B, ZERO) RET), RUNS_SOMETIMES},
    {IL(LOAD(B) ZERO IF_AT_MOST("\x13") STORE(A, NEW) STORE(B, ZERO) RET), RUNS_EVERY_CALL},
    // A search that ends only at an empty field.
    {IL(JUMP("\x00") LOAD(A) IF_TRUE("\xf8") STORE(A, NEW) RET), RUNS_EVERY_CALL},
    // Growth, and a pool of one.
    {IL(LOAD(A) LENGTH ARGUMENT IF_AT_LEAST("\x0c") STORE(A, NEW) RET), RUNS_SOMETIMES},
    {IL(LOAD(A) STORE_LOCAL LOAD_LOCAL IF_TRUE("\x07") NEW STORE_LOCAL STORE(A, NULL_VALUE) LOAD_LOCAL RET),
     RUNS_SOMETIMES},
    // In another assembly: on a side path, and past an early way out.
    {IL(CALL_INLINEE RET), RUNS_SOMETIMES, IL(LOAD(B) IF_FALSE("\x07") NEW POP STORE(A, ONE) RET)},
    {IL(CALL_INLINEE RET), RUNS_EVERY_CALL, IL(ARGUMENT IF_TRUE("\x01") RET NEW POP RET)},
};

START_TEST(an_allocation_runs_as_often_as_its_tests_allow)
{
    find_paths_in_il(&analysis, methods[_i].name != NULL ? methods[_i].name : "A:M()", methods[_i].il,
                     methods[_i].inlinee);
    ck_assert_uint_eq(analysis.sites.count, 1);
    ck_assert_int_eq(analysis.sites.items->how_often, methods[_i].how_often);
}
END_TEST

static void repeat(struct buffer *il, struct span piece, uint32_t count)
{
    while (count-- > 0)
        buffer_append(il, piece.bytes, piece.size);
}

START_TEST(what_a_large_inlinee_always_does_counts)
{
    struct buffer inlinee = {0};
    repeat(&inlinee, (struct span)IL(ARGUMENT IF_FALSE("\x07") STORE(B, ONE)), 1000);
    repeat(&inlinee, (struct span)IL(NEW POP RET), 1);
    find_paths_in_il(&analysis, "A:M()", (struct span)IL(CALL_INLINEE RET), span_of(&inlinee));
    ck_assert_int_eq(analysis.sites.items->how_often, RUNS_EVERY_CALL);
    buffer_free(&inlinee);
}
END_TEST

// A quadratic step would take minutes over these, and so meet the test's time limit.
static const struct {
    struct span start, piece;
} large_methods[] = {
    {IL(""), IL(LOAD(A) IF_FALSE("\x01") RET NEW POP)},                    // each test lies behind the last
    {IL(""), IL(ARGUMENT STORE_LOCAL LOAD_LOCAL IF_TRUE("\x00") NEW POP)}, // one source, again and again
    {IL(ARGUMENT "\x45\xa0\x86\x01\x00"), IL("\x00\x00\x00\x00")},         // a switch of 100,000 cases
    {IL(""), IL(LAZY)},
};

START_TEST(a_large_method_takes_little_time)
{
    struct buffer il = {0};
    repeat(&il, large_methods[_i].start, 1);
    repeat(&il, large_methods[_i].piece, 100000);
    repeat(&il, (struct span)IL(NEW RET), 1);
    find_paths_in_il(&analysis, "A:M()", span_of(&il), (struct span){0});
    ck_assert_int_eq(analysis.sites.items[analysis.sites.count - 1].how_often, RUNS_EVERY_CALL);
    buffer_free(&il);
}
END_TEST

START_TEST(many_ways_to_one_place_take_little_time)
{
    struct buffer il = {0};
    for (uint32_t left = 200000; left-- > 0;) {
        uint8_t branch[] = ARGUMENT "\x3a....";
        store_u32(branch + 2, left * (sizeof branch - 1));
        buffer_append(&il, branch, sizeof branch - 1);
    }
    repeat(&il, (struct span)IL(NEW RET), 1);
    find_paths_in_il(&analysis, "A:M()", span_of(&il), (struct span){0});
    ck_assert_uint_eq(analysis.paths.blocks.all.items[analysis.paths.blocks.all.count - 1].dominator, 0);
    buffer_free(&il);
}
END_TEST

// Pieces, single bytes and wild branches, cut off anywhere.
START_TEST(any_bytes_give_guards_that_lead_outwards)
{
    static const struct span pieces[] = {
        IL(LAZY),
        IL(NEW),
        IL(CALL_INLINEE),
        IL(LOAD(A)),
        IL(STORE(A, NULL_VALUE)),
        IL(RET),
        IL(THROW),
        IL("\x25"),
        IL("\x2b"),
        IL("\x2d"),
        IL("\x45\x01\x00\x00\x00"),
        IL("\xfe\x0c\xff\xff"),
        IL("\x12\x00"),
        IL(STORE_LOCAL),
        IL(LOAD_LOCAL),
        IL("\xfe\x01"),
        IL("\x73\x02\x11\x00\x06"),
    };
    uint64_t seed = 1;
    uint32_t guards = 0;
    for (int round = 0; round < 1000; round++) {
        struct buffer bodies[2] = {{0}};
        for (uint32_t left = next_random(&seed) % 40; left > 0; left--) {
            struct buffer *body = &bodies[left % 3 == 0];
            uint8_t byte = (uint8_t)next_random(&seed);
            repeat(body, byte % 8 == 0 ? (struct span){&byte, 1} : pieces[next_random(&seed) % COUNT_OF(pieces)], 1);
        }
        bodies->size -= bodies->size > 0 && round % 2 == 0;
        find_paths_in_il(&analysis, "A:M()", span_of(&bodies[0]), span_of(&bodies[1]));
        for (uint32_t i = 0; i < analysis.paths.guards.all.count; i++, guards++)
            ck_assert(analysis.paths.guards.all.items[i].parent == NONE ||
                      analysis.paths.guards.all.items[i].parent < i);
        buffer_free(&bodies[0]);
        buffer_free(&bodies[1]);
    }
    ck_assert_uint_gt(guards, 100);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("paths");
    TCase *tests = tcase_create("paths");
    tcase_set_timeout(tests, 30);
    tcase_add_loop_test(tests, an_allocation_runs_as_often_as_its_tests_allow, 0, COUNT_OF(methods));
    tcase_add_test(tests, what_a_large_inlinee_always_does_counts);
    tcase_add_loop_test(tests, a_large_method_takes_little_time, 0, COUNT_OF(large_methods));
    tcase_add_test(tests, many_ways_to_one_place_take_little_time);
    tcase_add_test(tests, any_bytes_give_guards_that_lead_outwards);
    suite_add_tcase(suite, tests);
    return suite;
}

// Tying the sites in code to IL. The tests play the JIT's part: they import the IL, and report mappings.
#include "replay/explain/analysis.h"
#include "tests/unit/listings.h"

// The low byte of a token is its handle.
#define CALL_F "\x28\x01\x00\x00\x06"
#define CALL_INLINEE "\x28\x02\x00\x00\x06"
#define BOX "\x8c\x03\x00\x00\x01"
#define LDARG "\x02"
#define POP "\x26"
#define LDELEM "\x94"
#define RET "\x2a"
#define SKIP(bytes) LDARG "\x2c" bytes
#define IL(text)                                  \
    {                                             \
        (const uint8_t *)(text), sizeof(text) - 1 \
    }
// Every instruction has one byte.
#define CALLS_F " E8 call [A:F()]\n"
#define FAILS " C3 ret\nG_M000_IG09:\n E8 call CORINFO_HELP_RNGCHKFAIL\n CC int3\n"

enum {
    F = 1,
    INLINEE,
    CLASS,
    ROOT,
    MOST_MAPPINGS = 4,
};

static struct analysis analysis;

static const struct {
    const char *il;
    enum op_kind kind;
    bool ends_statement, returns;
} opcodes[] = {
    {RET, OP_MOVE, true, true},
    {"\xfe\x1a", OP_WORK, true, false},                 // rethrow
    {"\x7a", OP_WORK, true, false},                     // throw
    {"\xfe\x1d", OP_WORK, false, false},                // refanytype
    {"\x5d", OP_WORK, false, false},                    // rem
    {"\x0f\x01", OP_MOVE, false, false},                // ldarga.s
    {"\x0a", OP_MOVE, true, false},                     // stloc.0
    {"\x54", OP_WORK, true, false},                     // stind.i4
    {"\x33\x01", OP_WORK, true, false},                 // bne.un.s
    {"\x9e", OP_ELEMENT, true, false},                  // stelem.i4
    {"\x8f\x01\x01\x01\x01", OP_ELEMENT, false, false}, // ldelema
    {"\x8c\x01\x01\x01\x01", OP_BOX, false, false},
    {"\x6f\x01\x01\x01\x06", OP_CALL, false, false},         // callvirt
    {"\x29\x01\x01\x01\x11", OP_CALL_POINTER, false, false}, // calli
};

START_TEST(an_opcode_is_classified_by_its_whole_name)
{
    static struct il_bodies bodies;
    il_bodies_clear(&bodies);
    il_bodies_add(&bodies, (const uint8_t *)opcodes[_i].il, (uint32_t)strlen(opcodes[_i].il));
    ck_assert_uint_eq(bodies.ops.count, 1);
    ck_assert_int_eq(bodies.ops.items->kind, opcodes[_i].kind);
    ck_assert_int_eq(bodies.ops.items->ends_statement, opcodes[_i].ends_statement);
    ck_assert_int_eq(bodies.ops.items->returns, opcodes[_i].returns);
}
END_TEST

// Returns how many calls of the inlinee it met.
static uint32_t import(uint64_t method, struct span il)
{
    struct observer *observer = &analysis.trace.observer;
    const uint8_t *copy = observer->il(observer, method, il.bytes, (uint32_t)il.size);
    uint32_t candidates = 0;
    for (size_t at = 0; at < il.size; at++) {
        if (copy[at] != CALL_F[0] && copy[at] != (uint8_t)BOX[0])
            continue;
        uint64_t handle = observer->token(observer, load_u32(copy + at + 1)) & UINT8_MAX;
        observer->resolved(observer, CLASS, 0);
        if (handle != CLASS) {
            observer->call(observer, &(struct observed_call){handle, .returns_void = true});
            observer->inline_decision(observer, handle, handle == F ? VERDICT_REFUSED : VERDICT_CANDIDATE, "too deep");
        }
        candidates += handle == INLINEE;
        at += sizeof(uint32_t);
    }
    return candidates;
}

static void analyse(struct span il, struct span inlinee, const char *code, const struct rich_mapping *mappings,
                    uint32_t count)
{
    static const struct context context;
    struct observer *observer = &analysis.trace.observer;
    trace_begin(&analysis.trace, true);
    struct inline_node nodes[MOST_MAPPINGS] = {{ROOT}};
    uint32_t inlines = import(ROOT, il);
    for (uint32_t i = 1; i <= inlines; i++) {
        observer->begin_inline(observer, INLINEE);
        import(INLINEE, inlinee);
        observer->inline_decision(observer, INLINEE, VERDICT_INLINED, "");
        nodes[0].first_child = 1;
        nodes[i] = (struct inline_node){INLINEE, .next_sibling = i < inlines ? i + 1 : 0};
    }
    observer->rich_mappings(observer, nodes, 1 + inlines, mappings, count);
    read_listing(&analysis.listing, code);
    statements_build(&analysis.statements, &analysis.trace, &analysis.listing);
    static const struct compilation compilation;
    analysis.compilation = &compilation;
    handles_open(&analysis.handles, layout_default(), &context);
    LIST_ADD(analysis.handles.names) = (struct known_number){F, NUMBER_METHOD, F, "A:F()"};
    LIST_ADD(analysis.handles.names) = (struct known_number){CLASS, NUMBER_CLASS, CLASS, "C"};
    analysis.facts.count = 0;
    while (analysis.facts.count < analysis.trace.sites.count)
        LIST_ADD(analysis.facts) = (struct site_facts){0};
    analysis_find_sites(&analysis);
    analysis_place_sites(&analysis);
}

// A mapping is the offset in the code, the node, and the offset in its IL. Each site is given with the node and the
// offsets that it lies within.
static const struct {
    struct span il;
    const char *code;
    uint32_t mapping_count;
    struct rich_mapping mappings[MOST_MAPPINGS];
    const char *sites;
    struct span inlinee;
} methods[] = {
    {IL(CALL_F CALL_F RET), X64 CALLS_F CALLS_F, 2, {{0, 0, 0}, {1, 0, 5}}, "A:F() 0:0-0, A:F() 0:5-5"},
    {IL(CALL_F CALL_F RET), ARM64 " 94 bl A:F()\n 94 bl A:F()\n", 1, {{0, 0, 0}}, "A:F() 0:0-0, A:F() 0:5-5"},
    // The JIT moved the first call out of line.
    {IL(SKIP("\x05") CALL_F CALL_F RET),
     X64 " 75 jne G_M000_IG03\nG_M000_IG02:\n" CALLS_F " C3 ret\nG_M000_IG03:\n" CALLS_F " EB jmp G_M000_IG02\n",
     3,
     {{0, 0, 0}, {1, 0, 8}, {3, 0, 3}},
     "A:F() 0:8-8, A:F() 0:3-3"},
    // It left one of two, and nothing says which.
    {IL(CALL_F CALL_F RET), X64 CALLS_F, 0, {{0}}, "A:F() 0:0-5"},
    // It dropped the first, and copied the second.
    {IL(CALL_F CALL_F RET),
     X64 CALLS_F " C3 ret\nG_M000_IG02:\n" CALLS_F,
     3,
     {{0, 0, 0}, {0, 0, 5}, {2, 0, 5}},
     "A:F() 0:5-5, A:F() 0:5-5"},
    // It made the call itself.
    {IL(RET), X64 CALLS_F, 1, {{0, 0, 0}}, "A:F() 0:-1--1"},
    {IL(CALL_INLINEE CALL_F CALL_INLINEE RET),
     X64 CALLS_F CALLS_F CALLS_F,
     3,
     {{0, 1, 2}, {1, 0, 5}, {2, 2, 2}},
     "A:F() 1:2-2, A:F() 0:5-5, A:F() 2:2-2",
     IL(LDARG POP CALL_F RET)},
    // Of two copies of an inlinee, either may be the one.
    {IL(CALL_INLINEE CALL_INLINEE RET), X64 CALLS_F, 0, {{0}}, "A:F() 0:0-5", IL(CALL_F RET)},
    {IL(LDARG BOX POP LDARG BOX RET),
     X64 " BF mov rdi, 3\n E8 call CORINFO_HELP_NEWSFAST\n",
     2,
     {{0, 0, 0}, {0, 0, 7}},
     "box C 0:8-8"},
    {IL(LDARG BOX RET), ARM64 " D2 movz x0, #3\n 94 bl CORINFO_HELP_NEWSFAST\n", 1, {{0, 0, 0}}, "box C 0:1-1"},
    // The first of two accesses lost its check.
    {IL(LDARG LDARG LDELEM POP LDARG LDARG LDELEM RET),
     X64 " 8B mov eax, ecx\n 73 jae G_M000_IG09\n" FAILS,
     2,
     {{0, 0, 0}, {1, 0, 4}},
     "check 0:6-6"},
};

START_TEST(a_site_lies_where_the_evidence_puts_it)
{
    analyse(methods[_i].il, methods[_i].inlinee, methods[_i].code, methods[_i].mappings, methods[_i].mapping_count);
    struct buffer text = {0};
    LIST_EACH (site, analysis.sites) {
        const char *kind = site->kind == SITE_RANGE_CHECK ? "check" : site->form == ALLOCATES_BOX ? "box " : "";
        buffer_printf(&text, "%s%s%s %u:%d-%d", text.size > 0 ? ", " : "", kind, site->name, site->place.within.frame,
                      (int)site->place.within.first, (int)site->place.within.last);
    }
    ck_assert_str_eq(buffer_text(&text), methods[_i].sites);
    buffer_free(&text);
}
END_TEST

// The matching skips the mappings outside a step's reach, so none of those may be allowed.
START_TEST(no_mapping_beyond_the_reach_is_allowed)
{
    static const struct span pieces[] = {
        IL(CALL_F), IL(LDARG), IL(POP), IL(LDELEM), IL(RET), IL(BOX), IL("\x0a"), IL("\x06"), IL(SKIP("\x05") CALL_F)};
    uint64_t seed = 1;
    uint32_t beyond = 0;
    for (int round = 0; round < 2000; round++) {
        struct buffer bodies[2] = {{0}};
        for (int i = 0; i < 24; i++) {
            struct span piece =
                i == 6 || i == 14 ? (struct span)IL(CALL_INLINEE) : pieces[next_random(&seed) % COUNT_OF(pieces)];
            buffer_append(&bodies[i >= 18], piece.bytes, piece.size);
        }
        struct rich_mapping mappings[12];
        for (uint32_t i = 0; i < COUNT_OF(mappings); i++) {
            uint32_t node = next_random(&seed) % 3;
            mappings[i] = (struct rich_mapping){0, node, next_random(&seed) % (uint32_t)bodies[node > 0].size};
        }
        analyse(span_of(&bodies[0]), span_of(&bodies[1]), X64 CALLS_F, mappings, COUNT_OF(mappings));
        for (uint32_t step = 0; step < analysis.statements.steps.count; step++) {
            struct step_range reach = statements_reach(&analysis.statements, step);
            LIST_EACH (mapped, analysis.statements.mapping_steps) {
                bool is_beyond = *mapped != NONE && (*mapped < reach.first || *mapped >= reach.end);
                if (is_beyond && statements_allow(&analysis.statements, step, *mapped))
                    ck_abort_msg("round %d: step %u can follow %u", round, step, *mapped);
                beyond += is_beyond;
            }
        }
        buffer_free(&bodies[0]);
        buffer_free(&bodies[1]);
    }
    ck_assert_uint_gt(beyond, 100000);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("site_matching");
    TCase *tests = tcase_create("site_matching");
    tcase_add_loop_test(tests, an_opcode_is_classified_by_its_whole_name, 0, COUNT_OF(opcodes));
    tcase_add_loop_test(tests, a_site_lies_where_the_evidence_puts_it, 0, COUNT_OF(methods));
    tcase_add_test(tests, no_mapping_beyond_the_reach_is_allowed);
    suite_add_tcase(suite, tests);
    return suite;
}

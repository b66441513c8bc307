// What the recorder does when a compile ends, with a runtime and a JIT that misbehave on cue.
#include <setjmp.h>

#include "interface/wire.h"
#include "record/guest/log/recorder.h"
#include "tests/slots/zero_answers.h"
#include "tests/unit/suite.h"

enum {
    FIRST_FIELD = 0x10000,
    FIELD_COUNT = 3,
};

static jmp_buf *trap;
static bool is_compiling;
static bool asserts;
static field_handle throwing_field;
static unsigned layouts_asked[2]; // after and during the compile
static int contexts_awaited;
static uint8_t written[1 << 16];
static size_t written_size;

static bool run_trapped(struct jit_info *self, trapped_function function, void *argument)
{
    (void)self;
    jmp_buf here;
    jmp_buf *outer = trap;
    trap = &here;
    if (setjmp(here) != 0) {
        trap = outer;
        return false;
    }
    function(argument);
    trap = outer;
    return true;
}

static class_handle answer_field_class(struct jit_info *self, field_handle field)
{
    (void)self;
    if (field == throwing_field)
        longjmp(*trap, 1);
    return field + 0x1000;
}

static uint32_t answer_layout(struct jit_info *self, class_handle cls, struct type_layout_node *nodes, size_t *count)
{
    (void)self, (void)cls, (void)nodes;
    layouts_asked[is_compiling]++;
    *count = 0;
    return TYPE_LAYOUT_PARTIAL;
}

static uint32_t compile_method(struct jit_compiler *self, struct jit_info *info, struct method_info *method,
                               uint32_t flags, uint8_t **entry, uint32_t *size)
{
    (void)self, (void)method, (void)flags;
    is_compiling = true;
    struct field_info field;
    for (unsigned i = 0; i < FIELD_COUNT; i++)
        info->vt->get_field_info(info, &(struct resolved_token){.field = FIRST_FIELD + 8 * i}, 0, 0, &field);
    info->vt->get_type_layout(info, 0x20000, &(struct type_layout_node){0}, &(size_t){1});
    if (asserts)
        info->vt->do_assert(info, "file", 1, "false");
    is_compiling = false;
    *entry = NULL;
    *size = 0;
    return 0;
}

static void leave_alone(struct compile_facts *facts)
{
    (void)facts;
}

// As the shim counts what an exit has to wait for.
static void await_context(struct compile_facts *facts)
{
    contexts_awaited += facts->wanted;
}

static void keep_context(const struct compile_facts *facts, struct span context)
{
    contexts_awaited -= facts->ending != ENDING_CRASHED;
    memcpy(written, context.bytes, written_size = context.size);
}

static uint32_t recorded_count(unsigned packet)
{
    struct jit_info_vtable slots = zero_answers();
    slots.run_with_error_trap = run_trapped;
    slots.get_field_class = answer_field_class;
    slots.get_type_layout = answer_layout;
    struct jit_compiler jit = {&(struct jit_compiler_vtable){.compile_method = compile_method}};
    struct recorder_setup setup = {
        .layout = &port_layout, .jit = &jit, .plan = leave_alone, .ended = await_context, .write = keep_context};
    struct method_info method = {.method = 0x30000, .il = (const uint8_t *)"*", .il_size = 1};
    recorder_compile(&setup, &(struct jit_info){&slots}, &method, 0, &(uint8_t *){NULL}, &(uint32_t){0});

    struct context context;
    struct error error;
    struct map map;
    ck_assert(context_open(&context, written, written_size, CHECK_EVERYTHING, &error));
    ck_assert(layout_open_map(&port_layout, &context, packet, &map));
    return map.count;
}

START_TEST(a_question_that_throws_costs_only_its_own_answer)
{
    throwing_field = FIRST_FIELD + 8 * (unsigned)_i;
    ck_assert_uint_eq(recorded_count(PACKET_GET_FIELD_CLASS), FIELD_COUNT - 1);
}
END_TEST

START_TEST(the_longest_layout_is_asked_for_only_after_the_compile)
{
    ck_assert_uint_eq(recorded_count(PACKET_GET_TYPE_LAYOUT), 1);
    ck_assert_uint_eq(layouts_asked[true], 1);
    ck_assert_uint_eq(layouts_asked[false], 1);
}
END_TEST

START_TEST(a_compile_that_goes_on_after_an_assert_leaves_nothing_to_wait_for)
{
    asserts = true;
    ck_assert_uint_eq(recorded_count(PACKET_GET_FIELD_INFO), FIELD_COUNT);
    ck_assert_int_eq(contexts_awaited, 0);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("after a compile");
    tcase_add_loop_test(tests, a_question_that_throws_costs_only_its_own_answer, 0, FIELD_COUNT);
    tcase_add_test(tests, the_longest_layout_is_asked_for_only_after_the_compile);
    tcase_add_test(tests, a_compile_that_goes_on_after_an_assert_leaves_nothing_to_wait_for);
    Suite *suite = suite_create("after a compile");
    suite_add_tcase(suite, tests);
    return suite;
}

// The recorder's own questions, put to a runtime that fails on the arguments that the real one forbids. On Linux the
// real one mostly survives them, by luck.
#include "interface/wire.h"
#include "record/guest/log/recorder.h"
#include "shared/interface/both_ports.h"
#include "tests/slots/zero_answers.h"
#include "tests/unit/suite.h"

enum {
    OWNER = 0x10000,
    BY_REF = 0x10100,
    VARIABLE = 0x10200,
    OPEN_LIST = 0x10300,         // over VARIABLE
    ARRAY_OF_VARIABLE = 0x10400, // as in a signature of OPEN_LIST
    FIELD = 0x20000,
    FIELD_NAME_LENGTH = 5000,
};

static const struct {
    class_handle class;
    const char *name;
} types[] = {{BY_REF, "byref"}, {VARIABLE, "?"}, {OPEN_LIST, "List`1[?]"}, {ARRAY_OF_VARIABLE, "?[]"}};

static struct resolved_token token;
static struct context context;

static bool run_trapped(struct jit_info *self, trapped_function function, void *argument)
{
    (void)self;
    function(argument);
    return true;
}

static class_handle answer_owner(struct jit_info *self, uint64_t member)
{
    (void)self, (void)member;
    return OWNER;
}

static uint32_t answer_kind(struct jit_info *self, class_handle class)
{
    (void)self;
    // A version that has no number for a variable calls it undefined.
    uint32_t variable = (uint32_t)layout_constant(&port_layout, "jit_type", "VARIABLE");
    return class == BY_REF ? JIT_TYPE_BY_REF : class == VARIABLE ? variable : JIT_TYPE_CLASS;
}

static uint32_t answer_rank(struct jit_info *self, class_handle class)
{
    (void)self;
    ck_assert_uint_ne(class, 0);
    return class == ARRAY_OF_VARIABLE;
}

static uint32_t answer_element(struct jit_info *self, class_handle class, class_handle *element)
{
    ck_assert_uint_eq(class, ARRAY_OF_VARIABLE);
    return answer_kind(self, *element = VARIABLE);
}

static class_handle answer_argument(struct jit_info *self, class_handle class, uint32_t index)
{
    (void)self;
    return class == OPEN_LIST && index == 0 ? VARIABLE : 0;
}

static uint32_t answer_attributes(struct jit_info *self, class_handle class)
{
    (void)self;
    ck_assert_msg(class != BY_REF, "getClassAttribs of a by-ref");
    return 0;
}

static size_t print_class(struct jit_info *self, class_handle class, char *buffer, size_t capacity, size_t *required)
{
    (void)self;
    ck_assert_msg(class == OWNER || class == OPEN_LIST, "printClassName of %#x, which has no method table", (int)class);
    const char *name = class == OWNER ? "Owner" : "List`1";
    return print_query_copy((struct span){(const uint8_t *)name, strlen(name)}, buffer, capacity, required);
}

static size_t print_field(struct jit_info *self, field_handle field, char *buffer, size_t capacity, size_t *required)
{
    (void)self, (void)field;
    static uint8_t name[FIELD_NAME_LENGTH];
    ck_assert_msg(capacity == 0 || capacity > sizeof name, "printFieldName overruns %zu bytes", capacity);
    return print_query_copy((struct span){memset(name, 'f', sizeof name), sizeof name}, buffer, capacity, required);
}

static size_t print_method(struct jit_info *self, method_handle method, char *buffer, size_t capacity, size_t *required)
{
    (void)self, (void)method;
    return print_query_copy((struct span){(const uint8_t *)"M", 1}, buffer, capacity, required);
}

static void resolve(struct jit_info *self, struct resolved_token *resolved)
{
    (void)self;
    *resolved = token;
}

static uint32_t compile_method(struct jit_compiler *self, struct jit_info *info, struct method_info *method,
                               uint32_t flags, uint8_t **entry, uint32_t *size)
{
    (void)self, (void)method, (void)flags, (void)entry, (void)size;
    info->vt->resolve_token(info, &(struct resolved_token){0});
    if (token.field != 0)
        info->vt->get_static_field_content(info, token.field, &(uint8_t){0}, 1, 0, true);
    return 0;
}

static void leave_alone(struct compile_facts *facts)
{
    (void)facts;
}

static void keep_context(const struct compile_facts *facts, struct span written)
{
    (void)facts;
    static uint8_t bytes[1 << 16];
    struct error error;
    ck_assert(context_open(&context, memcpy(bytes, written.bytes, written.size), written.size, CHECK_INPUTS, &error));
}

static void record(struct sig_info signature)
{
    struct jit_info_vtable slots = zero_answers();
    slots.run_with_error_trap = run_trapped;
    slots.get_method_class = slots.get_field_class = answer_owner;
    slots.as_cor_info_type = answer_kind;
    slots.get_array_rank = answer_rank;
    slots.get_child_type = answer_element;
    slots.get_type_instantiation_argument = answer_argument;
    slots.get_class_attribs = answer_attributes;
    slots.print_class_name = print_class;
    slots.print_field_name = print_field;
    slots.print_method_name = print_method;
    slots.resolve_token = resolve;
    struct jit_compiler jit = {&(struct jit_compiler_vtable){.compile_method = compile_method}};
    struct recorder_setup setup = {
        .layout = &port_layout, .jit = &jit, .plan = leave_alone, .ended = leave_alone, .write = keep_context};
    struct method_info method = {.method = 0x30000, .il = (const uint8_t *)"*", .il_size = 1, .arguments = signature};
    recorder_compile(&setup, &(struct jit_info){&slots}, &method, 0, &(uint8_t *){NULL}, &(uint32_t){0});
}

START_TEST(a_token_for_a_type_without_a_method_table_is_named)
{
    token = (struct resolved_token){.cls = types[_i].class};
    record((struct sig_info){.result_type = JIT_TYPE_VOID});
    ck_assert_str_eq(notes_text(&context.notes, NOTE_CLASS_NAMES) + sizeof(class_handle), types[_i].name);
}
END_TEST

START_TEST(a_method_may_return_a_by_ref)
{
    token = (struct resolved_token){0};
    record((struct sig_info){.result_type = JIT_TYPE_BY_REF, .result_class = BY_REF});
    ck_assert_str_eq(notes_text(&context.notes, NOTE_METHOD_NAME), "Owner:M():byref");
}
END_TEST

START_TEST(a_long_name_of_a_field_is_recorded_whole)
{
    token = (struct resolved_token){.cls = OWNER, .field = FIELD};
    record((struct sig_info){.result_type = JIT_TYPE_VOID});
    struct map names;
    ck_assert(layout_open_map(&port_layout, &context, PACKET_PRINT_FIELD_NAME, &names));
    const struct print_field_name_value *name = map_find(&names, &token.field);
    ck_assert_uint_eq(map_blob(&names, name->text).size, FIELD_NAME_LENGTH);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("preconditions");
    tcase_add_loop_test(tests, a_token_for_a_type_without_a_method_table_is_named, 0, COUNT_OF(types));
    tcase_add_test(tests, a_method_may_return_a_by_ref);
    tcase_add_test(tests, a_long_name_of_a_field_is_recorded_whole);
    Suite *suite = suite_create("preconditions");
    suite_add_tcase(suite, tests);
    return suite;
}

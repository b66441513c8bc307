#include "record/guest/shim/driver.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "record/control/control.h"
#include "record/control/driver_lines.h"
#include "record/guest/log/capture.h"
#include "record/guest/shim/framework.h"
#include "record/guest/shim/shim.h"

// F<T> may call F<Wrapper<T>>, and so on without end.
enum {
    CALLEE_NAME_LIMIT = 2000,
    INSTANTIATION_LIMIT = 1000, // of one method, that one of the driver's methods adds
};

enum method_state {
    METHOD_UNSEEN,
    METHOD_QUEUED,
    METHOD_RECORDED,
    METHOD_RECORDED_APART,
};

// Image.cs puts one of these in the reserved word of the metadata, in each copy that it disarms.
enum copy_mark {
    MARK_OFFSET = 8,
    MARK_NONE = 0,
    MARK_OPTIMIZED = 1,
    MARK_DEBUG_BUILD = 2,
};

static struct recorder_setup *setup;
static const struct filter *inputs;
static method_handle lender;
static void (*borrower)(void);
static struct jit_info *lent;
static const char *unfollowed; // NULL unless calls are followed
static bool is_passed_over;    // the method to be compiled apart, as it is not wanted
static struct number_table states;
static struct number_table instantiations; // counted by the names of class and method
static struct number_table initialized;    // the classes whose static constructors the driver has run
static struct region callees;              // method_handle

// Without /proc no metadata is found, and the filter alone keeps the driver's code out.
static uint32_t mark_of(const char *assembly)
{
    const struct module *module = assembly[0] != '\0' ? module_of_assembly(assembly) : NULL;
    return module != NULL ? load_u32(module->metadata.root + MARK_OFFSET) : MARK_OPTIMIZED;
}

static bool is_debug_build(const char *assembly)
{
    return mark_of(assembly) == MARK_DEBUG_BUILD;
}

static bool is_framework(const char *assembly)
{
    return mark_of(assembly) == MARK_NONE;
}

static bool is_input(const char *assembly)
{
    return filter_takes_assembly(inputs, assembly);
}

// Returns how far it had come before.
static enum method_state advance(method_handle method, enum method_state state)
{
    struct number_slot *slot = number_table_search(&states, method);
    enum method_state before = slot->number;
    if (before != METHOD_UNSEEN && before < state)
        slot->number = state;
    else if (before == METHOD_UNSEEN && !number_table_fill(&states, slot, method, state))
        setup->write(NULL, (struct span){0});
    return before;
}

// After a failure the runtime asks again, and that compile counts too.
static bool is_first_recording(const struct compile_facts *facts)
{
    return facts->is_apart ? advance(facts->method, METHOD_RECORDED_APART) < METHOD_RECORDED
                           : advance(facts->method, METHOD_RECORDED) < METHOD_RECORDED_APART;
}

static void queue_callee(method_handle method)
{
    if (advance(method, METHOD_QUEUED) == METHOD_UNSEEN)
        region_append(&callees, &method, sizeof method);
    if (callees.failed)
        setup->write(NULL, (struct span){0});
}

void driver_start(struct recorder_setup *started, const struct filter *filter)
{
    inputs = filter;
    setup = started;
    unfollowed = process_variable(VARIABLE_FOLLOW_BUT);
    if (unfollowed != NULL && number_table_reset(&states, 0))
        started->note_call = queue_callee;
    started->is_framework = is_framework;
    started->is_only_explained = framework_start(process_variable(VARIABLE_FRAMEWORK));
}

void driver_offer_compile(struct jit_info *runtime, const struct method_info *method)
{
    // Every version's begins with the handle.
    if (lender == 0 || lent != NULL || load_u64((const uint8_t *)method) != lender)
        return;
    lent = runtime;
    borrower();
    lender = 0;
}

bool driver_may_record(const struct compile_facts *facts)
{
    return facts->is_apart || (setup->shows_initialized == NULL && mark_of(facts->assembly) != MARK_NONE);
}

static bool is_within_limits(const struct method_name *name)
{
    const struct name_parts *parts = &name->parts;
    uint64_t key = hash_64(name->text, parts->class_end) ^
                   hash_64(name->text + parts->class_arguments_end, parts->method_end - parts->class_arguments_end);
    struct number_slot *slot = number_table_search(&instantiations, key);
    if (slot->number == 0)
        return number_table_fill(&instantiations, slot, key, 1);
    return parts->length <= CALLEE_NAME_LIMIT && slot->number++ < INSTANTIATION_LIMIT;
}

// The launcher must know the callee on which the JIT crashes or hangs.
static bool begin_callee(const char *name)
{
    char key[CALLEE_KEY_LENGTH + 1];
    snprintf(key, sizeof key, "%016" PRIx64, hash_64(name, strlen(name)));
    return strstr(unfollowed, key) == NULL &&
           process_tell(DRIVER_DESCRIPTOR, "%c%s%.*s\n", LINE_CALLEE_BEGAN, key, (int)strcspn(name, "\n"), name);
}

void driver_plan(struct compile_facts *facts, bool is_chosen)
{
    // The driver comes to those by itself.
    bool is_left = is_chosen && facts->is_definition;
    facts->wanted = facts->wanted && (facts->is_callee ? !is_left : is_chosen);
    if (setup->note_call != NULL) {
        facts->following = is_chosen ? FOLLOWING_CHOSEN : FOLLOWING_CALLEE;
        facts->wanted = facts->wanted && is_first_recording(facts);
    }
    facts->wanted = facts->wanted && !framework_knows(facts->framework_key);
    facts->wanted =
        facts->wanted && (!facts->is_callee || (is_within_limits(&facts->name) && begin_callee(facts->name.text)));
    facts->refused = facts->is_apart && !facts->wanted;
    is_passed_over |= facts->refused;
}

void driver_note_written(const struct compile_facts *facts)
{
    char identity[IDENTITY_TEXT_SIZE];
    identity_format(&facts->identity, identity);
    process_tell(DRIVER_DESCRIPTOR, "%c%s\n", LINE_CALLEE_RECORDED, identity);
}

static bool compile_apart(struct apart_request request)
{
    request.runtime = lent;
    request.lender = lender;
    request.is_debug_build = is_debug_build;
    request.is_input = is_input;
    request.is_framework = setup->is_only_explained ? is_framework : NULL;
    is_passed_over = false;
    struct error error;
    enum apart_outcome outcome = setup->layout->record->compile_apart(setup, &request, &error);
    if (outcome == APART_IMPOSSIBLE)
        process_tell(DRIVER_DESCRIPTOR, "%c%s\n", LINE_ERROR, error.text);
    return outcome == APART_COMPILED || is_passed_over;
}

// Shim.cs in the driver explains these.
EXPORTED void jitrr_driver_borrow(method_handle method, void (*work)(void));
EXPORTED int32_t jitrr_driver_compile_apart(method_handle method, int32_t is_native_entry);
EXPORTED void jitrr_driver_follow_calls(void);
EXPORTED void jitrr_driver_let_code_run(void);
EXPORTED void jitrr_driver_note_initialized(class_handle cls);

static bool was_initialized(class_handle cls)
{
    return !initialized.memory.failed && number_table_search(&initialized, cls)->number != 0;
}

void jitrr_driver_let_code_run(void)
{
    number_table_reset(&initialized, 0);
    setup->shows_initialized = was_initialized;
}

void jitrr_driver_note_initialized(class_handle cls)
{
    if (initialized.memory.failed || !number_table_fill(&initialized, number_table_search(&initialized, cls), cls, 1))
        setup->write(NULL, (struct span){0});
}

void jitrr_driver_borrow(method_handle method, void (*work)(void))
{
    lender = method;
    borrower = work;
}

int32_t jitrr_driver_compile_apart(method_handle method, int32_t is_native_entry)
{
    return compile_apart((struct apart_request){.method = method, .is_native_entry = is_native_entry != 0});
}

void jitrr_driver_follow_calls(void)
{
    if (callees.size > 0 && !number_table_reset(&instantiations, 0)) {
        setup->write(NULL, (struct span){0});
        return;
    }
    for (size_t at = 0; at < callees.size; at += sizeof(method_handle)) {
        compile_apart((struct apart_request){.method = load_u64(callees.bytes + at), .is_callee = true});
        process_tell(DRIVER_DESCRIPTOR, "%c\n", LINE_CALLEE_ENDED);
    }
    region_empty(&callees);
}

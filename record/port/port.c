// The start of a compile, and the port as the recorder sees it.
#include "record/port/port.h"
#include "record/port/apart.h"

#include "shared/metadata/opcodes.h"

// Far below the sizes at which the JIT gives up optimising.
enum {
    MODEST_IL_SIZE = 1500,
    MODEST_VARIABLE_COUNT = 500,
};

// Only for these does the JIT optimise or instrument Tier0 code of its own accord.
static bool has_loop_or_tail_call(struct span il)
{
    struct instruction instruction;
    for (size_t at = 0; at < il.size; at = instruction.end) {
        if (!il_decode(il, at, &instruction) || instruction.operand == OPERAND_SWITCH ||
            (instruction.operand == OPERAND_SHORT_BRANCH && (int8_t)*instruction.operand_bytes < 0) ||
            (instruction.operand == OPERAND_BRANCH && (int32_t)load_u32(instruction.operand_bytes) < 0) ||
            (instruction.name[0] == 't' && strcmp(instruction.name, "tail.") == 0))
            return true;
    }
    return false;
}

static uint32_t possible_tiers(const struct method_info *method, uint64_t flags)
{
    uint32_t tiers = 1U << tier_of_compile(flags, (struct tier_events){0});
    if (method->il_size > MODEST_IL_SIZE ||
        method->arguments.argument_count + method->locals.argument_count > MODEST_VARIABLE_COUNT)
        tiers |= 1U << tier_of_compile(flags, (struct tier_events){.switched_to_min_opts = true});
    if ((flags & (JIT_FLAG_TIER0 | JIT_FLAG_OSR)) &&
        has_loop_or_tail_call((struct span){method->il, method->il_size})) {
        tiers |= 1U << tier_of_compile(flags, (struct tier_events){.instrumented = true});
        tiers |= (flags & JIT_FLAG_TIER0)
                     ? 1U << tier_of_compile(flags, (struct tier_events){.switched_to_optimized = true})
                     : 0;
    }
    return tiers;
}

static void learn_facts(struct capture *capture)
{
    struct jit_info *runtime = capture->runtime;
    const struct method_info *method = capture->method;
    struct compile_facts *facts = &capture->facts;
    const struct apart_request *apart = apart_request_of(runtime);
    capture->answers = apart != NULL                 ? apart_slots(runtime)
                       : capture->setup->is_pristine ? pristine_slots(runtime)
                                                     : runtime->vt;
    facts->method = method->method;
    facts->is_definition = method->arguments.class_inst_count + method->arguments.method_inst_count == 0 &&
                           !(method->arguments.call_conv & CALL_CONVENTION_ASYNC);
    facts->is_apart = apart != NULL;
    facts->is_callee = apart != NULL && apart->is_callee;
    // The name will complete it, which is the same for an async method and its thunk.
    if (facts->is_callee && apart->is_framework != NULL && callee_is_framework(runtime, method, apart->is_framework))
        facts->framework_key = 1 + (uint64_t)method->arguments.call_conv;
    facts->assembly = names_assembly(capture, method->method);
    struct jit_flags flags = {0};
    capture->answers->get_jit_flags(runtime, &flags, sizeof flags);
    capture->jit_flags = flags.flags;
    facts->is_stub = (flags.flags & JIT_FLAG_IL_STUB) != 0;
    facts->possible_tiers = capture->setup->is_selective ? possible_tiers(method, flags.flags) : UINT32_MAX;
}

static uint64_t minimally_optimized(uint64_t jit_flags)
{
    // TIER0 goes too: with it and MIN_OPT, a method with stackalloc in a loop overflows its stack.
    uint64_t cleared = JIT_FLAG_SPEED_OPT | JIT_FLAG_SIZE_OPT | JIT_FLAG_BBINSTR | JIT_FLAG_BBINSTR_IF_LOOPS |
                       JIT_FLAG_BBOPT | JIT_FLAG_TIER0 | JIT_FLAG_TIER1;
    return (jit_flags & ~cleared) | JIT_FLAG_MIN_OPT;
}

// ilc puts such a jump in place of code that it takes for dead. Instantiations share their IL, so a copy is changed.
static void break_self_jumps(struct capture *capture)
{
    static const uint8_t self_jump[] = {0x2b, 0xfe}, throw_null[] = {0x14, 0x7a};
    struct method_info *method = (struct method_info *)capture->method;
    struct span il = {method->il, method->il_size};
    region_empty(&capture->changed_il);
    uint8_t *copy = region_extend(&capture->changed_il, il.size);
    if (copy == NULL)
        return;
    method->il = memcpy(copy, il.bytes, il.size);
    struct instruction instruction;
    for (size_t at = 0; at < il.size && il_decode(il, at, &instruction); at = instruction.end) {
        if (instruction.end - at == sizeof self_jump && memcmp(copy + at, self_jump, sizeof self_jump) == 0)
            memcpy(copy + at, throw_null, sizeof throw_null);
    }
}

static void log_request(struct capture *capture, uint32_t flags)
{
    const struct method_info *method = capture->method;
    if (capture->facts.hides_alternate)
        capture->jit_flags &= ~JIT_FLAG_ALT_JIT;
    if (capture->facts.minimally_optimized)
        capture->jit_flags = minimally_optimized(capture->jit_flags);
    if (capture->facts.breaks_self_jumps)
        break_self_jumps(capture);
    if (!capture->log.active)
        return;
    capture->il_hash = hash_64(method->il, method->il_size);
    capture->log.active =
        references_begin(&capture->references, method->method, &capture->own,
                         method->arguments.call_conv & CALL_CONVENTION_ASYNC, capture->setup->origin.is_lean);
    struct compile_method_value value = {.flags = flags, .os = capture->setup->target_os};
    encode_method_info(capture, PACKET_COMPILE_METHOD, &value.info, method);
    call_log_add(&capture->log, PACKET_COMPILE_METHOD, ENTRY_FIRST_ANSWER, RECORD(&(struct compile_method_key){0}),
                 RECORD(&value));
}

// The runtime usually ends the process from inside this call, where a signal would not count as the JIT's.
int32_t record_do_assert(struct jit_info *self, const char *file, int32_t line, const char *expression)
{
    capture_save_crash(capture_of(self));
    return record_do_assert_plainly(self, file, line, expression);
}

const struct record_port record_port PER_VERSION(record_port) = {
    &record_slots, learn_facts,     names_short_name,    names_describe_compiled,
    log_request,   tier_of_compile, capture_add_outputs, capture_ask_extra_questions,
    apart_compile,
};

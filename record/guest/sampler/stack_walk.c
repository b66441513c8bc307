// Counts a sample for the calls that led to it.
//
// It reads only the thread's stack between its pointer and its end, the instructions at the top of it, and the
// sampler's own tables. A frame without a rule ends the walk, since a guess could take up an old return address.
#include <stdatomic.h>
#include <stdlib.h>

#include "record/guest/sampler/parts.h"

enum {
    DEEPEST = 256,
    REMEMBERED_BITS = 13,
};

struct frame {
    uintptr_t address; // of the next instruction
    uintptr_t stack_pointer;
    uintptr_t frame_pointer;
    uintptr_t link;
    uintptr_t stack_end;
    bool is_top;
    bool is_in_call; // then the address is that after it, and may be outside the function
    bool is_inexact; // the stack pointer may be higher
};

// The recorded frames so far, from the top.
struct trail {
    const struct body *bodies[DEEPEST];
    unsigned count;
    uint64_t seen[4]; // a bit for each method, which many share
    uint64_t samples;
};

// A rule that a thread can store at once.
union small_rule {
    struct {
        uint32_t check; // of the address
        int16_t height; // negated when it is from the frame pointer
        int8_t return_word;
        int8_t frame_pointer_word;
    };
    uint64_t bits;
};

static struct frame_rule widened(union small_rule small)
{
    return (struct frame_rule){abs(small.height), INT64_C(8) * small.return_word, INT64_C(8) * small.frame_pointer_word,
                               .is_from_frame_pointer = small.height < 0};
}

// NOLINTBEGIN(performance-no-int-to-ptr): registers hold addresses.
static bool read_stack(const struct frame *frame, uintptr_t at, uintptr_t *value)
{
    if (at < frame->stack_pointer || at > frame->stack_end - sizeof *value)
        return false;
    *value = load_u64((const void *)at);
    return true;
}

static const uint8_t *readable_code(const struct frame *frame)
{
    return frame->is_top ? (const uint8_t *)frame->address : NULL;
}
// NOLINTEND(performance-no-int-to-ptr)

static bool go_to_caller(struct frame *frame, struct frame_rule rule)
{
    if (frame->is_inexact && !rule.is_from_frame_pointer) {
        if (rule.frame_pointer_at == 0)
            return false;
        rule = RULE_OF_FRAME_RECORD;
    }
    uintptr_t above =
        (rule.is_from_frame_pointer ? frame->frame_pointer : frame->stack_pointer) + (uintptr_t)rule.height;
    uintptr_t address = frame->link;
    if (above < frame->stack_pointer ||
        !(rule.return_at == 0 ? frame->is_top : read_stack(frame, above + (uintptr_t)rule.return_at, &address)))
        return false;
    // An epilog may have popped it already.
    if (rule.frame_pointer_at != 0)
        read_stack(frame, above + (uintptr_t)rule.frame_pointer_at, &frame->frame_pointer);
    frame->address = plain_address(address);
    frame->stack_pointer = above;
    frame->is_top = false;
    // For a null reference, the runtime makes a frame that returns to the fault, from below the red zone.
    frame->is_in_call = IS_ARM64 || rule.return_at == RULE_OF_LEAF.return_at;
    frame->is_inexact = rule.is_inexact;
    return true;
}

static bool rule_of_body(const struct body *body, const struct frame *frame, struct frame_rule *rule, bool *is_handler)
{
    uint32_t offset = (uint32_t)(frame->address - body->address);
    if (IS_ARM64) {
        *rule = rule_of_arm64_method((struct code_position){offset, body->size, readable_code(frame)});
        return true;
    }
    struct span rest = {body->functions, body->functions_size}, info;
    for (struct compiled_function it; compiled_function_next(&rest, &it, &info);) {
        if (offset - frame->is_in_call - it.start < it.end - it.start) {
            *is_handler = it.start > 0;
            return rule_of_x64_method(
                info, (struct code_position){offset - it.start, it.end - it.start, readable_code(frame)}, rule);
        }
    }
    return false;
}

// The runtime's stubs call nothing, and on x64 some push a word. A call leaves the stack at 8 modulo 16.
static struct frame_rule rule_of_stub(const struct code_ranges *ranges, const struct frame *frame)
{
    struct frame_rule rule = RULE_OF_LEAF;
    uintptr_t word;
    if (!IS_ARM64 && frame->stack_pointer % 16 == 0 && read_stack(frame, frame->stack_pointer, &word) &&
        code_body_at(word) == NULL && code_range_at(ranges, word) == NULL)
        rule.height += 8;
    return rule;
}

static bool rule_from_tables(const struct code_range *range, const struct frame *frame, struct frame_rule *rule)
{
    uint64_t address = frame->address - range->start + range->file_offset + range->tables->shift;
    return range->tables->is_assembly ? rule_of_x64_precompiled(range->tables, address, readable_code(frame), rule)
                                      : rule_of_native_code(range->tables, address - frame->is_in_call, rule);
}

// A search of the tables touches dozens of cold cache lines, and the same calls come again and again.
static bool rule_of_call(const struct code_range *range, const struct frame *frame, struct frame_rule *rule)
{
    static _Atomic uint64_t slots[1 << REMEMBERED_BITS];
    uint64_t hash = (frame->address ^ range->source) * GOLDEN_RATIO;
    _Atomic uint64_t *slot = &slots[hash >> (64 - REMEMBERED_BITS)];
    union small_rule small = {.bits = atomic_load_explicit(slot, memory_order_relaxed)};
    if (small.check == (uint32_t)hash && small.height != 0) {
        *rule = widened(small);
        return true;
    }
    if (!rule_from_tables(range, frame, rule))
        return false;
    small = (union small_rule){{(uint32_t)hash, (int16_t)(rule->is_from_frame_pointer ? -rule->height : rule->height),
                                (int8_t)(rule->return_at / 8), (int8_t)(rule->frame_pointer_at / 8)}};
    struct frame_rule kept = widened(small);
    if (!rule->is_outermost && kept.height == rule->height && kept.return_at == rule->return_at &&
        kept.frame_pointer_at == rule->frame_pointer_at)
        atomic_store_explicit(slot, small.bits, memory_order_relaxed);
    return true;
}

static bool rule_of_other_code(const struct code_ranges *ranges, const struct code_range *range,
                               const struct frame *frame, struct frame_rule *rule)
{
    if (IS_ARM64 && range->kind == CODE_PRECOMPILED) {
        *rule = rule_of_arm64_method((struct code_position){
            (uint32_t)(frame->address - range->start), (uint32_t)(range->end - range->start), readable_code(frame)});
        return true;
    }
    if (frame->is_in_call)
        return range->tables != NULL && rule_of_call(range, frame, rule);
    if (range->tables != NULL && rule_from_tables(range, frame, rule))
        return true;
    *rule = rule_of_stub(ranges, frame);
    // musl has no tables, and its memset is much of an allocation. A function that calls others aligns its stack.
    bool is_leaf = !IS_ARM64 && frame->is_top && frame->stack_pointer % 16 == 8;
    // Between an assembly's methods lie the stubs that find their callees.
    return is_leaf || range->has_stubs || (range->tables != NULL && range->tables->is_assembly);
}

static unsigned bit_of(const struct body *body)
{
    return (unsigned)((uint64_t)body->method * GOLDEN_RATIO >> 56);
}

// CALL_NONE when the same method called the same one nearer the top.
static enum call_kind kind_of_call(const struct trail *trail, const struct body *caller)
{
    unsigned bit = bit_of(caller);
    bool may_repeat = trail->seen[bit / 64] >> bit % 64 & 1;
    enum call_kind kind = CALL_LEAVES_ASSEMBLY;
    for (unsigned i = trail->count; i-- > 0 && (may_repeat || kind == CALL_LEAVES_ASSEMBLY);) {
        const struct body *body = trail->bodies[i];
        if (body == caller &&
            (i == trail->count - 1 || (i > 0 && trail->bodies[i - 1] == trail->bodies[trail->count - 1])))
            return CALL_NONE;
        if (body == caller)
            kind = CALL_RECURS;
        else if (body->method == caller->method && kind != CALL_RECURS)
            kind = CALL_RECURS_IN_OTHER_TIER;
        else if (body->assembly == caller->assembly && kind == CALL_LEAVES_ASSEMBLY)
            kind = CALL_ORDINARY;
    }
    return kind;
}

static void count_call(struct trail *trail, const struct body *caller, const struct frame *frame)
{
    enum call_kind kind = frame->is_top ? CALL_NONE : kind_of_call(trail, caller);
    uint32_t callee = trail->count > 0 ? trail->bodies[trail->count - 1]->compile_number : 0;
    if (kind != CALL_NONE)
        side_file_count((struct side_file_place){caller->compile_number, (uint32_t)(frame->address - caller->address),
                                                 callee, kind, trail->samples});
    unsigned bit = bit_of(caller);
    trail->seen[bit / 64] |= UINT64_C(1) << bit % 64;
    if (callee != caller->compile_number)
        trail->bodies[trail->count++] = caller;
}

static unsigned walk(const struct code_ranges *ranges, struct frame *frame, struct call_site *known_entry,
                     uint64_t samples)
{
    struct call_site entry = {0};
    struct trail trail;
    trail.count = 0;
    trail.samples = samples;
    memset(trail.seen, 0, sizeof trail.seen);
    // A catch or a finally runs on top of the frames that threw, which did not call it.
    const struct body *handling = NULL;
    for (unsigned depth = 0; depth < DEEPEST; depth++) {
        if (frame->address == known_entry->address && frame->stack_pointer == known_entry->stack_pointer)
            return depth;
        const struct body *body = code_body_at(frame->address - frame->is_in_call);
        const struct code_range *range =
            body == NULL ? code_range_at(ranges, frame->address - frame->is_in_call) : NULL;
        struct frame_rule rule;
        bool is_handler = false;
        bool has_rule = body != NULL ? rule_of_body(body, frame, &rule, &is_handler)
                                     : range != NULL && rule_of_other_code(ranges, range, frame, &rule);
        if (body != NULL && (handling == NULL || handling == body)) {
            if (body->is_recorded)
                count_call(&trail, body, frame);
            handling = is_handler ? body : NULL;
        }
        if (has_rule && rule.is_outermost && entry.address != 0)
            *known_entry = entry;
        if (!has_rule || rule.is_outermost || !go_to_caller(frame, rule))
            return depth + 1;
        if (body != NULL || range->kind == CODE_PRECOMPILED)
            entry = (struct call_site){frame->address, frame->stack_pointer};
    }
    return DEEPEST;
}

unsigned stack_count_calls(const struct registers *registers, struct call_site *known_entry, uint64_t samples)
{
    struct frame frame = {registers->address, registers->stack_pointer, registers->frame_pointer,
                          registers->link,    registers->stack_end,     .is_top = true};
    if (frame.stack_end == 0)
        return 0;
    unsigned frames = walk(code_ranges_hold(), &frame, known_entry, samples);
    code_ranges_release();
    return frames;
}

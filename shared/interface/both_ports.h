// What a version's record port and its replay port both must know about the data that passes through them.
#pragma once

#include "interface/wire.h"
#include "shared/format/tier.h"

static inline enum tier tier_of_compile(uint64_t jit_flags, struct tier_events events)
{
    // The JIT calls a method with loops instrumented even when it gives it no counters, as with an intrinsic.
    bool instrumented = events.instrumented || (jit_flags & JIT_FLAG_BBINSTR) ||
                        (events.has_patchpoints && (jit_flags & JIT_FLAG_BBINSTR_IF_LOOPS));
    if (jit_flags & JIT_FLAG_DEBUG_CODE)
        return TIER_DEBUG;
    if (events.switched_to_min_opts)
        return jit_flags & (JIT_FLAG_TIER0 | JIT_FLAG_TIER1) ? TIER_0_MIN_OPTS : TIER_MIN_OPTS;
    if (events.switched_to_optimized)
        return TIER_0_FULL_OPTS;
    if (jit_flags & JIT_FLAG_TIER0)
        return instrumented ? TIER_0_INSTRUMENTED : TIER_0;
    if (jit_flags & JIT_FLAG_MIN_OPT)
        return TIER_MIN_OPTS;
    if (jit_flags & JIT_FLAG_OSR)
        return instrumented ? TIER_1_OSR_INSTRUMENTED : TIER_1_OSR;
    if (jit_flags & JIT_FLAG_TIER1)
        return instrumented ? TIER_1_INSTRUMENTED : TIER_1;
    return TIER_FULL_OPTS;
}

static inline void tier_events_note_attributes(struct tier_events *events, uint32_t attributes)
{
    events->switched_to_min_opts |= (attributes & ATTRIBUTE_SWITCHED_TO_MIN_OPTS) != 0;
    events->switched_to_optimized |= (attributes & ATTRIBUTE_SWITCHED_TO_OPTIMIZED) != 0;
}

static inline size_t patchpoint_info_size(const void *info)
{
    size_t local_count = load_u32((const uint8_t *)info + offsetof(struct patchpoint_header, local_count));
    return sizeof(struct patchpoint_header) + local_count * sizeof(int32_t);
}

// The bytes of profile data that a schema entry describes.
static inline size_t pgo_entry_data_size(uint32_t kind, int32_t count)
{
    uint32_t item = kind & PROFILE_ITEM_MASK;
    size_t item_size = item == PROFILE_ITEM_FOUR_BYTES ? sizeof(uint32_t) : sizeof(uint64_t);
    return item == PROFILE_ITEM_NONE ? 0 : item_size * (uint32_t)count;
}

// The JIT leaves garbage in the padding of variable locations and in what their kind does not use.
static inline void native_variables_clear_garbage(uint8_t *variables, size_t count)
{
    static const uint8_t words_used[] = {
        [VARIABLE_PLACE_REGISTER] = 1,           [VARIABLE_PLACE_REGISTER_BY_REF] = 1,
        [VARIABLE_PLACE_FLOAT_REGISTER] = 1,     [VARIABLE_PLACE_STACK] = 2,
        [VARIABLE_PLACE_STACK_BY_REF] = 2,       [VARIABLE_PLACE_TWO_REGISTERS] = 2,
        [VARIABLE_PLACE_REGISTER_AND_STACK] = 3, [VARIABLE_PLACE_STACK_AND_REGISTER] = 3,
        [VARIABLE_PLACE_TWO_STACK_SLOTS] = 2,    [VARIABLE_PLACE_FLOAT_STACK] = 1,
        [VARIABLE_PLACE_FIXED_VARARG] = 1,
    };
    for (uint8_t *at = variables; count > 0; count--, at += sizeof(struct native_variable)) {
        struct native_variable variable;
        memcpy(&variable, at, sizeof variable);
        struct native_variable clean = {.location_kind = variable.location_kind};
        memcpy(&clean, at, offsetof(struct native_variable, number) + sizeof clean.number);
        size_t words =
            clean.location_kind < COUNT_OF(words_used) ? words_used[clean.location_kind] : COUNT_OF(clean.location);
        memcpy(clean.location, variable.location, words * sizeof *clean.location);
        memcpy(at, &clean, sizeof clean);
    }
}

// Copies `text` as the runtime's print queries do, and returns the number of bytes before the terminator.
static inline size_t print_query_copy(struct span text, char *buffer, size_t capacity, size_t *required)
{
    if (required != NULL)
        *required = text.size + 1;
    if (buffer == NULL || capacity == 0)
        return 0;
    size_t length = text.size < capacity ? text.size : capacity - 1;
    if (length > 0)
        memcpy(buffer, text.bytes, length);
    buffer[length] = '\0';
    return length;
}

// What the recorder and the replayer both must know about data that passes through the interface.
#pragma once

#include "interface/native.h"
#include "shared/base/bytes.h"
#include "shared/format/tier.h"

// What upstream stores for an exception from the runtime.
#define EXCEPTION_FROM_RUNTIME UINT32_C(0xe06d7363)
#define RESULT_BAD_CODE UINT32_C(0x80000001)
#define RESULT_INTERNAL_ERROR UINT32_C(0x80000003)

enum {
    TARGET_OS_UNIX = 1,
    // setMethodAttribs
    ATTRIBUTE_BAD_INLINEE = 1,
    ATTRIBUTE_SWITCHED_TO_MIN_OPTS = 8,
    ATTRIBUTE_SWITCHED_TO_OPTIMIZED = 0x10,
    // getMethodAttribs and getCallInfo
    METHOD_DONT_INLINE = 0x10000000,
    // getFunctionEntryPoint: what the JIT knows of the object at a call. The runtime ignores both.
    ACCESS_SAME_THIS = 1,
    ACCESS_NOT_NULL = 4,
    // recordRelocation and getRelocTypeHint
    RELOCATION_ABSOLUTE_64 = 0xa,
    RELOCATION_RELATIVE_32 = 0x10,
    // getTypeLayout
    LAYOUT_COMPLETE = 0,
    LAYOUT_PARTIAL = 1,
    LAYOUT_FAILED = 2,
    PATCHPOINT_HEADER_SIZE = 40,
};

static inline void tier_events_note_attributes(struct tier_events *events, uint32_t attributes)
{
    events->switched_to_min_opts |= (attributes & ATTRIBUTE_SWITCHED_TO_MIN_OPTS) != 0;
    events->switched_to_optimized |= (attributes & ATTRIBUTE_SWITCHED_TO_OPTIMIZED) != 0;
}

static inline size_t patchpoint_info_size(const void *info)
{
    size_t local_count = load_u32((const uint8_t *)info + 16);
    return PATCHPOINT_HEADER_SIZE + local_count * sizeof(int32_t);
}

static inline size_t relocation_field_size(uint32_t type)
{
    return type == RELOCATION_ABSOLUTE_64 ? sizeof(uint64_t) : sizeof(uint32_t);
}

// The bytes of profile data that a schema entry describes.
static inline size_t pgo_entry_data_size(uint32_t kind, int32_t count)
{
    uint32_t item_kind = kind & 15;
    return (item_kind == 0 ? 0 : item_kind == 1 ? sizeof(uint32_t) : sizeof(uint64_t)) * (uint32_t)count;
}

static inline bool pgo_entry_holds_handles(uint32_t kind)
{
    return (kind & 15) == 3 || (kind & 15) == 4;
}

// The JIT leaves garbage in the padding of variable locations and in what their kind does not use.
void native_variables_clear_garbage(uint8_t *variables, size_t count);

// Copies `text` as the runtime's print queries do, and returns the number of bytes before the terminator.
size_t print_query_copy(struct span text, char *buffer, size_t capacity, size_t *required);

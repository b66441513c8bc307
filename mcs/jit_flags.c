#include "mcs/jit_flags.h"

#include <inttypes.h>

enum profile_bit {
    HAS_LIKELY_METHOD = 56,
    HAS_METHOD_PROFILE,
    HAS_DYNAMIC_PROFILE,
    HAS_STATIC_PROFILE,
    HAS_LIKELY_CLASS,
    HAS_CLASS_PROFILE,
    HAS_EDGE_PROFILE,
    HAS_PGO,
};

enum profile_source {
    SOURCE_STATIC = 1,
    SOURCE_DYNAMIC = 2,
};

// A schema entry's kind is what it describes, times 0x40, plus the type of its data.
enum schema_kind {
    KIND_CLASS_HISTOGRAM = 3 * 0x40 + 3,
    KIND_METHOD_HISTOGRAM = 3 * 0x40 + 4,
    KIND_EDGE_COUNT_32 = 6 * 0x40 + 1,
    KIND_EDGE_COUNT_64 = 6 * 0x40 + 2,
    KIND_LIKELY_CLASS = 7 * 0x40 + 3,
    KIND_LIKELY_METHOD = 7 * 0x40 + 4,
};

static const char *const flag_names[64] = {
    [0] = "SPEED_OPT",
    [1] = "SIZE_OPT",
    [2] = "DEBUG_CODE",
    [3] = "DEBUG_EnC",
    [4] = "DEBUG_INFO",
    [5] = "MIN_OPT",
    [6] = "ENABLE_CFG",
    [7] = "OSR",
    [8] = "ALT_JIT",
    [9] = "FROZEN_ALLOC_ALLOWED",
    [11] = "AOT",
    [12] = "PROF_ENTERLEAVE",
    [13] = "PROF_NO_PINVOKE_INLINE",
    [15] = "RELOC",
    [16] = "IL_STUB",
    [17] = "PROCSPLIT",
    [18] = "BBINSTR",
    [19] = "BBINSTR_IF_LOOPS",
    [20] = "BBOPT",
    [21] = "FRAMED",
    [22] = "PUBLISH_SECRET_PARAM",
    [23] = "USE_PINVOKE_HELPERS",
    [24] = "REVERSE_PINVOKE",
    [25] = "TRACK_TRANSITIONS",
    [26] = "TIER0",
    [27] = "TIER1",
    [28] = "NO_INLINING",
    [31] = "ASYNC",
    [HAS_LIKELY_METHOD] = "HAS_LIKELY_METHOD",
    [HAS_METHOD_PROFILE] = "HAS_METHOD_PROFILE",
    [HAS_DYNAMIC_PROFILE] = "HAS_DYNAMIC_PROFILE",
    [HAS_STATIC_PROFILE] = "HAS_STATIC_PROFILE",
    [HAS_LIKELY_CLASS] = "HAS_LIKELY_CLASS",
    [HAS_CLASS_PROFILE] = "HAS_CLASS_PROFILE",
    [HAS_EDGE_PROFILE] = "HAS_EDGE_PROFILE",
    [HAS_PGO] = "HAS_PGO",
};

static uint64_t flag_if(bool condition, unsigned bit)
{
    return condition ? UINT64_C(1) << bit : 0;
}

static uint64_t flags_of_kind(uint32_t kind)
{
    return flag_if(kind == KIND_EDGE_COUNT_32 || kind == KIND_EDGE_COUNT_64, HAS_EDGE_PROFILE) |
           flag_if(kind == KIND_CLASS_HISTOGRAM, HAS_CLASS_PROFILE) |
           flag_if(kind == KIND_METHOD_HISTOGRAM, HAS_METHOD_PROFILE) |
           flag_if(kind == KIND_LIKELY_CLASS, HAS_LIKELY_CLASS) |
           flag_if(kind == KIND_LIKELY_METHOD, HAS_LIKELY_METHOD);
}

// The profiles of inlinees do not count.
static uint64_t profile_flags(const struct packets *packets, uint64_t method)
{
    struct map map = packets_map(packets, PACKET_GET_PGO_INSTRUMENTATION_RESULTS);
    const struct get_pgo_instrumentation_results_value *profile = map_find(&map, &method);
    if (profile == NULL || profile->result < 0)
        return 0;
    uint64_t flags = flag_if(true, HAS_PGO) | flag_if(profile->source == SOURCE_STATIC, HAS_STATIC_PROFILE) |
                     flag_if(profile->source == SOURCE_DYNAMIC, HAS_DYNAMIC_PROFILE);
    struct span schema = map_blob(&map, profile->schema);
    const struct wire_pgo_schema_entry *entries = (const void *)schema.bytes;
    for (size_t i = 0; i < schema.size / sizeof *entries; i++)
        flags |= flags_of_kind(entries[i].kind);
    return flags;
}

bool jit_flags_read(const struct packets *packets, uint64_t *flags, struct error *error)
{
    struct compiled_method method;
    if (!packets_compiled_method(packets, &method, error))
        return false;
    struct map map = packets_map(packets, PACKET_GET_JIT_FLAGS);
    const struct get_jit_flags_value *value = map_find(&map, &(struct get_jit_flags_key){0});
    struct span stored = value != NULL ? map_blob(&map, value->flags) : (struct span){0};
    if (stored.size < sizeof *flags)
        return error_set(error, "it holds no JIT flags");
    *flags = load_u64(stored.bytes) | profile_flags(packets, method.info.method);
    return true;
}

void jit_flags_append_names(struct buffer *text, uint64_t flags)
{
    uint64_t unknown = 0;
    for (unsigned place = 0; place < 64; place++) {
        // The pseudo-flags are listed from the top down.
        unsigned bit = place < HAS_LIKELY_METHOD ? place : HAS_PGO - (place - HAS_LIKELY_METHOD);
        bool is_set = flags >> bit & 1;
        if (is_set && flag_names[bit] != NULL)
            buffer_printf(text, " %s", flag_names[bit]);
        else
            unknown |= flag_if(is_set, bit);
    }
    if (unknown != 0)
        buffer_printf(text, " Unknown jit flags-%016" PRIX64, unknown);
}

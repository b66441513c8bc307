#include "mcs/packets.h"

#include <inttypes.h>

// Upstream adds these to the flags, from the top bit down, to describe the method's profile.
static const struct {
    const char *name;
    const char *source;
    const char *kinds[2];
} profile_flags[] = {
    {.name = "HAS_PGO"},
    {.name = "HAS_EDGE_PROFILE", .kinds = {"EDGE_COUNT_32", "EDGE_COUNT_64"}},
    {.name = "HAS_CLASS_PROFILE", .kinds = {"CLASS_HISTOGRAM"}},
    {.name = "HAS_LIKELY_CLASS", .kinds = {"LIKELY_CLASS"}},
    {.name = "HAS_STATIC_PROFILE", .source = "STATIC"},
    {.name = "HAS_DYNAMIC_PROFILE", .source = "DYNAMIC"},
    {.name = "HAS_METHOD_PROFILE", .kinds = {"METHOD_HISTOGRAM"}},
    {.name = "HAS_LIKELY_METHOD", .kinds = {"LIKELY_METHOD"}},
};

#define TOP_BIT (UINT64_C(1) << 63)

static bool has_kind(const struct row *profile, const char *kind)
{
    struct row entry;
    for (size_t i = 0; kind != NULL && (entry = row_element(profile, "schema", i)).bytes != NULL; i++)
        if (row_is(&entry, "kind", kind))
            return true;
    return false;
}

// The profiles of inlinees do not count.
static uint64_t flags_of_profile(const struct packets *packets, uint64_t method)
{
    struct row profile = packets_find(packets, "getPgoInstrumentationResults", method);
    if (profile.bytes == NULL || (int32_t)row_number(&profile, "result") < 0)
        return 0;
    uint64_t flags = TOP_BIT;
    for (size_t i = 1; i < COUNT_OF(profile_flags); i++)
        if (profile_flags[i].source != NULL
                ? row_is(&profile, "source", profile_flags[i].source)
                : has_kind(&profile, profile_flags[i].kinds[0]) || has_kind(&profile, profile_flags[i].kinds[1]))
            flags |= TOP_BIT >> i;
    return flags;
}

bool jit_flags_read(const struct packets *packets, uint64_t *flags, struct error *error)
{
    struct compiled_method method;
    if (!packets_compiled_method(packets, &method, error))
        return false;
    struct row answer = packets_first(packets, "getJitFlags");
    struct span stored = row_blob(&answer, "flags");
    if (stored.size < sizeof *flags)
        return error_set(error, "it holds no JIT flags");
    *flags = load_u64(stored.bytes) | flags_of_profile(packets, method.handle);
    return true;
}

static void append_flag(struct buffer *text, uint64_t *flags, uint64_t flag, const char *name)
{
    if (*flags & flag)
        buffer_printf(text, " %s", name);
    *flags &= ~flag;
}

void jit_flags_append_names(struct buffer *text, const struct interface_layout *layout, uint64_t flags)
{
    const struct meanings *known = layout_meanings(layout, "jit_flag");
    for (uint32_t i = 0; i < known->count; i++)
        append_flag(text, &flags, known->items[i].value, known->items[i].name);
    for (size_t i = 0; i < COUNT_OF(profile_flags); i++)
        append_flag(text, &flags, TOP_BIT >> i, profile_flags[i].name);
    if (flags != 0)
        buffer_printf(text, " Unknown jit flags-%016" PRIX64, flags);
}

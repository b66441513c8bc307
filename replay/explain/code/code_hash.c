#include "replay/explain/code/stable.h"
#include "shared/format/origin.h"

static uint64_t hash_listing(const struct explanation *explanation, const struct context *context)
{
    static struct buffer listing;
    listing.size = 0;
    stable_listing_append(&listing, explanation, context, false);
    return hash_64(listing.bytes, listing.size);
}

// On arm64 the JIT keeps one register for addresses that lie close together, so even the other registers depend on
// where things were loaded. What is compared there is the code that it makes without that.
uint64_t stable_code_hash(const struct chosen_jit *jit, const struct jit_settings *settings,
                          const struct context *context, const struct explanation *explanation)
{
    struct origin origin = notes_origin(&context->notes);
    if (origin.architecture != ARCHITECTURE_ARM64 || origin.host != HOST_RUNTIME ||
        !tier_is_optimized(context->notes.header.tier))
        return hash_listing(explanation, context);
    static struct compilation compilation;
    struct jit_settings unshared = jit_settings_with(settings, &(struct jit_option){"JitConstCSE", "2", false}, 1);
    struct buffer packed = {0};
    struct explanation other = {0};
    bool has_other = explain_compile(jit, &unshared, context, true, &compilation, &packed) &&
                     explanation_unpack(&(struct span){packed.bytes, packed.size}, &other);
    uint64_t hash = hash_listing(has_other ? &other : explanation, context);
    explanation_free(&other);
    buffer_free(&packed);
    LIST_FREE(unshared.options);
    return hash;
}

uint32_t explanation_padding(const struct explanation *explanation)
{
    uint32_t bytes = 0;
    for (const struct code_line *line = explanation->lines; line < explanation->lines + explanation->line_count; line++)
        bytes += instruction_is(&line->code, "align") ? line->code.size : 0;
    return bytes;
}

#include "replay/explain/code/stable.h"
#include "shared/format/origin.h"
#include "shared/interface/rows.h"
#include "shared/interface/settled_lookup.h"

// The fields of a runtime_lookup, counted from its test_for_null.
enum {
    LOOKUP_INDIRECTIONS = -1,
    LOOKUP_SIZE_OFFSET = 1,
    LOOKUP_OFFSETS,
    LOOKUP_OFFSET_COUNT = 4,
};

static uint64_t hash_listing(const struct explanation *explanation, const struct context *context)
{
    static struct buffer listing;
    listing.size = 0;
    stable_listing_append(&listing, explanation, context, false);
    return hash_64(listing.bytes, listing.size);
}

// The first change fills `copy` with the context's bytes.
static void change_field(const struct context *context, struct buffer *copy, const struct row *row,
                         const struct field *field, uint64_t number)
{
    if (row_number(row, field->name) == number)
        return;
    if (copy->size == 0)
        buffer_append(copy, context->bytes, context->size);
    memcpy(copy->bytes + (row->bytes - context->bytes) + field->offset, &number, field->size);
}

static void settle_lookups_in(const struct context *context, struct buffer *copy, struct packet packet,
                              const struct field *test)
{
    for (uint32_t i = 0; i < packet.map.count; i++) {
        struct row answer = packet_value(&packet, i);
        uint64_t last = row_number(&answer, test[LOOKUP_INDIRECTIONS].name) - 1;
        if (last >= LOOKUP_OFFSET_COUNT || row_number(&answer, test->name) == 0)
            continue;
        change_field(context, copy, &answer, &test[LOOKUP_OFFSETS + last], DICTIONARY_SLOT_OFFSET);
        change_field(context, copy, &answer, &test[LOOKUP_SIZE_OFFSET], NO_SIZE_CHECK);
    }
}

// Leaves `copy` empty if they are all settled already.
static void settle_lookups(const struct interface_layout *layout, const struct context *context, struct buffer *copy)
{
    for (unsigned id = 0; id < PACKET_ID_COUNT; id++) {
        const struct record_layout *value = &layout->packets[id].value;
        for (uint32_t i = 0; context->packet_offsets[id] != 0 && i < value->field_count; i++)
            if (strstr(value->fields[i].name, "runtime.test_for_null") != NULL)
                settle_lookups_in(context, copy, packet_numbered(layout, context, id), &value->fields[i]);
    }
}

// Two things shape the code beyond what a name can hide, so what is compared is the code that the JIT makes without
// them. One is the place of a lookup in its dictionary. The other is that on arm64 the JIT keeps one register for
// addresses that lie close together, so even the other registers depend on where things were loaded.
uint64_t stable_code_hash(const struct chosen_jit *jit, const struct jit_settings *settings,
                          const struct context *context, const struct explanation *explanation)
{
    struct origin origin = notes_origin(&context->notes);
    bool shares_registers = origin.architecture == ARCHITECTURE_ARM64 && origin.host == HOST_RUNTIME &&
                            tier_is_optimized(context->notes.header.tier);
    struct buffer copy = {0};
    settle_lookups(layout_for_guid(jit_guid(jit->jit)), context, &copy);
    if (!shares_registers && copy.size == 0)
        return hash_listing(explanation, context);
    struct context settled = *context;
    settled.bytes = copy.size > 0 ? copy.bytes : context->bytes;
    static struct compilation compilation;
    struct jit_settings unshared =
        jit_settings_with(settings, &(struct jit_option){"JitConstCSE", "2", false}, shares_registers);
    struct buffer packed = {0};
    struct explanation other = {0};
    bool has_other = explain_compile(jit, &unshared, &settled, true, &compilation, &packed) &&
                     explanation_unpack(&(struct span){packed.bytes, packed.size}, &other);
    uint64_t hash = hash_listing(has_other ? &other : explanation, context);
    explanation_free(&other);
    buffer_free(&packed);
    buffer_free(&copy);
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

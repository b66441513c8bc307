// The runtime makes a new dispatch cell each time it is asked about an interface call, and replay hands them out by
// call number. Two JITs that ask a different number of times then make code that differs in nothing but those
// addresses.
#include "replay/answers/compile.h"
#include "shared/interface/rows.h"

static uint64_t cell_of(const struct packet *calls, const void *answer)
{
    return row_number(&(struct row){.layout = &calls->layout->value, .bytes = answer},
                      "info.stub_lookup.constant.target");
}

static void replace_address(struct buffer *section, uint64_t address, uint64_t replacement)
{
    for (size_t at = 0; at + sizeof address <= section->size; at++)
        if (load_u64(section->bytes + at) == address)
            store_u64(section->bytes + at, replacement);
}

void compilation_unify_dispatch_cells(struct compilation *compilation, const struct context *context)
{
    const struct interface_layout *layout = layout_for_guid(&context->notes.header.interface_guid);
    struct span section = context->notes.sections[NOTE_LATER_ANSWERS];
    if (layout == NULL || section.size == 0)
        return;
    struct packet calls = packet_named(layout, context, "getCallInfo");
    struct later_answer later;
    const uint8_t *key;
    const uint8_t *value;
    while (layout_next_later_answer(layout, &section, &later, &key, &value)) {
        uint64_t first =
            &layout->packets[later.map_id] == calls.layout ? cell_of(&calls, map_find(&calls.map, key)) : 0;
        uint64_t cell = first != 0 ? cell_of(&calls, value) : 0;
        if (cell == 0 || cell == first)
            continue;
        replace_address(&compilation->sections[SECTION_CODE], cell, first);
        replace_address(&compilation->sections[SECTION_RELOCATIONS], cell, first);
    }
}

// The runtime makes a new dispatch cell each time it is asked about an interface call, and replay hands them out by
// call number. Two JITs that ask a different number of times then make code that differs in nothing but those
// addresses.
#include "interface/wire.h"
#include "replay/answers/compile.h"

static uint64_t cell_of(const void *answer)
{
    return ((const struct get_call_info_value *)answer)->info.stub_lookup.constant.target;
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
    struct map first_answers;
    if (layout == NULL || !layout_open_map(layout, context, PACKET_GET_CALL_INFO, &first_answers))
        return;
    struct span section = context->notes.sections[NOTE_LATER_ANSWERS];
    struct later_answer later;
    const uint8_t *key;
    const uint8_t *value;
    while (layout_next_later_answer(layout, &section, &later, &key, &value)) {
        const void *first = later.map_id == PACKET_GET_CALL_INFO ? map_find(&first_answers, key) : NULL;
        if (first == NULL || cell_of(first) == 0 || cell_of(value) == 0 || cell_of(value) == cell_of(first))
            continue;
        replace_address(&compilation->sections[SECTION_CODE], cell_of(value), cell_of(first));
        replace_address(&compilation->sections[SECTION_RELOCATIONS], cell_of(value), cell_of(first));
    }
}

#include "shared/interface/layout.h"

// The build names the versions.
#define VERSION(id) extern const struct interface_layout id##_layout;
VERSIONS
#undef VERSION
#define VERSION(id) &id##_layout,
static const struct interface_layout *const layouts[] = {VERSIONS};
const char layout_names[] = VERSION_NAMES;

const struct interface_layout *layout_for_guid(const struct guid *guid)
{
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (guid_equal(&layouts[i]->guid, guid))
            return layouts[i];
    return NULL;
}

const struct interface_layout *layout_at(size_t index)
{
    return index < COUNT_OF(layouts) ? layouts[index] : NULL;
}

const struct interface_layout *layout_default(void)
{
    return layouts[0];
}

const struct meanings *layout_meanings(const struct interface_layout *layout, const char *name)
{
    const struct meanings *const *meanings = layout->meanings;
    while (*meanings != NULL && strcmp((*meanings)->name, name) != 0)
        meanings++;
    return *meanings;
}

const struct meaning *meaning_of(const struct meanings *meanings, uint64_t value)
{
    for (uint32_t i = 0; meanings != NULL && i < meanings->count; i++)
        if (meanings->items[i].value == value)
            return &meanings->items[i];
    return NULL;
}

uint64_t layout_constant(const struct interface_layout *layout, const char *meanings, const char *name)
{
    const struct meanings *found = layout_meanings(layout, meanings);
    for (uint32_t i = 0; found != NULL && i < found->count; i++)
        if (strcmp(found->items[i].name, name) == 0)
            return found->items[i].value;
    return 0;
}

// NOTE_MAPS is a run of a 16-bit id, a 32-bit size and a payload.
static struct span note_map_payload(const struct context *context, unsigned id)
{
    struct span rest = context->notes.sections[NOTE_MAPS];
    while (rest.size >= NOTE_MAP_HEADER_SIZE) {
        struct span payload = {rest.bytes + NOTE_MAP_HEADER_SIZE, load_u32(rest.bytes + 2)};
        if (payload.size > rest.size - NOTE_MAP_HEADER_SIZE)
            break;
        if ((load_u32(rest.bytes) & UINT16_MAX) == id)
            return payload;
        rest = (struct span){payload.bytes + payload.size, rest.size - NOTE_MAP_HEADER_SIZE - payload.size};
    }
    return (struct span){0};
}

bool layout_open_map(const struct interface_layout *layout, const struct context *context, unsigned id, struct map *map)
{
    const struct packet_layout *packet = &layout->packets[id];
    struct span payload = id < PACKET_ID_COUNT ? context_payload(context, id) : (struct span){0};
    // Older files have a packet even for a map that is now in the notes.
    if (payload.bytes == NULL && packet->is_in_notes)
        payload = note_map_payload(context, id);
    return map_open(map, payload, packet->key.size, packet->value.size) &&
           (packet->name != NULL || payload.bytes == NULL);
}

bool layout_fits(const struct interface_layout *layout, const struct context *context, struct error *error)
{
    for (unsigned id = 0; id < PACKET_ID_COUNT; id++) {
        struct map map;
        if (context->packet_offsets[id] == 0 || packet_is_result(id) || layout_open_map(layout, context, id, &map))
            continue;
        const char *name = layout->packets[id].name;
        return error_set(error, "in %s, packet %u %s%s", layout->name, id,
                         name ? "does not have the size of " : "is not one of its packets", name ? name : "");
    }
    return true;
}

const struct interface_layout *layout_for_context(const struct context *context, struct error *error)
{
    const struct interface_layout *layout = layout_for_guid(&context->notes.header.interface_guid);
    char guid[GUID_TEXT_SIZE];
    if (context->has_notes && layout == NULL)
        error_set(error, "it was recorded with JIT-EE version %s, whose layout is not known; jitrr knows %s",
                  guid_format(&context->notes.header.interface_guid, guid), layout_names);
    if (context->has_notes)
        return layout;
    if (layout != NULL && layout_fits(layout, context, error))
        return layout;
    if (layout != NULL) {
        error_prefix(error, "it is of another .NET version than the rest of its file");
        return NULL;
    }
    struct error ignored;
    for (size_t i = 0; layout_at(i) != NULL; i++)
        if (layout_fits(layouts[i], context, i == 0 ? error : &ignored))
            return layouts[i];
    error_prefix(error, "it was recorded with another .NET version than %s, whose layouts are the only ones known",
                 layout_names);
    return NULL;
}

bool layout_next_later_answer(const struct interface_layout *layout, struct span *section, struct later_answer *answer,
                              const uint8_t **key, const uint8_t **value)
{
    if (section->size < sizeof *answer)
        return false;
    memcpy(answer, section->bytes, sizeof *answer);
    if (answer->map_id >= MAP_ID_COUNT || layout->packets[answer->map_id].name == NULL)
        return false;
    const struct packet_layout *packet = &layout->packets[answer->map_id];
    size_t size = sizeof *answer + packet->key.size + packet->value.size;
    if (size > section->size)
        return false;
    *key = section->bytes + sizeof *answer;
    *value = *key + packet->key.size;
    *section = (struct span){section->bytes + size, section->size - size};
    return true;
}

// Holds a spec against the sizes that it states, the limits of the format and its version's list of slots.
#include "shared/interface/generator/generator.h"

static void check_size(struct place place, const char *name, const char *part, const struct members *members,
                       unsigned stated)
{
    unsigned size = 0;
    LIST_EACH (member, *members) {
        if (member->stored_as == NULL && member->type->storage == STORED_NEVER)
            spec_fail(place, "%s: '%s' is a %s, which cannot be stored", name, member->name, member->type->name);
        size += member_wire_size(member) * (member->repeat ? member->repeat : 1);
    }
    if (size != stated)
        spec_fail(place, "%s: the fields of its %s take %u bytes, not %u", name, part, size, stated);
}

static bool has_meaning(const struct type *type, const char *name)
{
    LIST_EACH (meaning, type->meanings)
        if (strcmp(meaning->name, name) == 0)
            return true;
    return false;
}

// A view or a list can outlive the type that it was made from, when a later version replaces that.
static void check_type(const struct type *type)
{
    if (type->storage == STORED_RECORD)
        check_size(type->place, type->name, "stored form", &type->members, type->wire_size);
    for (size_t i = 0; type->viewed != NULL && i < type->members.count; i++) {
        const struct member *seen = &type->members.items[i];
        const struct member *real = find_member(&type->viewed->members, seen->name);
        if (real == NULL || real->type != seen->type || real->repeat != seen->repeat)
            spec_fail(type->viewed->place, "%s has changed '%s', so the view %s must be replaced too",
                      type->viewed->name, seen->name, type->name);
    }
    LIST_EACH (meaning, type->meanings)
        if (type->listed != NULL && !has_meaning(type->listed, meaning->name))
            spec_fail(type->place, "%s lists %s, which %s lacks", type->name, meaning->name, type->listed->name);
}

static void check_slot(const struct spec *spec, const struct slot *slot)
{
    if (slot->packet == 0 && (slot->kind == SLOT_QUERY || slot->kind == SLOT_REPORT))
        spec_fail(slot->place, "%s has no packet", slot->name);
    if (slot->kind == SLOT_FORWARD && slot->result.type != NULL && slot->result.constant == NULL && !slot->wraps_replay)
        spec_fail(slot->place, "%s returns a value that is not stored, so it needs 'wrap replay' or '= NUMBER'",
                  slot->name);
    if (slot->packet == 0)
        return;
    check_size(slot->place, slot->name, "key", &slot->key, slot->key_size);
    check_size(slot->place, slot->name, "value", &slot->value, slot->value_size);
    if (slot->key_size < sizeof(uint64_t) && slot->key_size % sizeof(uint32_t) != 0)
        spec_fail(slot->place, "%s: a key takes 0 bytes, 4, or at least 8, not %u", slot->name, slot->key_size);
    if (slot->value_size == 0 || slot->value_size > LARGEST_VALUE_SIZE)
        spec_fail(slot->place, "%s: a value takes from 1 to %d bytes", slot->name, LARGEST_VALUE_SIZE);
    if (slot->packet >= MAP_ID_COUNT || slot->pool >= MAP_ID_COUNT)
        spec_fail(slot->place, "%s: packet ids end at %d", slot->name, MAP_ID_COUNT - 1);
    bool is_result = slot->packet < PACKET_ID_COUNT && spec->results[slot->packet];
    if (slot->kind == (is_result ? SLOT_QUERY : SLOT_REPORT))
        spec_fail(slot->place, "%s: packet %u is %samong the 'results', so stripping would %s it", slot->name,
                  slot->packet, is_result ? "" : "not ", is_result ? "drop" : "keep");
    for (const struct slot *earlier = spec->slots.items; earlier != slot; earlier++)
        if (earlier->packet == slot->packet)
            spec_fail(slot->place, "%s: packet %u is taken by %s", slot->name, slot->packet, earlier->name);
}

static bool uses_any(const struct type *type, struct type *const *others, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (type->viewed == others[i] || type->listed == others[i])
            return true;
        LIST_EACH (member, type->members)
            if (member->type == others[i] || member->stored_as == others[i])
                return true;
    }
    return false;
}

// A replaced type keeps its place, but may now use one that came later.
static void order_types(struct spec *spec)
{
    for (size_t placed = 0; placed < spec->type_count; placed++) {
        size_t next = placed;
        while (uses_any(spec->types[next], spec->types + placed, spec->type_count - placed))
            if (++next == spec->type_count)
                spec_fail(spec->types[placed]->place, "%s contains itself", spec->types[placed]->name);
        struct type *type = spec->types[next];
        for (; next > placed; next--)
            spec->types[next] = spec->types[next - 1];
        spec->types[placed] = type;
    }
}

static void order_slots(struct spec *spec, const char *slot_list)
{
    struct lexer lexer;
    struct slot *next = spec->slots.items;
    for (lexer_open(&lexer, slot_list); !lexer_at(&lexer, ""); next++) {
        struct place place = lexer.place;
        const char *name = lexer_word(&lexer);
        struct slot *found = find_slot(spec, name);
        if (found == NULL || found->kind == SLOT_NONE)
            spec_fail(place, "%s is not described", name);
        if (found < next)
            spec_fail(place, "%s is listed twice", name);
        struct slot slot = *found;
        *found = *next;
        *next = slot;
    }
    LIST_EACH (slot, spec->slots)
        if (slot >= next && slot->kind != SLOT_NONE)
            spec_fail(slot->place, "%s is not in %s: list it, or remove it", slot->name, slot_list);
}

void spec_check(struct spec *spec, const char *slot_list)
{
    order_types(spec);
    for (size_t i = 0; i < spec->type_count; i++)
        check_type(spec->types[i]);
    LIST_EACH (slot, spec->slots)
        check_slot(spec, slot);
    order_slots(spec, slot_list);
}

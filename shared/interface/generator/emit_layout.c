// The description of every packet as data, for dumps, size checks and identities.
#include <stdio.h>
#include <string.h>

#include "shared/interface/generator/emit.h"
#include "shared/memory.h"

// Nested structures are flattened. Returns the offset after the last field.
// NOLINTNEXTLINE(misc-no-recursion)
static unsigned emit_fields(const struct members *members, const char *path, unsigned offset)
{
    for (size_t i = 0; i < members->count; i++) {
        const struct member *member = &members->items[i];
        const struct type *type = member_stored_type(member);
        unsigned size = member_wire_size(member);
        for (unsigned index = 0; size > 0 && index < (member->repeat ? member->repeat : 1); index++) {
            const char *name = must_format("%s%s", path, wire_field_name(member));
            if (member->repeat)
                name = must_format("%s[%u]", name, index);
            if (type->storage == STORED_RECORD)
                emit_fields(type->members, must_format("%s.", name), offset);
            else
                printf("    {\"%s\", %s, %u, %u, %s},\n", name, member->type->field_kind, offset, size,
                       member->element ? must_format("&%s_record", member->element->name) : "NULL");
            offset += size;
        }
    }
    return offset;
}

// Returns the initialiser of its record_layout.
static const char *emit_record(const char *name, const struct members *members)
{
    if (members->count == 0)
        return "{0}";
    printf("static const struct field %s_fields[] = {\n", name);
    unsigned size = emit_fields(members, "", 0);
    printf("};\n\n");
    return must_format("{%u, COUNT_OF(%s_fields), %s_fields}", size, name, name);
}

static bool is_array_element(const struct spec *spec, const struct type *type)
{
    for (size_t i = 0; i < spec->slot_count; i++)
        for (size_t j = 0; j < spec->slots[i]->value.count; j++)
            if (spec->slots[i]->value.items[j].element == type)
                return true;
    return false;
}

static void emit_guid(const char *guid)
{
    // The first three groups are little-endian numbers.
    static const int positions[] = {6, 4, 2, 0, 11, 9, 16, 14, 19, 21, 24, 26, 28, 30, 32, 34};
    printf("    .guid = {{");
    for (int i = 0; i < 16; i++)
        printf("%s0x%.2s", i ? ", " : "", guid + positions[i]);
    printf("}},\n");
}

void emit_layout(const struct spec *spec)
{
    // native.h is there for its checks of sizes.
    printf("#include \"interface/native.h\"\n#include \"shared/interface/layout.h\"\n\n");
    for (size_t i = 0; i < spec->type_count; i++) {
        const struct type *type = spec->types[i];
        if (is_array_element(spec, type))
            printf("static const struct record_layout %s_record = %s;\n\n", type->name,
                   emit_record(type->name, type->members));
    }
    const char *rows = "";
    const char *names = "";
    for (size_t i = 0; i < spec->slot_count; i++) {
        const struct slot *slot = spec->slots[i];
        if (slot_is_in(slot, "jit_info"))
            names = must_format("%s    \"%s\",\n", names, slot->name);
        if (slot->packet == 0)
            continue;
        const char *key = emit_record(must_format("%s_key", slot->c_name), &slot->key);
        const char *value = emit_record(must_format("%s_value", slot->c_name), &slot->value);
        rows =
            must_format("%s    [%u] = {\"%s\", %s, %s, %u},\n", rows, slot->packet, slot->name, key, value, slot->pool);
    }
    printf("static const struct packet_layout packets[MAP_ID_COUNT] = {\n%s};\n\n", rows);
    printf("static const char *const slot_names[] = {\n%s};\n\n", names);
    printf("const struct interface_layout %s_layout = {\n    .name = \"%s\",\n", spec->id, spec->title);
    emit_guid(spec->guid);
    printf("    .packets = packets,\n    .slot_names = slot_names,\n    .slot_count = COUNT_OF(slot_names),\n};\n");
}

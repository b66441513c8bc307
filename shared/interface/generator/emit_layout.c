// The description of every packet as data, for dumps, size checks and identities.
#include "shared/interface/generator/generator.h"

struct some_fields {
    const char *initializers;
    unsigned count;
};

struct progress {
    unsigned offset;
    unsigned count;
    struct some_fields varying, with_tokens;
};

static void add_to(struct some_fields *fields, const char *kind, const struct progress *progress)
{
    fields->initializers =
        must_format("%s{%u, %s, %u}, ", fields->initializers, progress->offset, kind, progress->count);
    fields->count++;
}

// Returns the initialisers of its count and its pointer.
static const char *emit_some(const char *record, const char *name, struct some_fields fields)
{
    if (fields.count == 0)
        return "0, NULL";
    printf("static const struct varying_field %s_%s[] = {%s};\n", record, name, fields.initializers);
    return must_format("%u, %s_%s", fields.count, record, name);
}

static bool varies(const char *kind)
{
    return strcmp(kind, "FIELD_UNSIGNED") != 0 && strcmp(kind, "FIELD_SIGNED") != 0 && strcmp(kind, "FIELD_BITS") != 0;
}

static void emit_field(const struct member *member, const char *name, struct progress *progress)
{
    const char *kind = member->type->field_kind;
    printf("    {\"%s\", %s, %u, %u, %s, %s},\n", name, kind, progress->offset, member_wire_size(member),
           member->element ? must_format("&%s_record", member->element->name) : "NULL",
           member->type->meanings.count > 0 ? must_format("&%s_meanings", member->type->name) : "NULL");
    if (varies(kind))
        add_to(&progress->varying, kind, progress);
    if (member->type->has_tokens)
        add_to(&progress->with_tokens, kind, progress);
    progress->offset += member_wire_size(member);
    progress->count++;
}

// Nested structures are flattened.
// NOLINTNEXTLINE(misc-no-recursion)
static void emit_fields(const struct members *members, const char *path, struct progress *progress)
{
    LIST_EACH (member, *members) {
        const struct type *type = member_stored_type(member);
        for (unsigned index = 0; type->storage != STORED_NEVER && index < (member->repeat ? member->repeat : 1);
             index++) {
            const char *name = must_format("%s%s", path, wire_field_name(member));
            if (member->repeat)
                name = must_format("%s[%u]", name, index);
            if (type->storage == STORED_RECORD)
                emit_fields(&type->members, must_format("%s.", name), progress);
            else
                emit_field(member, name, progress);
        }
    }
}

// Returns the initialiser of its record_layout.
static const char *emit_record(const char *name, const struct members *members)
{
    if (members->count == 0)
        return "{0}";
    struct progress progress = {.varying = {"", 0}, .with_tokens = {"", 0}};
    printf("static const struct field %s_fields[] = {\n", name);
    emit_fields(members, "", &progress);
    printf("};\n");
    const char *varying = emit_some(name, "varying", progress.varying);
    const char *with_tokens = emit_some(name, "tokens", progress.with_tokens);
    printf("\n");
    return must_format("{%u, %u, %s_fields, %s, %s}", progress.offset, progress.count, name, varying, with_tokens);
}

static bool is_array_element(const struct spec *spec, const struct type *type)
{
    LIST_EACH (slot, spec->slots)
        LIST_EACH (member, slot->value)
            if (member->element == type)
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

static void emit_meanings(const struct type *type)
{
    printf("static const struct meaning %s_items[] = {\n", type->name);
    LIST_EACH (meaning, type->meanings)
        printf("    {\"%s\", %#" PRIx64 ", %s},\n", meaning->name,
               type->is_flags ? (uint64_t)meaning->value : (uint32_t)meaning->value,
               meaning->text != NULL ? must_format("\"%s\"", meaning->text) : "NULL");
    printf("};\nstatic const struct meanings %s_meanings = {\"%s\", %s_items, %u, %d};\n\n", type->name, type->name,
           type->name, type->meanings.count, type->is_flags);
}

void emit_layout(const struct spec *spec)
{
    printf("#include \"interface/native.h\"\n\n");
    const char *meanings = "";
    for (size_t i = 0; i < spec->type_count; i++) {
        const struct type *type = spec->types[i];
        if (type->meanings.count > 0 && type->listed == NULL) {
            emit_meanings(type);
            meanings = must_format("%s&%s_meanings, ", meanings, type->name);
        } else if (is_array_element(spec, type))
            printf("static const struct record_layout %s_record = %s;\n\n", type->name,
                   emit_record(type->name, &type->members));
    }
    const char *rows = "";
    LIST_EACH (slot, spec->slots) {
        if (slot->packet == 0)
            continue;
        const char *key = emit_record(must_format("%s_key", slot->c_name), &slot->key);
        const char *value = emit_record(must_format("%s_value", slot->c_name), &slot->value);
        rows = must_format("%s    [%u] = {\"%s\", %s, %s, %u, %d},\n", rows, slot->packet, slot->name, key, value,
                           slot->pool, slot->is_in_notes);
    }
    printf("static const struct packet_layout packets[MAP_ID_COUNT] = {\n%s};\n\n", rows);
    printf("static const struct meanings *const meanings[] = {%sNULL};\n\n", meanings);
    printf("extern const struct record_port record_port PER_VERSION(record_port) __attribute__((weak));\n"
           "extern const struct replay_port replay_port PER_VERSION(replay_port) __attribute__((weak));\n\n");
    printf("const struct interface_layout port_layout = {\n    .name = \".NET %u\",\n    .major = %u,\n", spec->major,
           spec->major);
    emit_guid(spec->guid);
    printf("    .packets = packets,\n    .meanings = meanings,\n"
           "    .record = &record_port,\n    .replay = &replay_port,\n};\n");
}

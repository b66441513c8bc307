// Code that moves members between memory and packets, and the parts that both sides' slots share.
#include "shared/interface/generator/generator.h"

// crossgen2 sets this in the kind of the JIT's own token once it has resolved a static virtual method. The JIT hands
// the token back with later questions, but under replay nothing has set it.
#define COMPILERS_OWN_MARK 0x1000U

// Starts the statement for one member, and adds an index to both expressions if it is an array.
static void begin_statement(const struct member *member, const char *scope, const char **wire, const char **native)
{
    printf("    ");
    if (member->condition != NULL)
        printf("if (%s%s%s)\n        ", member->negated ? "!" : "", scope, member->condition);
    if (member->repeat) {
        printf("for (int i = 0; i < %u; i++)\n        ", member->repeat);
        *wire = must_format("%s[i]", *wire);
        *native = must_format("%s[i]", *native);
    }
}

static const char *address_of(const char *expression)
{
    return expression[0] == '*' ? expression + 1 : must_format("&%s", expression);
}

static void emit_encoding(const struct side *side, const struct member *member, const char *pool, const char *wire,
                          const char *native, const char *scope)
{
    const struct type *type = member_stored_type(member);
    if (type->storage == STORED_NEVER)
        return;
    begin_statement(member, scope, &wire, &native);
    if (type->storage == STORED_RECORD)
        printf("encode_%s(%s, %s, &%s, %s);\n", type->name, side->state, pool, wire, address_of(native));
    else if (type->storage == STORED_STRING)
        printf("%s = %s_encode_string(%s, %s, %s);\n", wire, side->state, side->state, pool, native);
    else if (type->storage == STORED_BLOB)
        printf("%s = %s_encode_blob(%s, %s, %s, %s%s * sizeof(%s));\n", wire, side->state, side->state, pool, native,
               scope, member->sized_by, member->element != NULL ? member->element->c_type : must_format("*%s", native));
    else if (type->storage == STORED_HANDLES)
        printf("%s = %s_encode_handles(%s, %s, %s%s);\n", wire, side->state, side->state, native, scope,
               member->sized_by);
    else if (type == builtin_type("inverse"))
        printf("%s = !%s;\n", wire, native);
    else if (type == builtin_type("token_kind"))
        printf("%s = %s & ~%#xU;\n", wire, native, COMPILERS_OWN_MARK);
    else if (member_wire_size(member) < member->type->native_size)
        printf("%s = (%s)%s;\n", wire, wire_c_type(member), native);
    else
        printf("%s = %s;\n", wire, native);
}

void emit_decoding(const struct member *member, const char *pool, const char *wire, const char *native,
                   const char *scope)
{
    const struct type *type = member_stored_type(member);
    if (type->storage == STORED_NEVER)
        return;
    begin_statement(member, scope, &wire, &native);
    if (type->storage == STORED_RECORD)
        printf("decode_%s(replay, %s, &%s, %s);\n", type->name, pool, wire, address_of(native));
    else if (type->storage == STORED_STRING)
        printf("%s = replay_decode_string(replay, %s, %s);\n", native, pool, wire);
    else if (member->element != NULL)
        printf("%s = replay_clone_blob(replay, %s, %s, %s%s * sizeof(%s));\n", native, pool, wire, scope,
               member->sized_by, member->element->c_type);
    else if (type->storage == STORED_BLOB)
        printf("%s = replay_decode_blob(replay, %s, %s, %s%s);\n", native, pool, wire, scope, member->sized_by);
    else if (type->storage == STORED_HANDLES)
        printf("%s = replay_decode_handles(replay, %s, %s%s);\n", native, wire, scope, member->sized_by);
    else if (member_wire_size(member) > member->type->native_size)
        printf("%s = (%s)%s;\n", native, member->type->c_type, wire);
    else
        printf("%s = %s;\n", native, wire);
}

static void emit_conversions(const struct type *type, const struct side *side)
{
    printf("static inline void encode_%s(struct %s *%s, unsigned pool, struct wire_%s *to, const %s *from)\n{\n"
           "    (void)%s;\n    (void)pool;\n",
           type->name, side->state, side->state, type->name, type->c_type, side->state);
    LIST_EACH (member, type->members)
        emit_encoding(side, member, "pool", must_format("to->%s", member->name), must_format("from->%s", member->name),
                      "from->");
    printf("}\n\n");
    if (!side->is_replay)
        return;
    printf("static inline void decode_%s(struct replay *replay, unsigned pool, const struct wire_%s *from, %s *to)"
           "\n{\n    (void)replay;\n    (void)pool;\n",
           type->name, type->name, type->c_type);
    LIST_EACH (member, type->members)
        emit_decoding(member, "pool", must_format("from->%s", member->name), must_format("to->%s", member->name),
                      "from->");
    printf("}\n\n");
}

void emit_argument_encoding(const struct side *side, const struct slot *slot, const struct member *member,
                            const char *record)
{
    const char *wire = must_format("%s.%s", record, wire_field_name(member));
    if (member->origin == FROM_PRESENCE) {
        printf("    %s = %s != NULL;\n", wire, member->name);
    } else if (member->origin == FROM_NOWHERE) {
        if (member->constant != NULL)
            printf("    %s = %s;\n", wire, member->constant);
    } else if (member->empty_if_absent) {
        emit_encoding(side, member, packet_constant(slot), wire,
                      must_format("*(%s != NULL ? %s : &(%s){0})", member->name, member->name, member->type->c_type),
                      "");
    } else {
        if (member->optional && member->direction == POINTER_IN)
            printf("    if (%s != NULL)\n    ", member->name);
        // The count of an output is an output too.
        const char *star = member->direction == BY_VALUE ? "" : "*";
        emit_encoding(side, member, packet_constant(slot), wire, must_format("%s%s", star, member->name), star);
    }
}

void emit_key(const struct side *side, const struct slot *slot)
{
    if (slot->key_size == 0)
        return;
    printf("    struct %s_key key = {0};\n", slot->c_name);
    LIST_EACH (member, slot->key)
        emit_argument_encoding(side, slot, member, "key");
}

static bool is_wrapped(const struct side *side, const struct slot *slot)
{
    return side->is_replay ? slot->wraps_replay : slot->wraps_record;
}

const char *generated_body_name(const struct side *side, const struct slot *slot)
{
    return must_format("%s_%s%s", side->prefix, slot->c_name, is_wrapped(side, slot) ? "_plainly" : "");
}

static void emit_declaration(const struct slot *slot, const char *name)
{
    printf("%s PER_VERSION(%s);\n", c_prototype(slot, name), name);
}

void emit_side_header(const struct spec *spec, const struct side *side)
{
    printf("#pragma once\n\n#include \"interface/wire.h\"\n#include \"%s\"\n\n", side->header);
    for (size_t i = 0; i < spec->type_count; i++)
        if (spec->types[i]->storage == STORED_RECORD)
            emit_conversions(spec->types[i], side);
    printf("extern const struct jit_info_vtable %s_slots PER_VERSION(%s_slots);\n\n", side->prefix, side->prefix);
    LIST_EACH (slot, spec->slots) {
        if (slot->kind == SLOT_NONE)
            continue;
        emit_declaration(slot, must_format("%s_%s", side->prefix, slot->c_name));
        if (is_wrapped(side, slot))
            emit_declaration(slot, generated_body_name(side, slot));
    }
}

void emit_slot_table(const struct spec *spec, const struct side *side)
{
    printf("const struct jit_info_vtable %s_slots = {\n", side->prefix);
    LIST_EACH (slot, spec->slots)
        if (slot->kind != SLOT_NONE)
            printf("    .%s = %s_%s,\n", slot->c_name, side->prefix, slot->c_name);
    printf("};\n");
}

// The structures and tables as the JIT sees them, and the packed forms in which they are stored.
#include "shared/interface/generator/generator.h"

const char *c_declaration(const char *type, const char *name)
{
    return must_format("%s%s%s", type, type[strlen(type) - 1] == '*' ? "" : " ", name);
}

static const char *with_repeat(const struct member *member, const char *name)
{
    return member->repeat ? must_format("%s[%u]", name, member->repeat) : name;
}

const char *c_prototype(const struct slot *slot, const char *name)
{
    const char *parameters = "struct jit_info *self";
    LIST_EACH (parameter, slot->parameters) {
        const char *declarator = must_format("%s%s", parameter->direction == BY_VALUE ? "" : "*", parameter->name);
        parameters = must_format("%s, %s%s", parameters, parameter->direction == POINTER_IN ? "const " : "",
                                 c_declaration(parameter->type->c_type, declarator));
    }
    return must_format("%s(%s)", c_declaration(slot->result.type ? slot->result.type->c_type : "void", name),
                       parameters);
}

static void emit_native_structure(const struct type *type)
{
    printf("%s {\n", type->c_type);
    LIST_EACH (member, type->members) {
        // An `if` member shares its memory with the `unless` member after it.
        if (member->condition != NULL && !member->negated)
            printf("    union {\n");
        printf("    %s%s;\n", member->condition ? "    " : "",
               c_declaration(member->type->c_type, with_repeat(member, member->name)));
        if (member->negated)
            printf("    };\n");
    }
    printf("};\n_Static_assert(sizeof(%s) == %u, \"%s:%d: the runtime's size\");\n\n", type->c_type, type->native_size,
           type->place.file, type->place.line);
}

static char *upper_case(char *text)
{
    for (char *at = text; *at != '\0'; at++)
        *at = (char)toupper((unsigned char)*at);
    return text;
}

static void emit_meanings(const struct type *type)
{
    const char *prefix = upper_case(must_duplicate((type->listed != NULL ? type->listed : type)->name));
    if (type->listed != NULL)
        printf("static const %s %s[] = {\n", type->c_type, type->name);
    else
        printf("typedef %s %s_number;\n", type->c_type, type->name);
    LIST_EACH (meaning, type->meanings) {
        if (type->listed != NULL)
            printf("    %s_%s,\n", prefix, meaning->name);
        else
            printf("#define %s_%s ((%s)%#" PRIx64 ")\n", prefix, meaning->name, type->c_type, (uint64_t)meaning->value);
    }
    printf(type->listed != NULL ? "};\n\n" : "\n");
}

void emit_native_header(const struct spec *spec)
{
    printf("#pragma once\n\n#include \"shared/interface/jit.h\"\n#include \"shared/interface/layout.h\"\n\n"
           "#define PER_VERSION(name) __asm__(\"net%u_\" #name)\n"
           "extern const struct interface_layout port_layout PER_VERSION(layout);\n\n",
           spec->major);
    for (size_t i = 0; i < spec->type_count; i++)
        if (spec->types[i]->meanings.count > 0)
            emit_meanings(spec->types[i]);
        else if (spec->types[i]->viewed == NULL)
            emit_native_structure(spec->types[i]);
    printf("struct jit_info_vtable {\n");
    LIST_EACH (slot, spec->slots)
        if (slot->kind != SLOT_NONE)
            printf("    %s;\n", c_prototype(slot, must_format("(*%s)", slot->c_name)));
    printf("};\n");
}

const char *wire_c_type(const struct member *member)
{
    const struct type *type = member_stored_type(member);
    if (type->storage == STORED_RECORD)
        return must_format("struct wire_%s", type->name);
    return strcmp(type->c_type, "int32_t") == 0 ? "int32_t" : must_format("uint%u_t", 8 * member_wire_size(member));
}

const char *wire_field_name(const struct member *member)
{
    if (member->origin == FROM_PRESENCE)
        return must_format("wants_%s", member->name);
    return member->stored_as == builtin_type("inverse") ? must_format("not_%s", member->name) : member->name;
}

const char *packet_constant(const struct slot *slot)
{
    return upper_case(must_format("PACKET_%s", slot->c_name));
}

void emit_packet_ids(const struct spec *spec)
{
    printf("#pragma once\n\n");
    LIST_EACH (slot, spec->slots)
        if (slot->is_common)
            printf("enum { %s = %u };\n", packet_constant(slot), slot->packet);
    printf("\n#define RESULT_PACKETS {");
    for (unsigned id = 0; id < PACKET_ID_COUNT; id++)
        if (spec->results[id])
            printf("[%u] = true, ", id);
    printf("}\n");
}

static void emit_wire_structure(const char *tag, const struct members *members)
{
    printf("struct PACKED %s {\n", tag);
    LIST_EACH (member, *members)
        if (member_wire_size(member) > 0)
            printf("    %s %s;\n", wire_c_type(member), with_repeat(member, wire_field_name(member)));
    printf("};\n\n");
}

void emit_wire_header(const struct spec *spec)
{
    printf("#pragma once\n\n#include \"interface/native.h\"\n\n");
    for (size_t i = 0; i < spec->type_count; i++)
        if (spec->types[i]->storage == STORED_RECORD)
            emit_wire_structure(must_format("wire_%s", spec->types[i]->name), &spec->types[i]->members);
    LIST_EACH (slot, spec->slots) {
        if (slot->packet == 0 || slot->is_common)
            continue;
        printf("enum { %s = %u };\n\n", packet_constant(slot), slot->packet);
        if (slot->key_size > 0)
            emit_wire_structure(must_format("%s_key", slot->c_name), &slot->key);
        emit_wire_structure(must_format("%s_value", slot->c_name), &slot->value);
    }
}

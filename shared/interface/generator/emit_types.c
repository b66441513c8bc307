// The structures and tables as the JIT sees them, and the packed forms in which they are stored.
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "shared/base/bytes.h"
#include "shared/interface/generator/emit.h"
#include "shared/support/memory.h"

const char *c_declaration(const char *type, const char *name)
{
    return must_format("%s%s%s", type, type[strlen(type) - 1] == '*' ? "" : " ", name);
}

static const char *with_repeat(const struct member *member, const char *name)
{
    return member->repeat ? must_format("%s[%u]", name, member->repeat) : name;
}

void emit_prototype(const struct slot *slot, const char *name)
{
    printf("%s(struct %s *self", c_declaration(slot->result.type ? slot->result.type->c_type : "void", name),
           slot->interface);
    for (size_t i = 0; i < slot->parameters.count; i++) {
        const struct member *parameter = &slot->parameters.items[i];
        const char *declarator = must_format("%s%s", parameter->direction == BY_VALUE ? "" : "*", parameter->name);
        printf(", %s%s", parameter->direction == POINTER_IN ? "const " : "",
               c_declaration(parameter->type->c_type, declarator));
    }
    printf(")");
}

void emit_arguments(const struct slot *slot)
{
    for (size_t i = 0; i < slot->parameters.count; i++)
        printf(", %s", slot->parameters.items[i].name);
}

static void emit_native_structure(const struct type *type)
{
    printf("%s {\n", type->c_type);
    for (size_t i = 0; i < type->members->count; i++) {
        const struct member *member = &type->members->items[i];
        // An `if` member shares its memory with the `unless` member after it.
        if (member->condition != NULL && !member->negated)
            printf("    union {\n");
        printf("    %s%s;\n", member->condition ? "    " : "",
               c_declaration(member->type->c_type, with_repeat(member, member->name)));
        if (member->negated)
            printf("    };\n");
    }
    printf("};\n_Static_assert(sizeof(%s) == %u, \"the runtime's size\");\n\n", type->c_type, type->native_size);
}

static void emit_interface(const struct spec *spec, const char *interface)
{
    printf("struct %s {\n    const struct %s_vtable *vt;\n};\n\nstruct %s_vtable {\n", interface, interface, interface);
    for (size_t i = 0; i < spec->slot_count; i++) {
        if (slot_is_in(spec->slots[i], interface)) {
            printf("    ");
            emit_prototype(spec->slots[i], must_format("(*%s)", spec->slots[i]->c_name));
            printf(";\n");
        }
    }
    printf("};\n\n");
}

void emit_native_header(const struct spec *spec)
{
    printf("#pragma once\n\n#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n\n"
           "#include \"shared/base/guid.h\"\n\n");
    static const char *const handles[] = {"method", "class", "context", "field", "module", "object", "arg_list"};
    for (size_t i = 0; i < COUNT_OF(handles); i++)
        printf("typedef uint64_t %s_handle;\n", handles[i]);
    printf("typedef void (*trapped_function)(void *argument);\n\n");
    for (size_t i = 0; i < spec->type_count; i++)
        if (spec->types[i]->viewed == NULL)
            emit_native_structure(spec->types[i]);
    emit_interface(spec, "jit_info");
    emit_interface(spec, "jit_host");
    emit_interface(spec, "jit_compiler");
}

const char *wire_c_type(const struct member *member)
{
    const struct type *type = member_stored_type(member);
    if (type->storage == STORED_RECORD)
        return must_format("struct wire_%s", type->name);
    return type == builtin_type("i32") ? "int32_t" : must_format("uint%u_t", 8 * member_wire_size(member));
}

const char *wire_field_name(const struct member *member)
{
    if (member->origin == FROM_PRESENCE)
        return must_format("wants_%s", member->name);
    return member->stored_as == builtin_type("inverse") ? must_format("not_%s", member->name) : member->name;
}

const char *packet_constant(const struct slot *slot)
{
    char *constant = must_format("PACKET_%s", slot->c_name);
    for (char *at = constant; *at != '\0'; at++)
        *at = (char)toupper((unsigned char)*at);
    return constant;
}

static void emit_wire_structure(const char *tag, const struct members *members)
{
    printf("struct PACKED %s {\n", tag);
    for (size_t i = 0; i < members->count; i++) {
        const struct member *member = &members->items[i];
        if (member_wire_size(member) > 0)
            printf("    %s %s;\n", wire_c_type(member), with_repeat(member, wire_field_name(member)));
    }
    printf("};\n\n");
}

void emit_wire_header(const struct spec *spec)
{
    printf("#pragma once\n\n#include \"shared/format/notes.h\"\n\n");
    for (size_t i = 0; i < spec->type_count; i++)
        if (spec->types[i]->storage == STORED_RECORD)
            emit_wire_structure(must_format("wire_%s", spec->types[i]->name), spec->types[i]->members);
    for (size_t i = 0; i < spec->slot_count; i++) {
        const struct slot *slot = spec->slots[i];
        // shared/notes.h names the two packets that are the same in every version.
        if (slot->packet == 0 || strcmp(slot->name, "notes") == 0 || strcmp(slot->name, "resultChecksum") == 0)
            continue;
        printf("enum { %s = %u };\n\n", packet_constant(slot), slot->packet);
        if (slot->key_size > 0)
            emit_wire_structure(must_format("%s_key", slot->c_name), &slot->key);
        emit_wire_structure(must_format("%s_value", slot->c_name), &slot->value);
    }
}

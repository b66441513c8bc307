// The built-in types, and what follows from a member's type.
#include "shared/interface/generator/generator.h"

#include <stdarg.h>
#include <stdlib.h>

#define TYPE(name_, c_type_, storage_, native, wire, kind)                                                         \
    {                                                                                                              \
        .name = (name_), .c_type = (c_type_), .storage = (storage_), .native_size = (native), .wire_size = (wire), \
        .field_kind = (kind)                                                                                       \
    }

// Upstream widens small integers to 4 bytes.
static const struct type builtin_types[] = {
    TYPE("bool", "bool", STORED_SCALAR, 1, 4, "FIELD_UNSIGNED"),
    TYPE("inverse", "bool", STORED_SCALAR, 4, 4, "FIELD_UNSIGNED"),
    TYPE("u8", "uint8_t", STORED_SCALAR, 1, 4, "FIELD_UNSIGNED"),
    TYPE("u16", "uint16_t", STORED_SCALAR, 2, 4, "FIELD_UNSIGNED"),
    TYPE("u32", "uint32_t", STORED_SCALAR, 4, 4, "FIELD_UNSIGNED"),
    TYPE("u64", "uint64_t", STORED_SCALAR, 8, 8, "FIELD_UNSIGNED"),
    TYPE("i32", "int32_t", STORED_SCALAR, 4, 4, "FIELD_SIGNED"),
    TYPE("size", "size_t", STORED_SCALAR, 8, 8, "FIELD_UNSIGNED"),
    TYPE("bits", "uint32_t", STORED_SCALAR, 4, 4, "FIELD_BITS"),
    TYPE("bits64", "uint64_t", STORED_SCALAR, 8, 8, "FIELD_BITS"),
    TYPE("token", "uint32_t", STORED_SCALAR, 4, 4, "FIELD_BITS"),
    TYPE("random", "uint64_t", STORED_SCALAR, 8, 8, "FIELD_RANDOM"),
    TYPE("address", "uint64_t", STORED_SCALAR, 8, 8, "FIELD_ADDRESS"),
    TYPE("method", "method_handle", STORED_SCALAR, 8, 8, "FIELD_METHOD"),
    TYPE("class", "class_handle", STORED_SCALAR, 8, 8, "FIELD_CLASS"),
    TYPE("context", "context_handle", STORED_SCALAR, 8, 8, "FIELD_CONTEXT"),
    TYPE("field", "field_handle", STORED_SCALAR, 8, 8, "FIELD_ADDRESS"),
    TYPE("module", "module_handle", STORED_SCALAR, 8, 8, "FIELD_ADDRESS"),
    TYPE("object", "object_handle", STORED_SCALAR, 8, 8, "FIELD_ADDRESS"),
    TYPE("arg_list", "arg_list_handle", STORED_SCALAR, 8, 8, "FIELD_ADDRESS"),
    TYPE("string", "const char *", STORED_STRING, 8, 4, "FIELD_STRING"),
    TYPE("utf16", "const uint16_t *", STORED_BLOB, 8, 4, "FIELD_UTF16"),
    TYPE("words", "const uint32_t *", STORED_BLOB, 8, 4, "FIELD_BYTES"),
    TYPE("bytes", "const uint8_t *", STORED_BLOB, 8, 4, "FIELD_BYTES"),
    TYPE("signature", "const uint8_t *", STORED_BLOB, 8, 4, "FIELD_SIGNATURE"),
    TYPE("memory", "const uint8_t *", STORED_BLOB, 8, 4, "FIELD_MEMORY"),
    TYPE("array", "const void *", STORED_BLOB, 8, 4, "FIELD_ARRAY"),
    TYPE("handles", "const class_handle *", STORED_HANDLES, 8, 4, "FIELD_SIGNED"),
    TYPE("none", "void", STORED_NEVER, 0, 0, NULL),
    TYPE("char", "char", STORED_NEVER, 1, 0, NULL),
    TYPE("pointer", "void *", STORED_NEVER, 8, 0, NULL),
    TYPE("callback", "trapped_function", STORED_NEVER, 8, 0, NULL),
};

void spec_fail(struct place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: ", place.file, place.line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _Exit(1);
}

const struct type *builtin_type(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(builtin_types); i++)
        if (strcmp(builtin_types[i].name, name) == 0)
            return &builtin_types[i];
    return NULL;
}

const struct type *member_stored_type(const struct member *member)
{
    return member->stored_as != NULL ? member->stored_as : member->type;
}

unsigned member_wire_size(const struct member *member)
{
    const struct type *type = member_stored_type(member);
    return member->stored_as != NULL && type->storage == STORED_SCALAR ? type->native_size : type->wire_size;
}

const struct member *find_member(const struct members *members, const char *name)
{
    for (size_t i = 0; i < members->count; i++)
        if (strcmp(members->items[i].name, name) == 0)
            return &members->items[i];
    return NULL;
}

bool slot_keys_presence(const struct slot *slot, const struct member *parameter)
{
    for (size_t i = 0; i < slot->key.count; i++)
        if (slot->key.items[i].origin == FROM_PRESENCE && strcmp(slot->key.items[i].name, parameter->name) == 0)
            return true;
    return false;
}

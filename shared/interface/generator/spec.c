// The built-in types, and what follows from a member's type.
#include "shared/interface/generator/generator.h"

// Upstream widens small integers to 4 bytes.
static const struct type builtin_types[] = {
    {"bool", "bool", STORED_SCALAR, 1, 4, .field_kind = "FIELD_UNSIGNED"},
    {"inverse", "bool", STORED_SCALAR, 4, 4, .field_kind = "FIELD_UNSIGNED"},
    {"u8", "uint8_t", STORED_SCALAR, 1, 4, .field_kind = "FIELD_UNSIGNED"},
    {"u16", "uint16_t", STORED_SCALAR, 2, 4, .field_kind = "FIELD_UNSIGNED"},
    {"u32", "uint32_t", STORED_SCALAR, 4, 4, .field_kind = "FIELD_UNSIGNED"},
    {"u64", "uint64_t", STORED_SCALAR, 8, 8, .field_kind = "FIELD_UNSIGNED"},
    {"i32", "int32_t", STORED_SCALAR, 4, 4, .field_kind = "FIELD_SIGNED"},
    {"size", "size_t", STORED_SCALAR, 8, 8, .field_kind = "FIELD_UNSIGNED"},
    {"bits", "uint32_t", STORED_SCALAR, 4, 4, .field_kind = "FIELD_BITS"},
    {"bits64", "uint64_t", STORED_SCALAR, 8, 8, .field_kind = "FIELD_BITS"},
    {"token", "uint32_t", STORED_SCALAR, 4, 4, .field_kind = "FIELD_BITS", .has_tokens = true},
    {"token_kind", "uint32_t", STORED_SCALAR, 4, 4, .field_kind = "FIELD_BITS"},
    {"random", "uint64_t", STORED_SCALAR, 8, 8, .field_kind = "FIELD_RANDOM"},
    {"address", "uint64_t", STORED_SCALAR, 8, 8, .field_kind = "FIELD_ADDRESS"},
    {"method", "method_handle", STORED_SCALAR, 8, 8, .field_kind = "FIELD_METHOD"},
    {"class", "class_handle", STORED_SCALAR, 8, 8, .field_kind = "FIELD_CLASS"},
    {"context", "context_handle", STORED_SCALAR, 8, 8, .field_kind = "FIELD_CONTEXT"},
    {"field", "field_handle", STORED_SCALAR, 8, 8, .field_kind = "FIELD_ADDRESS"},
    {"module", "module_handle", STORED_SCALAR, 8, 8, .field_kind = "FIELD_ADDRESS"},
    {"object", "object_handle", STORED_SCALAR, 8, 8, .field_kind = "FIELD_ADDRESS"},
    {"arg_list", "arg_list_handle", STORED_SCALAR, 8, 8, .field_kind = "FIELD_ADDRESS"},
    {"string", "const char *", STORED_STRING, 8, 4, .field_kind = "FIELD_STRING"},
    {"utf16", "const uint16_t *", STORED_BLOB, 8, 4, .field_kind = "FIELD_UTF16"},
    {"words", "const uint32_t *", STORED_BLOB, 8, 4, .field_kind = "FIELD_BYTES"},
    {"bytes", "const uint8_t *", STORED_BLOB, 8, 4, .field_kind = "FIELD_BYTES"},
    {"il", "const uint8_t *", STORED_BLOB, 8, 4, .field_kind = "FIELD_BYTES", .has_tokens = true},
    {"signature", "const uint8_t *", STORED_BLOB, 8, 4, .field_kind = "FIELD_SIGNATURE"},
    {"signature_size", "uint32_t", STORED_SCALAR, 4, 4, .field_kind = "FIELD_UNSIGNED", .has_tokens = true},
    {"memory", "const uint8_t *", STORED_BLOB, 8, 4, .field_kind = "FIELD_MEMORY"},
    {"array", "const void *", STORED_BLOB, 8, 4, .field_kind = "FIELD_ARRAY"},
    {"handles", "const class_handle *", STORED_HANDLES, 8, 4, .field_kind = "FIELD_SIGNED"},
    {"none", "void", STORED_NEVER, 0, 0, .field_kind = NULL},
    {"char", "char", STORED_NEVER, 1, 0, .field_kind = NULL},
    {"pointer", "void *", STORED_NEVER, 8, 0, .field_kind = NULL},
    {"callback", "trapped_function", STORED_NEVER, 8, 0, .field_kind = NULL},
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
    LIST_EACH (member, *members)
        if (strcmp(member->name, name) == 0)
            return member;
    return NULL;
}

struct slot *find_slot(const struct spec *spec, const char *name)
{
    LIST_EACH (slot, spec->slots)
        if (strcmp(slot->name, name) == 0)
            return slot;
    return NULL;
}

bool slot_keys_presence(const struct slot *slot, const struct member *parameter)
{
    LIST_EACH (member, slot->key)
        if (member->origin == FROM_PRESENCE && strcmp(member->name, parameter->name) == 0)
            return true;
    return false;
}

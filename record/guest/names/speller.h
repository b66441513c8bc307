// The pieces of a name. Those that ask the runtime may throw.
#pragma once

#include "record/guest/names/names.h"

// What stands for any reference type in shared generic code.
#define CANONICAL_TYPE "System.__Canon"

// Those of the JIT's types (CorInfoType) that get special treatment.
enum jit_type {
    JIT_TYPE_VOID = 0x01,
    JIT_TYPE_NATIVE_INT = 0x0c,
    JIT_TYPE_NATIVE_UINT = 0x0d,
    JIT_TYPE_POINTER = 0x11,
    JIT_TYPE_BY_REF = 0x12,
    JIT_TYPE_VALUE_CLASS = 0x13,
    JIT_TYPE_CLASS = 0x14,
    JIT_TYPE_MASK = 0x3f,
};

struct speller {
    struct jit_info *runtime;
    struct name_buffer *buffer;
    struct name_parts parts;
    bool out_of_memory;
    bool canonical; // every reference type is spelled as CANONICAL_TYPE
    method_handle method;
    class_handle owner;
};

static inline uint32_t spelled_length(const struct speller *speller)
{
    return (uint32_t)speller->buffer->length;
}

// The buffer always has room for a terminator afterwards.
void spell_text(struct speller *speller, const char *text);
void spell_jit_type(struct speller *speller, uint32_t jit_type);
void spell_array_brackets(struct speller *speller, uint32_t rank);
// Whether the JIT spells a type of this kind by its class rather than by a word such as "int".
bool jit_type_has_class(uint32_t jit_type);

// These take handles, whose types are loaded already.
void spell_method_name(struct speller *speller);
// Returns where its type arguments begin.
uint32_t spell_class(struct speller *speller, class_handle class);
// As spell_class, but a primitive or an enum is its JIT type.
void spell_type(struct speller *speller, class_handle type);
void spell_method_arguments(struct speller *speller);

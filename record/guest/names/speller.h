// Builds a method's name as the JIT would. What has to be asked of the runtime is left to the version's port.
#pragma once

#include "record/guest/names/modules.h"
#include "shared/format/method_name.h"
#include "shared/interface/jit.h"

// What stands for any reference type in shared generic code.
#define CANONICAL_TYPE "System.__Canon"

// A name under construction. Zero it once and reuse it; it keeps its memory.
struct name_buffer {
    char *text;
    size_t length;
    size_t capacity;
};

struct speller {
    struct jit_info *runtime;
    struct name_buffer *buffer;
    struct name_parts parts;
    bool out_of_memory;
    bool canonical; // every reference type is spelled as CANONICAL_TYPE
    method_handle method;
    class_handle owner;
    // The JIT's word for a primitive, a pointer or a by-ref.
    void (*spell_primitive)(struct speller *speller, enum element_type element);
    // A type argument of the method or its class. Returns whether it is, or is made from, the canonical type.
    bool (*spell_variable)(struct speller *speller, enum element_type element, uint32_t index);
};

static inline uint32_t spelled_length(const struct speller *speller)
{
    return (uint32_t)speller->buffer->length;
}

// printClassName or printMethodName.
typedef size_t name_printer(struct jit_info *runtime, uint64_t handle, char *buffer, size_t capacity, size_t *required);

// The buffer always has room for a terminator afterwards.
void spell_text(struct speller *speller, const char *text);
void spell_printed(struct speller *speller, name_printer *print, uint64_t handle);
void spell_array_brackets(struct speller *speller, uint32_t rank);
// Ends the result, and adds ":this" if the first byte of the signature asks for it.
void spell_this(struct speller *speller, uint32_t convention);
// "(parameters):result:this", from a signature blob. The runtime would load each type that it was asked to name.
void spell_signature_from_blob(struct speller *speller, const struct module *module, struct span blob);

// Names by handle, for methods that are never unloaded. It takes no lock, and only grows.
// `name` then points into the cache.
bool name_cache_find(uint64_t method, struct method_name *name);
// Does nothing when the cache is full.
void name_cache_add(uint64_t method, const struct method_name *name);

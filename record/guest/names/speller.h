// Builds the names of methods and classes. What has to be asked of the runtime is left to the version's port.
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
    unsigned depth; // of classes within classes
    bool canonical; // every reference type is spelled as CANONICAL_TYPE
    // Not as the JIT would, but as definitions.h has it: the same on every version, and different for different types.
    bool exact;
    bool handle_structs_are_integers;
    bool seeks_value_array; // until a signature has had an array of enums or structs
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

// printClassName, printMethodName or printFieldName.
typedef size_t name_printer(struct jit_info *runtime, uint64_t handle, char *buffer, size_t capacity, size_t *required);

// The buffer always has room for a terminator afterwards.
void spell_bytes(struct speller *speller, const char *bytes, size_t size);
// Repeats a part of what is in the buffer.
void spell_again(struct speller *speller, uint32_t start, uint32_t end);
void spell_printed(struct speller *speller, name_printer *print, uint64_t handle);
void spell_array_brackets(struct speller *speller, uint32_t rank);
// The exact spelling's word for a primitive.
void spell_exact_primitive(struct speller *speller, enum element_type element);
// If the name from `start` on is that of a primitive, puts its word in the place of the name.
void spell_shorten_primitive(struct speller *speller, uint32_t start);

static inline void spell_text(struct speller *speller, const char *text)
{
    spell_bytes(speller, text, strlen(text));
}

// signature.c

// Ends the result, and adds ":this" if the first byte of the signature asks for it.
void spell_this(struct speller *speller, uint32_t convention);
// "(parameters):result:this", from a signature blob. The runtime would load each type that it was asked to name.
// Without a `module`, a type that the blob has only a token for is "class" or "struct".
void spell_signature_from_blob(struct speller *speller, const struct module *module, struct span blob);
// The generic type that a token names or whose member it names, then a method's type arguments. It may be nothing.
void spell_instantiation_of_token(struct speller *speller, const struct module *module, uint32_t token);
// How many type parameters the method has.
uint32_t signature_arity(struct span blob);

// All that is recorded of a handle. That of a class has only a name and a fingerprint.
struct description {
    struct method_name name; // the signature and the assembly follow its text, each with a terminator
    uint32_t signature_size;
    uint32_t size; // of all the texts
    uint64_t fingerprint;
    uint32_t token;
    const struct stored_module *module; // NULL for one that was built in memory
};

static inline const char *description_signature(const struct description *description)
{
    return description->name.text + description->name.parts.length + 1;
}

static inline const char *description_assembly(const struct description *description)
{
    return description_signature(description) + description->signature_size;
}

// name_cache.c keeps the descriptions of what is never unloaded. It takes no lock, and only grows.

bool name_cache_find(uint64_t handle, struct description *description);
// For a lookup to come: the first, and a while later the second.
void name_cache_prefetch_slot(uint64_t handle);
void name_cache_prefetch(uint64_t handle);
// Does nothing when the cache is full.
void name_cache_add(uint64_t handle, const struct description *description);

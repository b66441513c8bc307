// What a JIT library exports, which is the same in every version: its GUID has to be asked for through this.
#pragma once

#include <stddef.h>

#include "shared/base/guid.h"

typedef uint64_t method_handle, class_handle, context_handle, field_handle, module_handle, object_handle,
    arg_list_handle;
typedef void (*trapped_function)(void *argument);

// Only a version's ports know what is in these two.
struct method_info;
struct jit_info {
    const struct jit_info_vtable *vt;
};

struct jit_compiler {
    const struct jit_compiler_vtable *vt;
};

struct jit_compiler_vtable {
    uint32_t (*compile_method)(struct jit_compiler *self, struct jit_info *info, struct method_info *method,
                               uint32_t flags, uint8_t **entry, uint32_t *size);
    void (*process_shutdown_work)(struct jit_compiler *self, struct jit_info *info);
    void (*get_version_identifier)(struct jit_compiler *self, struct guid *guid);
    void (*set_target_os)(struct jit_compiler *self, uint32_t os);
};

struct jit_host {
    const struct jit_host_vtable *vt;
};

// Names and values are UTF-8, or UTF-16 where layout_has_utf16_options says so.
struct jit_host_vtable {
    void *(*allocate_memory)(struct jit_host *self, size_t size);
    void (*free_memory)(struct jit_host *self, void *block);
    int32_t (*get_int_config_value)(struct jit_host *self, const char *name, int32_t fallback);
    const char *(*get_string_config_value)(struct jit_host *self, const char *name);
    void (*free_string_config_value)(struct jit_host *self, const char *value);
    void *(*allocate_slab)(struct jit_host *self, size_t size, size_t *actual_size);
    void (*free_slab)(struct jit_host *self, void *slab, size_t size);
};

// The size of such a text with its terminator.
static inline size_t option_text_size(const char *text, bool is_utf16)
{
    size_t size = 0;
    while (text[size] != '\0' || text[size + is_utf16] != '\0')
        size += 1U + is_utf16;
    return size + 1 + is_utf16;
}

// A compile's output is a list of blocks, each after the one before it.
enum block_kind {
    BLOCK_HOT,
    BLOCK_COLD,
    BLOCK_DATA,
    BLOCK_KIND_COUNT
};

struct code_block {
    enum block_kind kind;
    uint32_t size;
    uint32_t alignment;
    uint64_t address; // where the code believes that it is
    uint8_t *writable;
};

// Puts it at the first aligned address from `start` on, and returns its end.
static inline uint64_t code_block_place(struct code_block *block, uint64_t start)
{
    block->address = (start + block->alignment - 1) & ~((uint64_t)block->alignment - 1);
    return block->address + block->size;
}

// From the start of the first block of each kind to the end of the last.
struct code_extents {
    uint64_t addresses[BLOCK_KIND_COUNT];
    uint32_t sizes[BLOCK_KIND_COUNT];
};

static inline void code_extents_add(struct code_extents *extents, const struct code_block *block)
{
    if (block->size == 0)
        return;
    if (extents->sizes[block->kind] == 0)
        extents->addresses[block->kind] = block->address;
    extents->sizes[block->kind] = (uint32_t)(block->address + block->size - extents->addresses[block->kind]);
}

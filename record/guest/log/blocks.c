// The code and data of a compile as the JIT wrote them.
#include "record/guest/log/capture.h"

void capture_add_block(struct capture *capture, struct code_block block)
{
    if (block.size == 0)
        return;
    code_extents_add(&capture->extents, &block);
    if (!capture->log.active)
        return;
    region_append(&capture->blocks, &block, sizeof block);
    // The JIT writes nothing into the gaps that alignment leaves.
    memset(block.writable, 0, block.size);
}

uint64_t capture_stored_address(const struct capture *capture, uint64_t address)
{
    // Only a compiler's blocks are moved, and it has no second view of them.
    const struct code_block *blocks = (const void *)capture->blocks.bytes;
    for (size_t i = 0; capture->setup->origin.host != HOST_RUNTIME && i < capture->blocks.size / sizeof *blocks; i++)
        if (address - (uintptr_t)blocks[i].writable < blocks[i].size)
            return blocks[i].address + (address - (uintptr_t)blocks[i].writable);
    return address;
}

void capture_save_unpatched(struct capture *capture, const void *writable, size_t size, uint64_t target)
{
    // On arm64 Windows the kind of an absolute address also stands for one instruction, the first of a pair.
    struct relocated_field *fields = (void *)capture->relocations.bytes;
    size_t count = capture->relocations.size / sizeof *fields;
    if (count > 0 && fields[count - 1].writable + sizeof(uint32_t) == writable && fields[count - 1].size > 0)
        fields[count - 1].size = sizeof(uint32_t);
    struct relocated_field field = {.writable = writable, .target = target, .size = size};
    copy_small((uint8_t *)&field.value, writable, size);
    region_append(&capture->relocations, &field, sizeof field);
}

static void copy_unpatched(const struct compile_products *products, uint8_t *copy, const struct code_block *block)
{
    memcpy(copy, block->writable, block->size);
    for (size_t i = products->relocation_count; i-- > 0;) {
        const struct relocated_field *field = &products->relocations[i];
        size_t offset = (uintptr_t)field->writable - (uintptr_t)block->writable;
        if (offset < block->size && field->size <= block->size - offset)
            copy_small(copy + offset, &field->value, field->size);
    }
}

void capture_gather_blocks(struct capture *capture)
{
    const struct code_extents *extents = &capture->extents;
    struct compile_products *products = &capture->products;
    size_t total = (size_t)extents->sizes[BLOCK_HOT] + extents->sizes[BLOCK_COLD] + extents->sizes[BLOCK_DATA];
    region_empty(&capture->code);
    uint8_t *copy = region_extend(&capture->code, total);
    if (copy == NULL || capture->blocks.failed || capture->relocations.failed) {
        capture->log.active = false;
        return;
    }
    memset(copy, 0, total);
    products->relocations = (const void *)capture->relocations.bytes;
    products->relocation_count = capture->relocations.size / sizeof *products->relocations;
    const struct code_block *blocks = (const void *)capture->blocks.bytes;
    for (enum block_kind kind = 0; kind < BLOCK_KIND_COUNT; copy += extents->sizes[kind++]) {
        products->blocks[kind] = (struct span){copy, extents->sizes[kind]};
        for (size_t i = 0; i < capture->blocks.size / sizeof *blocks; i++)
            if (blocks[i].kind == kind)
                copy_unpatched(products, copy + (blocks[i].address - extents->addresses[kind]), &blocks[i]);
    }
}

// The code and data of a compile as the JIT wrote them.
#include "record/guest/log/capture.h"

struct unpatched_field {
    const uint8_t *writable;
    uint64_t value;
    size_t size;
};

void capture_add_block(struct capture *capture, struct code_block block)
{
    if (block.size == 0)
        return;
    code_extents_add(&capture->extents, &block);
    region_append(&capture->blocks, &block, sizeof block);
    // The JIT writes nothing into the gaps that alignment leaves.
    if (capture->keeps_results && capture->log.active)
        memset(block.writable, 0, block.size);
}

void capture_save_unpatched(struct capture *capture, const void *writable, size_t size)
{
    struct unpatched_field field = {.writable = writable, .size = size};
    memcpy(&field.value, writable, size);
    region_append(&capture->unpatched, &field, sizeof field);
}

static void copy_unpatched(const struct capture *capture, uint8_t *copy, const struct code_block *block)
{
    memcpy(copy, block->writable, block->size);
    const struct unpatched_field *fields = (const void *)capture->unpatched.bytes;
    for (size_t i = capture->unpatched.size / sizeof *fields; i-- > 0;) {
        size_t offset = (uintptr_t)fields[i].writable - (uintptr_t)block->writable;
        if (offset < block->size && fields[i].size <= block->size - offset)
            memcpy(copy + offset, &fields[i].value, fields[i].size);
    }
}

uint32_t capture_encode_blocks(struct capture *capture, unsigned pool, enum block_kind kind)
{
    size_t size = capture->extents.sizes[kind];
    uint8_t *copy = size > 0 ? capture_scratch(capture, size) : NULL;
    if (copy == NULL)
        return BLOB_NONE;
    memset(copy, 0, size);
    const struct code_block *blocks = (const void *)capture->blocks.bytes;
    for (size_t i = 0; i < capture->blocks.size / sizeof *blocks; i++)
        if (blocks[i].kind == kind)
            copy_unpatched(capture, copy + (blocks[i].address - capture->extents.addresses[kind]), &blocks[i]);
    return capture_encode_blob(capture, pool, copy, size);
}

// The memory for a method's code and data, which the JIT asks for in chunks.
#include "record/port/port.h"

// crossgen2 and ilc align chunks within a block, not in memory, and keep those with code pointers in a block apart. So
// their data is stored as one block at this address, where nothing of theirs is.
#define COMPILERS_DATA_ADDRESS (UINT64_C(1) << 44)

void record_alloc_mem(struct jit_info *self, struct alloc_mem_arguments *arguments)
{
    struct capture *capture = capture_of(self);
    RUNTIME_CALL call = call_begin_unlogged(capture);
    capture->answers->alloc_mem(capture->runtime, arguments);
    capture->eh_count = arguments->eh_count;
    uint64_t data_end = COMPILERS_DATA_ADDRESS;
    const struct chunk *chunks = arguments->chunks;
    for (const struct chunk *chunk = chunks; chunk < chunks + arguments->chunk_count; chunk++) {
        enum block_kind kind = chunk->flags & ALLOCATION_HOT_CODE    ? BLOCK_HOT
                               : chunk->flags & ALLOCATION_COLD_CODE ? BLOCK_COLD
                                                                     : BLOCK_DATA;
        struct code_block block = {kind, chunk->size, chunk->alignment, chunk->address, chunk->writable};
        if (kind == BLOCK_DATA && capture->setup->origin.host != HOST_RUNTIME)
            data_end = code_block_place(&block, data_end);
        capture_add_block(capture, block);
    }
}

void capture_add_code(struct capture *capture)
{
    capture_store_code(capture, &(struct alloc_mem_value){0});
}

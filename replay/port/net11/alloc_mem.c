// The memory for a method's code and data, which the JIT asks for in chunks.
#include "replay/port/port.h"

enum {
    WIDEST_CONSTANT = 64
};

void replay_alloc_mem(struct jit_info *self, struct alloc_mem_arguments *arguments)
{
    struct chunk *chunks = arguments->chunks;
    struct code_block *blocks = replay_allocate(replay_of(self), arguments->chunk_count * sizeof *blocks);
    for (uint32_t i = 0; i < arguments->chunk_count; i++) {
        const struct chunk *chunk = &chunks[i];
        enum block_kind kind = chunk->flags & ALLOCATION_HOT_CODE    ? BLOCK_HOT
                               : chunk->flags & ALLOCATION_COLD_CODE ? BLOCK_COLD
                                                                     : BLOCK_DATA;
        blocks[i] = (struct code_block){.kind = kind, .size = chunk->size, .alignment = chunk->alignment};
        // crossgen2 and ilc leave code wherever it falls, and align data from the start of its first chunk.
        if ((replay_of(self)->jit_flags & JIT_FLAG_AOT) && (i == 0 || kind != blocks[i - 1].kind))
            blocks[i].alignment = kind == BLOCK_DATA ? WIDEST_CONSTANT : 1;
    }
    replay_place_blocks(replay_of(self), blocks, arguments->chunk_count);
    for (uint32_t i = 0; i < arguments->chunk_count; i++) {
        chunks[i].address = blocks[i].address;
        chunks[i].writable = blocks[i].writable;
    }
}

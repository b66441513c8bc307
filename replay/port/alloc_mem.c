// The memory for a method's code and data.
#include "replay/port/port.h"

static uint32_t data_alignment(uint32_t flags)
{
    return flags & ALLOCATION_DATA_64 ? 64 : flags & ALLOCATION_DATA_32 ? 32 : flags & ALLOCATION_DATA_16 ? 16 : 8;
}

void replay_alloc_mem(struct jit_info *self, struct alloc_mem_arguments *arguments)
{
    struct code_block blocks[] = {
        {.kind = BLOCK_HOT, .size = arguments->hot_size, .alignment = arguments->flags & ALLOCATION_CODE_32 ? 32 : 1},
        {.kind = BLOCK_COLD, .size = arguments->cold_size, .alignment = 1},
        {.kind = BLOCK_DATA, .size = arguments->data_size, .alignment = data_alignment(arguments->flags)},
    };
    replay_place_blocks(replay_of(self), blocks, COUNT_OF(blocks));
    arguments->hot = blocks[0].address;
    arguments->hot_writable = blocks[0].writable;
    arguments->cold = blocks[1].address;
    arguments->cold_writable = blocks[1].writable;
    arguments->data = blocks[2].address;
    arguments->data_writable = blocks[2].writable;
}

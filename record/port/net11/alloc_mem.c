// The memory for a method's code and data, which the JIT asks for in chunks.
#include "record/port/port.h"

void record_alloc_mem(struct jit_info *self, struct alloc_mem_arguments *arguments)
{
    struct capture *capture = capture_of(self);
    RUNTIME_CALL call = call_begin_unlogged(capture);
    capture->runtime->vt->alloc_mem(capture->runtime, arguments);
    capture->eh_count = arguments->eh_count;
    const struct chunk *chunks = arguments->chunks;
    for (const struct chunk *chunk = chunks; chunk < chunks + arguments->chunk_count; chunk++) {
        enum block_kind kind = chunk->flags & ALLOCATION_HOT_CODE    ? BLOCK_HOT
                               : chunk->flags & ALLOCATION_COLD_CODE ? BLOCK_COLD
                                                                     : BLOCK_DATA;
        capture_add_block(capture,
                          (struct code_block){kind, chunk->size, chunk->alignment, chunk->address, chunk->writable});
    }
}

void capture_add_code(struct capture *capture)
{
    struct alloc_mem_value value = {0};
    capture_encode_code(capture, &value);
    capture_add_result(capture, PACKET_ALLOC_MEM, RECORD(&(struct alloc_mem_key){0}), RECORD(&value));
}

// The memory for a method's code and data.
#include "record/port/port.h"

void record_alloc_mem(struct jit_info *self, struct alloc_mem_arguments *arguments)
{
    struct capture *capture = capture_of(self);
    RUNTIME_CALL call = call_begin_unlogged(capture);
    capture->answers->alloc_mem(capture->runtime, arguments);
    capture->eh_count = arguments->eh_count;
    capture->allocation_flags = arguments->flags;
    capture_add_block(capture,
                      (struct code_block){BLOCK_HOT, arguments->hot_size, 0, arguments->hot, arguments->hot_writable});
    capture_add_block(
        capture, (struct code_block){BLOCK_COLD, arguments->cold_size, 0, arguments->cold, arguments->cold_writable});
    capture_add_block(
        capture, (struct code_block){BLOCK_DATA, arguments->data_size, 0, arguments->data, arguments->data_writable});
}

void capture_add_code(struct capture *capture)
{
    capture_store_code(capture, &(struct alloc_mem_value){.flags = capture->allocation_flags});
}

// The slots through which the JIT hands over what it made.
#include "interface/replay_slots.h"
#include "shared/interface/contents.h"

// For a context that did not get as far as code, or has no notes. Nothing is ever mapped at a code address.
#define SPARE_CODE_ADDRESS UINT64_C(0x100000000000)

static uint64_t round_up(uint64_t address, uint64_t alignment)
{
    return (address + alignment - 1) & ~(alignment - 1);
}

static uint64_t data_alignment(uint32_t flags)
{
    return flags & 0x10 ? 64 : flags & 8 ? 32 : flags & 2 ? 16 : 8;
}

static uint8_t *writable_block(const struct replay *replay, enum block block)
{
    return replay->writable.bytes + (replay->blocks.addresses[block] - replay->blocks.addresses[BLOCK_HOT]);
}

// The blocks lie as the runtime's do. One buffer backs them all: the JIT assumes one distance to their writable views.
void replay_alloc_mem(struct jit_info *self, struct alloc_mem_arguments *arguments)
{
    struct replay *replay = replay_of(self);
    uint64_t recorded = replay->context->notes.header.code_address;
    uint64_t hot = round_up(recorded != 0 ? recorded : SPARE_CODE_ADDRESS, arguments->flags & 4 ? 32 : 1);
    uint64_t cold = hot + arguments->hot_size;
    uint64_t data = round_up(cold + arguments->cold_size, data_alignment(arguments->flags));
    replay->blocks =
        (struct code_blocks){{hot, cold, data}, {arguments->hot_size, arguments->cold_size, arguments->data_size}};
    size_t size = data + arguments->data_size - hot;
    replay->writable.size = 0;
    memset(buffer_extend(&replay->writable, size), 0, size);

    arguments->hot = hot;
    arguments->hot_writable = writable_block(replay, BLOCK_HOT);
    arguments->cold = arguments->cold_size > 0 ? cold : 0;
    arguments->cold_writable = arguments->cold_size > 0 ? writable_block(replay, BLOCK_COLD) : NULL;
    arguments->data = arguments->data_size > 0 ? data : 0;
    arguments->data_writable = arguments->data_size > 0 ? writable_block(replay, BLOCK_DATA) : NULL;
}

void *replay_alloc_gc_info(struct jit_info *self, size_t size)
{
    struct buffer *section = &replay_of(self)->compilation->sections[SECTION_GC_INFO];
    section->size = 0;
    return memset(buffer_extend(section, size), 0, size);
}

void replay_alloc_unwind_info(struct jit_info *self, uint64_t hot_code, uint64_t cold_code, uint32_t start,
                              uint32_t end, uint32_t size, const uint8_t *block, uint32_t function_kind)
{
    struct alloc_unwind_info_value info = {hot_code, cold_code, start, end, size, BLOB_NONE, function_kind};
    sections_add_unwind_info(replay_of(self)->compilation, &info, block);
}

void replay_record_relocation(struct jit_info *self, uint64_t location, void *writable, uint64_t target, uint16_t type,
                              int32_t delta)
{
    (void)writable;
    struct replay *replay = replay_of(self);
    sections_add_relocation(replay->compilation, &replay->blocks,
                            &(struct record_relocation_value){location, target, type, delta});
}

void replay_set_ehcount(struct jit_info *self, uint32_t count)
{
    sections_set_eh_count(replay_of(self)->compilation, count);
}

void replay_set_ehinfo(struct jit_info *self, uint32_t index, const struct eh_clause *clause)
{
    sections_set_eh_clause(replay_of(self)->compilation, index, clause);
}

static void replace_contents(struct buffer *buffer, const void *bytes, size_t size)
{
    buffer->size = 0;
    buffer_append(buffer, bytes, size);
}

void replay_set_patchpoint_info(struct jit_info *self, void *info)
{
    replace_contents(&replay_of(self)->compilation->sections[SECTION_PATCHPOINTS], info, patchpoint_info_size(info));
}

void replay_set_boundaries(struct jit_info *self, method_handle method, uint32_t count, void *mappings)
{
    (void)method;
    replace_contents(&replay_of(self)->boundaries, mappings, count * sizeof(struct offset_mapping));
}

void replay_set_vars(struct jit_info *self, method_handle method, uint32_t count, void *variables)
{
    (void)method;
    replace_contents(&replay_of(self)->variables, variables, count * sizeof(struct native_variable));
}

void replay_finish_outputs(struct replay *replay)
{
    struct compilation *compilation = replay->compilation;
    for (enum block block = BLOCK_HOT; block < BLOCK_COUNT; block++)
        if (replay->blocks.sizes[block] > 0)
            buffer_append(&compilation->sections[block == BLOCK_DATA ? SECTION_DATA : SECTION_CODE],
                          writable_block(replay, block), replay->blocks.sizes[block]);
    sections_set_debug_info(compilation, (struct span){replay->boundaries.bytes, replay->boundaries.size},
                            (struct span){replay->variables.bytes, replay->variables.size});
}

// The slots through which the JIT hands over what it made.
#include "replay/port/port.h"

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
    add_unwind_info(replay_of(self)->compilation, &info, block);
}

void replay_record_relocation(struct jit_info *self, uint64_t location, void *writable, uint64_t target,
                              relocation_number type, int32_t delta)
{
    (void)writable;
    struct replay *replay = replay_of(self);
    // For an async method's table the JIT gives the writable address, which in a compiler is the only one.
    uint64_t start = replay->extents.addresses[BLOCK_HOT];
    if (location - start >= replay->writable.size)
        location = start + (location - (uintptr_t)replay->writable.bytes);
    // crossgen2 throws from a relocation when it leaves the method to the runtime.
    if (replay->context->notes.header.ending == ENDING_THREW)
        replay_find(replay, PACKET_RECORD_RELOCATION, "");
    sections_add_relocation(replay->compilation, &replay->extents, (struct relocation){location, target, type, delta});
}

void replay_set_ehcount(struct jit_info *self, uint32_t count)
{
    sections_set_eh_count(replay_of(self)->compilation, count, sizeof(struct eh_clause));
}

void replay_set_ehinfo(struct jit_info *self, uint32_t index, const struct eh_clause *clause)
{
    sections_set_eh_clause(replay_of(self)->compilation, index, clause, sizeof *clause);
}

static void replace_contents(struct buffer *buffer, const void *bytes, size_t size)
{
    buffer->size = 0;
    buffer_append(buffer, bytes, size);
}

void replay_set_patchpoint_info(struct jit_info *self, void *info)
{
    replay_of(self)->events.has_patchpoints = true;
    replace_contents(&replay_of(self)->compilation->sections[SECTION_PATCHPOINTS], info, patchpoint_info_size(info));
}

void replay_set_boundaries(struct jit_info *self, method_handle method, uint32_t count, const void *mappings)
{
    (void)method;
    replace_contents(&replay_of(self)->boundaries, mappings, count * sizeof(struct offset_mapping));
}

void replay_set_vars(struct jit_info *self, method_handle method, uint32_t count, void *variables)
{
    (void)method;
    replace_contents(&replay_of(self)->variables, variables, count * sizeof(struct native_variable));
}

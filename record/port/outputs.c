// The slots through which the JIT hands over what it made.
#include "record/port/port.h"

void record_set_method_attribs(struct jit_info *self, method_handle method, uint32_t attributes)
{
    tier_events_note_attributes(&capture_of(self)->events, attributes);
    record_set_method_attribs_plainly(self, method, attributes);
}

void record_alloc_unwind_info(struct jit_info *self, uint64_t hot_code, uint64_t cold_code, uint32_t start,
                              uint32_t end, uint32_t size, const uint8_t *block, uint32_t function_kind)
{
    struct capture *capture = capture_of(self);
    if (capture->setup->keeps_functions && cold_code == 0) {
        region_append(&capture->functions, &(struct compiled_function){start, end, size},
                      sizeof(struct compiled_function));
        region_append(&capture->functions, block, size);
    }
    record_alloc_unwind_info_plainly(self, hot_code, cold_code, start, end, size, block, function_kind);
}

void *record_alloc_gc_info(struct jit_info *self, size_t size)
{
    struct capture *capture = capture_of(self);
    RUNTIME_CALL call = call_begin_unlogged(capture);
    void *info = capture->answers->alloc_gc_info(capture->runtime, size);
    capture->gc_info = (struct span){info, size};
    return info;
}

// crossgen2 throws from a relocation when it leaves the method to the runtime.
static void note_refused_relocation(struct capture *const *refused)
{
    if (*refused != NULL)
        call_log_add_refusal(&(*refused)->log, PACKET_RECORD_RELOCATION,
                             (uint32_t)((*refused)->relocations.size / sizeof(struct relocated_field)));
}

// The runtime patches the field at once, with a distance that a replay cannot always compute.
void record_record_relocation(struct jit_info *self, uint64_t location, void *writable, uint64_t target,
                              relocation_number type, int32_t delta)
{
    struct capture *capture = capture_of(self);
    if (capture->log.active) {
        // A call for thread-local storage is only marked, before the JIT has written it.
        size_t size = type == RELOCATION_ABSOLUTE_64 ? sizeof(uint64_t) : sizeof(uint32_t);
        capture_save_unpatched(capture, writable, type == RELOCATION_ARM64_TLS_CALL ? 0 : size, target);
        struct record_relocation_value value = {capture_stored_address(capture, location),
                                                capture_stored_address(capture, target), type, delta};
        capture_add_result(capture, PACKET_RECORD_RELOCATION, NO_KEY, RECORD(&value));
    }
    RUNTIME_CALL call = call_begin_unlogged(capture);
    // NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): the clean-up reads it.
    CLEANED_UP_BY(note_refused_relocation) struct capture *refused = capture;
    capture->answers->record_relocation(capture->runtime, location, writable, target, type, delta);
    refused = NULL; // NOLINT(clang-analyzer-deadcode.DeadStores)
}

// These two copy before they forward, because the runtime takes the memory over.

void record_set_patchpoint_info(struct jit_info *self, void *info)
{
    struct capture *capture = capture_of(self);
    capture->events.has_patchpoints = true;
    struct set_patchpoint_info_value value = {
        capture_encode_blob(capture, PACKET_SET_PATCHPOINT_INFO, info, patchpoint_info_size(info))};
    capture_add_result(capture, PACKET_SET_PATCHPOINT_INFO, RECORD(&(struct set_patchpoint_info_key){0}),
                       RECORD(&value));
    RUNTIME_CALL call = call_begin_unlogged(capture);
    capture->runtime->vt->set_patchpoint_info(capture->runtime, info);
}

void record_set_vars(struct jit_info *self, method_handle method, uint32_t count, void *variables)
{
    struct capture *capture = capture_of(self);
    size_t size = count * sizeof(struct native_variable);
    uint8_t *copy = size > 0 ? capture_scratch(capture, size) : NULL;
    if (copy != NULL)
        native_variables_clear_garbage(memcpy(copy, variables, size), count);
    struct set_vars_value value = {method, count, capture_encode_blob(capture, PACKET_SET_VARS, copy, size)};
    capture_add_result(capture, PACKET_SET_VARS, RECORD(&(struct set_vars_key){0}), RECORD(&value));
    RUNTIME_CALL call = call_begin_unlogged(capture);
    capture->answers->set_vars(capture->runtime, method, count, variables);
}

static uint32_t encode_blocks(struct capture *capture, enum block_kind kind)
{
    struct span blocks = capture->products.blocks[kind];
    return capture_encode_blob(capture, PACKET_ALLOC_MEM, blocks.bytes, blocks.size);
}

void capture_store_code(struct capture *capture, struct alloc_mem_value *value)
{
    const struct code_extents *extents = &capture->extents;
    value->eh_count = capture->eh_count;
    value->hot_size = extents->sizes[BLOCK_HOT];
    value->cold_size = extents->sizes[BLOCK_COLD];
    value->data_size = extents->sizes[BLOCK_DATA];
    value->hot_address = extents->addresses[BLOCK_HOT];
    value->cold_address = extents->addresses[BLOCK_COLD];
    value->data_address = extents->addresses[BLOCK_DATA];
    value->hot = encode_blocks(capture, BLOCK_HOT);
    value->cold = encode_blocks(capture, BLOCK_COLD);
    value->data = encode_blocks(capture, BLOCK_DATA);
    capture_add_result(capture, PACKET_ALLOC_MEM, RECORD(&(struct alloc_mem_key){0}), RECORD(value));
}

void capture_add_outputs(struct capture *capture, const uint8_t *entry)
{
    const struct compile_facts *facts = &capture->facts;
    capture_add_result(capture, PACKET_COMPILE_RESULT, RECORD(&(struct compile_result_key){0}),
                       RECORD(&(struct compile_result_value){(uintptr_t)entry, facts->code_size, facts->result_code}));
    if (entry == NULL || !capture->log.active)
        return;
    capture_gather_blocks(capture);
    if (!capture->keeps_results)
        return;
    capture_add_code(capture);
    struct span gc_info = capture->gc_info;
    struct alloc_gc_info_value value = {
        gc_info.size, capture_encode_blob(capture, PACKET_ALLOC_GC_INFO, gc_info.bytes, gc_info.size)};
    capture_add_result(capture, PACKET_ALLOC_GC_INFO, RECORD(&(struct alloc_gc_info_key){0}), RECORD(&value));
}

// The slots through which the JIT hands over what it made.
#include "interface/record_slots.h"
#include "shared/interface/contents.h"

struct unpatched_field {
    const uint8_t *writable;
    uint64_t value;
    size_t size;
};

void record_set_method_attribs(struct jit_info *self, method_handle method, uint32_t attributes)
{
    tier_events_note_attributes(&capture_of(self)->events, attributes);
    record_set_method_attribs_plainly(self, method, attributes);
}

void record_alloc_mem(struct jit_info *self, struct alloc_mem_arguments *arguments)
{
    struct capture *capture = capture_of(self);
    RUNTIME_CALL call = call_begin_unlogged(capture);
    capture->runtime->vt->alloc_mem(capture->runtime, arguments);
    capture->blocks = *arguments;
}

void *record_alloc_gc_info(struct jit_info *self, size_t size)
{
    struct capture *capture = capture_of(self);
    RUNTIME_CALL call = call_begin_unlogged(capture);
    void *info = capture->runtime->vt->alloc_gc_info(capture->runtime, size);
    capture->gc_info = (struct span){info, size};
    return info;
}

// The runtime patches the field at once, with a distance that a replay cannot always compute.
void record_record_relocation(struct jit_info *self, uint64_t location, void *writable, uint64_t target, uint16_t type,
                              int32_t delta)
{
    struct capture *capture = capture_of(self);
    if (capture->keeps_results && capture->log.active) {
        struct unpatched_field field = {.writable = writable, .size = relocation_field_size(type)};
        memcpy(&field.value, writable, field.size);
        region_append(&capture->unpatched, &field, sizeof field);
        capture_add_result(capture, PACKET_RECORD_RELOCATION, NO_KEY,
                           RECORD(&(struct record_relocation_value){location, target, type, delta}));
    }
    RUNTIME_CALL call = call_begin_unlogged(capture);
    capture->runtime->vt->record_relocation(capture->runtime, location, writable, target, type, delta);
}

// These three copy before they forward, because the runtime takes the memory over.

void record_set_patchpoint_info(struct jit_info *self, void *info)
{
    struct capture *capture = capture_of(self);
    struct set_patchpoint_info_value value = {
        capture_encode_blob(capture, PACKET_SET_PATCHPOINT_INFO, info, patchpoint_info_size(info))};
    capture_add_result(capture, PACKET_SET_PATCHPOINT_INFO, RECORD(&(struct set_patchpoint_info_key){0}),
                       RECORD(&value));
    RUNTIME_CALL call = call_begin_unlogged(capture);
    capture->runtime->vt->set_patchpoint_info(capture->runtime, info);
}

void record_set_boundaries(struct jit_info *self, method_handle method, uint32_t count, void *mappings)
{
    struct capture *capture = capture_of(self);
    struct set_boundaries_value value = {
        method, count,
        capture_encode_blob(capture, PACKET_SET_BOUNDARIES, mappings, count * sizeof(struct offset_mapping))};
    capture_add_result(capture, PACKET_SET_BOUNDARIES, RECORD(&(struct set_boundaries_key){0}), RECORD(&value));
    RUNTIME_CALL call = call_begin_unlogged(capture);
    capture->runtime->vt->set_boundaries(capture->runtime, method, count, mappings);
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
    capture->runtime->vt->set_vars(capture->runtime, method, count, variables);
}

static uint32_t encode_unpatched_block(struct capture *capture, const uint8_t *writable, size_t size)
{
    uint8_t *copy = size > 0 ? capture_scratch(capture, size) : NULL;
    if (copy == NULL)
        return BLOB_NONE;
    memcpy(copy, writable, size);
    const struct unpatched_field *fields = (const void *)capture->unpatched.bytes;
    for (size_t i = capture->unpatched.size / sizeof *fields; i-- > 0;) {
        size_t offset = (uintptr_t)fields[i].writable - (uintptr_t)writable;
        if (offset < size && fields[i].size <= size - offset)
            memcpy(copy + offset, &fields[i].value, fields[i].size);
    }
    return capture_encode_blob(capture, PACKET_ALLOC_MEM, copy, size);
}

static void add_blocks(struct capture *capture)
{
    const struct alloc_mem_arguments *blocks = &capture->blocks;
    struct alloc_mem_value value = {
        .hot_size = blocks->hot_size,
        .cold_size = blocks->cold_size,
        .data_size = blocks->data_size,
        .eh_count = blocks->eh_count,
        .flags = blocks->flags,
        .hot_address = blocks->hot,
        .cold_address = blocks->cold_size > 0 ? blocks->cold : 0,
        .data_address = blocks->data_size > 0 ? blocks->data : 0,
    };
    value.hot = encode_unpatched_block(capture, blocks->hot_writable, blocks->hot_size);
    value.cold = encode_unpatched_block(capture, blocks->cold_writable, blocks->cold_size);
    value.data = encode_unpatched_block(capture, blocks->data_writable, blocks->data_size);
    capture_add_result(capture, PACKET_ALLOC_MEM, RECORD(&(struct alloc_mem_key){0}), RECORD(&value));
}

void capture_add_outputs(struct capture *capture, const uint8_t *entry)
{
    const struct compile_facts *facts = &capture->facts;
    capture_add_result(capture, PACKET_COMPILE_RESULT, RECORD(&(struct compile_result_key){0}),
                       RECORD(&(struct compile_result_value){(uintptr_t)entry, facts->code_size, facts->result_code}));
    if (entry == NULL || !capture->keeps_results)
        return;
    add_blocks(capture);
    struct span gc_info = capture->gc_info;
    struct alloc_gc_info_value value = {
        gc_info.size, capture_encode_blob(capture, PACKET_ALLOC_GC_INFO, gc_info.bytes, gc_info.size)};
    capture_add_result(capture, PACKET_ALLOC_GC_INFO, RECORD(&(struct alloc_gc_info_key){0}), RECORD(&value));
}

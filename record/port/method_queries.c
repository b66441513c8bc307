// Irregular queries about the method being compiled: its flags, OSR entry and profile.
#include <stdlib.h>

#include "record/port/port.h"

uint32_t record_get_jit_flags(struct jit_info *self, struct jit_flags *flags, uint32_t size)
{
    struct capture *capture = capture_of(self);
    struct get_jit_flags_key key = {0};
    RUNTIME_CALL call = call_begin(capture, PACKET_GET_JIT_FLAGS, RECORD(&key));
    uint32_t written = capture->runtime->vt->get_jit_flags(capture->runtime, flags, size);
    flags->flags = capture->jit_flags;
    call_answered(&call, RECORD(&(struct get_jit_flags_value){
                             capture_encode_blob(capture, PACKET_GET_JIT_FLAGS, flags, written), written}));
    return written;
}

void *record_get_osr_info(struct jit_info *self, uint32_t *il_offset)
{
    struct capture *capture = capture_of(self);
    struct get_osr_info_key key = {0};
    RUNTIME_CALL call = call_begin(capture, PACKET_GET_OSR_INFO, RECORD(&key));
    void *info = capture->runtime->vt->get_osr_info(capture->runtime, il_offset);
    size_t size = info != NULL ? patchpoint_info_size(info) : 0;
    call_answered(&call, RECORD(&(struct get_osr_info_value){
                             capture_encode_blob(capture, PACKET_GET_OSR_INFO, info, size), *il_offset}));
    return info;
}

static size_t profile_size(const struct pgo_schema_entry *schema, uint32_t count)
{
    size_t size = 0;
    for (uint32_t i = 0; i < count; i++) {
        size_t entry_size = pgo_entry_data_size(schema[i].kind, schema[i].count);
        if (entry_size > 0 && schema[i].offset + entry_size > size)
            size = schema[i].offset + entry_size;
    }
    return size;
}

// Running code updates a profile while the JIT reads it, so the JIT gets the very copy that is recorded.
static void *snapshot_profile(struct capture *capture, const struct pgo_schema_entry *schema, uint32_t count,
                              void *data, size_t size)
{
    struct held_copy *copy = calloc(1, sizeof *copy + size);
    if (copy == NULL) {
        capture->log.active = false;
        return data;
    }
    *copy = (struct held_copy){capture->held_copies, schema, count};
    capture->held_copies = copy;
    for (uint32_t i = 0; i < count; i++) {
        size_t end = schema[i].offset + pgo_entry_data_size(schema[i].kind, schema[i].count);
        size_t item_size = pgo_entry_data_size(schema[i].kind, 1);
        // An item at a time, so that none is torn.
        for (size_t at = schema[i].offset; at < end; at += item_size) {
            const void *item = (const uint8_t *)data + at;
            uint64_t value =
                item_size == sizeof(uint64_t) ? *(const volatile uint64_t *)item : *(const volatile uint32_t *)item;
            memcpy((uint8_t *)copy->words + at, &value, item_size);
        }
    }
    return copy->words;
}

void capture_profile(struct capture *capture, struct get_pgo_instrumentation_results_value *value, const void *schema,
                     uint32_t count, void **data)
{
    const unsigned id = PACKET_GET_PGO_INSTRUMENTATION_RESULTS;
    value->schema = value->data = BLOB_NONE;
    if (schema == NULL || !capture->log.active)
        return;
    value->count = count;
    value->schema = capture_encode_blob(capture, id, schema, count * sizeof(struct pgo_schema_entry));
    if (*data == NULL)
        return;
    // At least a word, because the JIT tells a profile without data from one whose data is empty.
    size_t size = profile_size(schema, count);
    value->data_size = (uint32_t)(size > 0 ? size : sizeof(uint64_t));
    *data = snapshot_profile(capture, schema, count, *data, value->data_size);
    value->data = capture_encode_blob(capture, id, *data, value->data_size);
}

int32_t record_alloc_pgo_instrumentation_by_schema(struct jit_info *self, method_handle method,
                                                   struct pgo_schema_entry *schema, uint32_t count, uint64_t *data)
{
    const unsigned id = PACKET_ALLOC_PGO_INSTRUMENTATION_BY_SCHEMA;
    struct capture *capture = capture_of(self);
    capture->events.instrumented = true;
    *data = 0;
    RUNTIME_CALL call = call_begin(capture, id, RECORD(&method));
    int32_t result =
        capture->runtime->vt->alloc_pgo_instrumentation_by_schema(capture->runtime, method, schema, count, data);
    uint32_t stored = capture_encode_blob(capture, id, schema, count * sizeof *schema);
    call_answered(&call, RECORD(&(struct alloc_pgo_instrumentation_by_schema_value){*data, stored, count, result}));
    return result;
}

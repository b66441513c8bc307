// The irregular queries.
#include <stdlib.h>

#include "replay/port/port.h"
#include "shared/interface/stack_guard.h"

// Upstream stores one answer for each key, and adds the effect of setMethodAttribs itself. Our notes have the real
// ones.
static uint32_t inlining_flag(const struct replay *replay, method_handle method)
{
    LIST_EACH (inlinee, replay->bad_inlinees)
        if (*inlinee == method)
            return METHOD_FLAG_DONT_INLINE;
    return 0;
}

void replay_set_method_attribs(struct jit_info *self, method_handle method, uint32_t attributes)
{
    struct replay *replay = replay_of(self);
    tier_events_note_attributes(&replay->events, attributes);
    if (!replay->context->has_notes && (attributes & ATTRIBUTE_BAD_INLINEE))
        LIST_ADD(replay->bad_inlinees) = method;
}

uint32_t replay_get_method_attribs(struct jit_info *self, method_handle method)
{
    return replay_get_method_attribs_plainly(self, method) | inlining_flag(replay_of(self), method);
}

void replay_get_call_info(struct jit_info *self, const struct resolved_token *token,
                          const struct resolved_token *constrained, method_handle caller, uint32_t flags,
                          struct call_info *info)
{
    replay_get_call_info_plainly(self, token, constrained, caller, flags, info);
    info->method_flags |= inlining_flag(replay_of(self), info->method);
    observe_call(replay_of(self), info);
}

void replay_get_gs_cookie(struct jit_info *self, uint64_t *cookie, uint64_t *cookie_address)
{
    struct replay *replay = replay_of(self);
    replay_get_gs_cookie_plainly(self, cookie, cookie_address);
    if (replay->settings->steadies_guard && steady_stack_guard(*cookie) != *cookie) {
        replay->compilation->guard_moved_code = *cookie <= UINT16_MAX || *cookie > INT32_MAX;
        *cookie = steady_stack_guard(*cookie);
    }
}

// An answer that was recorded under other flags holds too, when they differ only in what the runtime ignores.
void replay_get_function_entry_point(struct jit_info *self, method_handle method, struct const_lookup *entry,
                                     uint32_t access_flags)
{
    static const uint32_t flips[] = {0, ACCESS_NOT_NULL, ACCESS_SAME_THIS, ACCESS_NOT_NULL | ACCESS_SAME_THIS};
    const struct map *map = replay_map(replay_of(self), PACKET_GET_FUNCTION_ENTRY_POINT);
    size_t flip = 0;
    while (flip < COUNT_OF(flips) &&
           map_find(map, &(struct get_function_entry_point_key){method, access_flags ^ flips[flip]}) == NULL)
        flip++;
    replay_get_function_entry_point_plainly(self, method, entry, access_flags ^ flips[flip % COUNT_OF(flips)]);
}

// Older notes come with an absent token stored as zeros.
bool replay_get_tail_call_helpers(struct jit_info *self, const struct resolved_token *token, const struct sig_info *sig,
                                  uint32_t flags, struct tail_call_helpers *helpers)
{
    struct replay *replay = replay_of(self);
    if (token != NULL || !notes_predate(&replay->context->notes, FEATURE_ABSENT_TOKENS))
        return replay_get_tail_call_helpers_plainly(self, token, sig, flags, helpers);
    struct get_tail_call_helpers_key key = {.flags = flags};
    encode_sig_info(replay, PACKET_GET_TAIL_CALL_HELPERS, &key.sig, sig);
    const struct get_tail_call_helpers_value *value = replay_find(replay, PACKET_GET_TAIL_CALL_HELPERS, &key);
    if (value == NULL)
        return replay_get_tail_call_helpers_plainly(self, token, sig, flags, helpers);
    decode_tail_call_helpers(replay, PACKET_GET_TAIL_CALL_HELPERS, &value->helpers, helpers);
    return value->result;
}

bool replay_resolve_virtual_method(struct jit_info *self, struct devirtualization *info)
{
    struct replay *replay = replay_of(self);
    struct resolve_virtual_method_key key = {info->virtual_method, info->object_class, info->context,
                                             .has_token = info->virtual_token != NULL};
    if (info->virtual_token != NULL)
        encode_resolved_token(replay, PACKET_RESOLVE_TOKEN, &key.token, info->virtual_token);
    const struct resolve_virtual_method_value *value = replay_answer(replay, PACKET_RESOLVE_VIRTUAL_METHOD, &key);
    decode_devirtualization_answer(replay, PACKET_RESOLVE_TOKEN, &value->answer, info);
    if (value->result)
        observe_devirtualization(replay, info->virtual_method, info->method);
    return value->result;
}

bool replay_convert_pinvoke_calli_to_call(struct jit_info *self, struct resolved_token *token, bool must_convert)
{
    (void)must_convert;
    struct convert_pinvoke_calli_to_call_key key = {token->scope, token->token};
    const struct convert_pinvoke_calli_to_call_value *value =
        replay_answer(replay_of(self), PACKET_CONVERT_PINVOKE_CALLI_TO_CALL, &key);
    if (value->method == 0)
        return false;
    token->method = value->method;
    // ilc also gives the stub's class. The packet has no place for it, but the JIT's next question repeats it.
    const struct map *calls = replay_map(replay_of(self), PACKET_GET_CALL_INFO);
    for (uint32_t i = 0; i < calls->count; i++) {
        const struct get_call_info_key *call = map_key(calls, i);
        if (call->token.method == value->method)
            token->cls = call->token.cls;
    }
    return true;
}

int32_t replay_get_string_literal(struct jit_info *self, module_handle module, uint32_t token, uint16_t *buffer,
                                  int32_t capacity, int32_t start)
{
    struct replay *replay = replay_of(self);
    struct get_string_literal_key key = {module, token, capacity, start};
    const struct get_string_literal_value *value = replay_answer(replay, PACKET_GET_STRING_LITERAL, &key);
    int32_t copied = value->length < capacity ? value->length : capacity;
    if (copied > 0)
        replay_copy_blob(replay, PACKET_GET_STRING_LITERAL, value->characters, buffer, (size_t)copied * sizeof *buffer);
    return value->length;
}

uint32_t replay_get_class_gclayout(struct jit_info *self, class_handle cls, uint8_t *slots)
{
    struct replay *replay = replay_of(self);
    const struct get_class_gclayout_value *value = replay_answer(replay, PACKET_GET_CLASS_GCLAYOUT, &cls);
    replay_copy_blob(replay, PACKET_GET_CLASS_GCLAYOUT, value->slots, slots, value->slot_count);
    return value->result;
}

uint32_t replay_get_type_layout(struct jit_info *self, class_handle cls, struct type_layout_node *nodes, size_t *count)
{
    struct replay *replay = replay_of(self);
    struct partial_type_layout_key key = {cls, *count};
    unsigned id = PACKET_PARTIAL_TYPE_LAYOUT;
    const struct get_type_layout_value *value = replay_find(replay, id, &key);
    if (value == NULL) {
        id = PACKET_GET_TYPE_LAYOUT;
        value = replay_answer(replay, id, &cls);
        bool is_exact = value->result == TYPE_LAYOUT_PARTIAL ? value->count == *count : value->count <= *count;
        // Upstream cuts a longer answer short, which gives other field counts than the runtime does.
        if (!is_exact && (replay->context->has_notes || value->count < *count))
            replay_miss(replay, PACKET_PARTIAL_TYPE_LAYOUT, &key);
    }
    bool is_cut = value->count > *count;
    if (!is_cut)
        *count = value->count;
    const struct wire_type_layout_node *stored =
        (const void *)replay_decode_blob(replay, id, value->nodes, *count * sizeof *stored);
    for (size_t i = 0; stored != NULL && i < *count; i++)
        decode_type_layout_node(replay, id, &stored[i], &nodes[i]);
    return is_cut ? TYPE_LAYOUT_PARTIAL : value->result;
}

int32_t replay_get_exact_classes(struct jit_info *self, class_handle base, int32_t capacity, class_handle *classes)
{
    struct replay *replay = replay_of(self);
    struct get_exact_classes_key key = {base, capacity};
    const struct get_exact_classes_value *value = replay_answer(replay, PACKET_GET_EXACT_CLASSES, &key);
    if (value->count > 0 && value->count <= capacity)
        replay_copy_blob(replay, PACKET_GET_EXACT_CLASSES, value->classes, classes,
                         (size_t)value->count * sizeof *classes);
    return value->count;
}

static bool answer_with_content(struct replay *replay, unsigned id, const void *key, uint8_t *buffer, int32_t size)
{
    const struct get_object_content_value *value = replay_answer(replay, id, key);
    if (value->result && size > 0)
        replay_copy_blob(replay, id, value->content, buffer, (size_t)size);
    return value->result;
}

bool replay_get_static_field_content(struct jit_info *self, field_handle field, uint8_t *buffer, int32_t size,
                                     int32_t offset, bool ignore_movable)
{
    struct get_static_field_content_key key = {field, size, ignore_movable, offset};
    return answer_with_content(replay_of(self), PACKET_GET_STATIC_FIELD_CONTENT, &key, buffer, size);
}

bool replay_get_object_content(struct jit_info *self, object_handle object, uint8_t *buffer, int32_t size,
                               int32_t offset)
{
    struct get_object_content_key key = {object, size, offset};
    return answer_with_content(replay_of(self), PACKET_GET_OBJECT_CONTENT, &key, buffer, size);
}

uint32_t replay_get_jit_flags(struct jit_info *self, struct jit_flags *flags, uint32_t size)
{
    struct replay *replay = replay_of(self);
    const struct get_jit_flags_value *value =
        replay_answer(replay, PACKET_GET_JIT_FLAGS, &(struct get_jit_flags_key){0});
    replay_copy_blob(replay, PACKET_GET_JIT_FLAGS, value->flags, flags, value->size < size ? value->size : size);
    replay->knows_flags = value->flags != BLOB_NONE && value->size >= sizeof flags->flags;
    if (replay->knows_flags)
        flags->flags = jit_settings_apply_alt_jit(replay->settings, flags->flags, JIT_FLAG_ALT_JIT);
    replay->jit_flags = replay->knows_flags ? flags->flags : 0;
    return value->size;
}

void *replay_get_osr_info(struct jit_info *self, uint32_t *il_offset)
{
    struct replay *replay = replay_of(self);
    const struct get_osr_info_value *value = replay_answer(replay, PACKET_GET_OSR_INFO, &(struct get_osr_info_key){0});
    *il_offset = value->il_offset;
    const uint8_t *header =
        replay_decode_blob(replay, PACKET_GET_OSR_INFO, value->info, sizeof(struct patchpoint_header));
    return replay_clone_blob(replay, PACKET_GET_OSR_INFO, value->info, header ? patchpoint_info_size(header) : 0);
}

const struct get_pgo_instrumentation_results_value *replay_profile(struct replay *replay, method_handle method,
                                                                   void **schema, uint32_t *count, void **data)
{
    const unsigned id = PACKET_GET_PGO_INSTRUMENTATION_RESULTS;
    const struct get_pgo_instrumentation_results_value *value = replay_answer(replay, id, &method);
    *schema = replay_clone_blob(replay, id, value->schema, value->count * sizeof(struct pgo_schema_entry));
    // The JIT tells a profile whose schema is empty from none.
    if (*schema == NULL && value->result >= 0)
        *schema = replay_allocate(replay, sizeof(struct pgo_schema_entry));
    *count = value->count;
    *data = replay_clone_blob(replay, id, value->data, value->data_size);
    return value;
}

int32_t replay_alloc_pgo_instrumentation_by_schema(struct jit_info *self, method_handle method,
                                                   struct pgo_schema_entry *schema, uint32_t count, uint64_t *data)
{
    const unsigned id = PACKET_ALLOC_PGO_INSTRUMENTATION_BY_SCHEMA;
    struct replay *replay = replay_of(self);
    replay->events.instrumented = true;
    const struct alloc_pgo_instrumentation_by_schema_value *value = replay_answer(replay, id, &method);
    const struct wire_pgo_schema_entry *stored =
        (const void *)replay_decode_blob(replay, id, value->schema, value->count * sizeof *stored);
    if (value->count != count || (stored == NULL && count > 0))
        replay_miss(replay, id, &method);
    // The runtime lays the data out by the kinds and counts, so its answer holds for no others.
    for (uint32_t i = 0; i < count; i++) {
        if (stored[i].kind != schema[i].kind || stored[i].count != schema[i].count)
            replay_miss(replay, id, &method);
        schema[i].offset = stored[i].offset;
    }
    *data = value->data;
    return value->result;
}

void *replay_allocate_array(struct jit_info *self, size_t size)
{
    return replay_allocate(replay_of(self), size);
}

void *replay_long_lifetime_malloc(struct jit_info *self, size_t size)
{
    (void)self;
    return malloc(size);
}

void replay_long_lifetime_free(struct jit_info *self, void *block)
{
    (void)self;
    free(block);
}

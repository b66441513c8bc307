// Names for listings and dumps. The JIT builds a name from a dozen queries, and the notes hold it whole. So inside its
// trap for names, the JIT is shown a method with one type argument and one parameter, whose "class names" are the
// recorded lists. A name is never missing: one that was not recorded is a placeholder, which cannot change the code.
#include <inttypes.h>

#include "replay/port/port.h"
#include "shared/format/method_name.h"
#include "shared/support/text.h"

enum {
    TOKEN_NO_METHOD = 0x06000000,
};

static bool find_name(const struct replay *replay, method_handle method, struct method_name *name)
{
    return method_names_find(replay->context->notes.sections[NOTE_METHOD_NAMES], method, name);
}

static struct span part(const struct method_name *name, uint32_t start, uint32_t end)
{
    return (struct span){(const uint8_t *)name->text + start, end > start ? end - start : 0};
}

static struct span bracketed_part(const struct method_name *name, uint32_t start, uint32_t end)
{
    return part(name, start + 1, end > 0 ? end - 1 : 0);
}

// A name takes at most five pieces and is printed before the next is begun, so they are reused in turn.
static const struct name_piece *add_piece(struct replay *replay, struct span text)
{
    struct name_piece *piece = &replay->name_pieces[replay->next_name_piece++ % COUNT_OF(replay->name_pieces)];
    *piece = (struct name_piece){text, (uintptr_t)piece};
    return piece;
}

static const struct name_piece *piece_of(const struct replay *replay, uint64_t handle)
{
    size_t distance = handle - (uintptr_t)replay->name_pieces;
    if (!replay->naming || distance >= sizeof replay->name_pieces)
        return NULL;
    return &replay->name_pieces[distance / sizeof(struct name_piece)];
}

class_handle replay_get_method_class(struct jit_info *self, method_handle method)
{
    struct replay *replay = replay_of(self);
    struct method_name name;
    if (replay->naming && find_name(replay, method, &name))
        return add_piece(replay, part(&name, 0, name.parts.class_arguments_end))->handle;
    return replay_get_method_class_plainly(self, method);
}

void replay_get_method_sig(struct jit_info *self, method_handle method, struct sig_info *sig, class_handle parent)
{
    struct replay *replay = replay_of(self);
    struct method_name name;
    if (!replay->naming || !find_name(replay, method, &name)) {
        replay_get_method_sig_plainly(self, method, sig, parent);
        return;
    }
    const struct name_parts *ends = &name.parts;
    struct span type_arguments = bracketed_part(&name, ends->method_end, ends->method_arguments_end);
    struct span parameters = bracketed_part(&name, ends->method_arguments_end, ends->parameters_end);
    struct span result = part(&name, ends->parameters_end + 1, ends->result_end);
    *sig = (struct sig_info){.call_conv = ends->length > ends->result_end ? CALL_CONVENTION_HAS_THIS : 0,
                             .result_type = result.size > 0 ? JIT_TYPE_CLASS : JIT_TYPE_VOID,
                             .argument_count = parameters.size > 0,
                             .method_inst_count = type_arguments.size > 0};
    sig->result_class = sig->result_sig_class = add_piece(replay, result)->handle;
    sig->method_inst = &add_piece(replay, type_arguments)->handle;
    sig->arguments = add_piece(replay, parameters)->handle;
}

uint32_t replay_get_arg_type(struct jit_info *self, const struct sig_info *sig, arg_list_handle argument,
                             class_handle *value_class)
{
    if (piece_of(replay_of(self), argument) == NULL)
        return replay_get_arg_type_plainly(self, sig, argument, value_class);
    if (value_class != NULL)
        *value_class = 0;
    return JIT_TYPE_CLASS;
}

class_handle replay_get_arg_class(struct jit_info *self, const struct sig_info *sig, arg_list_handle argument)
{
    return piece_of(replay_of(self), argument) != NULL ? argument : replay_get_arg_class_plainly(self, sig, argument);
}

arg_list_handle replay_get_arg_next(struct jit_info *self, arg_list_handle argument)
{
    return piece_of(replay_of(self), argument) != NULL ? 0 : replay_get_arg_next_plainly(self, argument);
}

uint32_t replay_as_cor_info_type(struct jit_info *self, class_handle cls)
{
    struct replay *replay = replay_of(self);
    if (replay->naming && replay_find(replay, PACKET_AS_COR_INFO_TYPE, &cls) == NULL)
        return JIT_TYPE_CLASS;
    return replay_as_cor_info_type_plainly(self, cls);
}

// A class that the JIT did not get from us is printed by its plain name, and never as an array.
uint32_t replay_get_array_rank(struct jit_info *self, class_handle cls)
{
    return replay_of(self)->naming ? 0 : replay_get_array_rank_plainly(self, cls);
}

// The JIT names the class of the method being compiled by its real handle, when it matches JitDisasm's patterns.
bool replay_is_owner(struct replay *replay, class_handle cls)
{
    const struct get_method_class_value *owner = map_find(replay_map(replay, PACKET_GET_METHOD_CLASS), &replay->method);
    return owner != NULL && owner->result == cls;
}

class_handle replay_get_type_instantiation_argument(struct jit_info *self, class_handle cls, uint32_t index)
{
    struct replay *replay = replay_of(self);
    if (!replay->naming)
        return replay_get_type_instantiation_argument_plainly(self, cls, index);
    struct method_name name;
    if (index > 0 || !replay_is_owner(replay, cls) || !find_name(replay, replay->method, &name))
        return 0;
    struct span arguments = bracketed_part(&name, name.parts.class_end, name.parts.class_arguments_end);
    return arguments.size > 0 ? add_piece(replay, arguments)->handle : 0;
}

// A line end in a name would pass for a line of the listing. The JIT itself takes them out of an object's description.
static size_t print_name(struct span name, char *buffer, size_t capacity, size_t *required)
{
    if (name.size == 0 || memchr(name.bytes, '\n', name.size) == NULL)
        return print_query_copy(name, buffer, capacity, required);
    struct buffer safe = {0};
    text_append_safe(&safe, (const char *)name.bytes, name.size);
    size_t length = print_query_copy((struct span){safe.bytes, safe.size}, buffer, capacity, required);
    buffer_free(&safe);
    return length;
}

// The four print queries are stored alike.
static size_t print_recorded(struct replay *replay, unsigned id, const char *kind, uint64_t handle, char *buffer,
                             size_t capacity, size_t *required)
{
    const struct print_method_name_value *value = replay_find(replay, id, &handle);
    if (value != NULL) {
        const uint8_t *text = replay_decode_blob(replay, id, value->text, value->length);
        return (id == PACKET_PRINT_OBJECT_DESCRIPTION ? print_query_copy : print_name)(
            (struct span){text, text != NULL ? value->length : 0}, buffer, capacity, required);
    }
    char placeholder[48];
    int length = snprintf(placeholder, sizeof placeholder, "<%s %#" PRIx64 ">", kind, handle);
    return print_query_copy((struct span){(const uint8_t *)placeholder, (size_t)length}, buffer, capacity, required);
}

size_t replay_print_method_name(struct jit_info *self, method_handle handle, char *buffer, size_t capacity,
                                size_t *required)
{
    struct replay *replay = replay_of(self);
    struct method_name name;
    if (find_name(replay, handle, &name))
        return print_name(part(&name, name.parts.class_arguments_end + 1, name.parts.method_end), buffer, capacity,
                          required);
    return print_recorded(replay, PACKET_PRINT_METHOD_NAME, "method", handle, buffer, capacity, required);
}

size_t replay_print_class_name(struct jit_info *self, class_handle handle, char *buffer, size_t capacity,
                               size_t *required)
{
    struct replay *replay = replay_of(self);
    const struct name_piece *piece = piece_of(replay, handle);
    if (piece != NULL)
        return print_name(piece->text, buffer, capacity, required);
    struct method_name name;
    if (replay_is_owner(replay, handle) && find_name(replay, replay->method, &name))
        return print_name(part(&name, 0, name.parts.class_end), buffer, capacity, required);
    return print_recorded(replay, PACKET_PRINT_CLASS_NAME, "class", handle, buffer, capacity, required);
}

size_t replay_print_field_name(struct jit_info *self, field_handle handle, char *buffer, size_t capacity,
                               size_t *required)
{
    return print_recorded(replay_of(self), PACKET_PRINT_FIELD_NAME, "field", handle, buffer, capacity, required);
}

size_t replay_print_object_description(struct jit_info *self, object_handle handle, char *buffer, size_t capacity,
                                       size_t *required)
{
    return print_recorded(replay_of(self), PACKET_PRINT_OBJECT_DESCRIPTION, "object", handle, buffer, capacity,
                          required);
}

uint32_t replay_get_method_hash(struct jit_info *self, method_handle method)
{
    struct replay *replay = replay_of(self);
    const struct get_method_hash_value *value = replay_find(replay, PACKET_GET_METHOD_HASH, &method);
    if (value != NULL)
        return value->result;
    struct method_name name;
    return (uint32_t)(find_name(replay, method, &name) ? hash_64(name.text, name.parts.length)
                                                       : hash_64(&method, sizeof method));
}

uint32_t replay_get_method_def_from_method(struct jit_info *self, method_handle method)
{
    const struct get_method_def_from_method_value *value =
        replay_find(replay_of(self), PACKET_GET_METHOD_DEF_FROM_METHOD, &method);
    return value != NULL ? value->result : TOKEN_NO_METHOD;
}

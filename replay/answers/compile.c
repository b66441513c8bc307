// The course of one replayed compile.
#include "replay/answers/compile.h"

#include <stdlib.h>

#include "interface/replay_slots.h"
#include "shared/interface/contents.h"

static const char *result_code_name(uint32_t code)
{
    static const char *const names[] = {"bad code", "out of memory",     "internal error",
                                        "skipped",  "recoverable error", "implementation limit"};
    return code - RESULT_BAD_CODE < COUNT_OF(names) ? names[code - RESULT_BAD_CODE] : "unknown error";
}

static bool was_recorded(const struct context *context, enum recorded_ending ending, uint32_t result_code)
{
    // Without notes, only the results say how it ended. Upstream accepts bad IL and every replayed exception.
    if (!context->has_notes)
        return ending == ENDING_THREW || result_code == RESULT_BAD_CODE;
    return context->notes.header.ending == ending &&
           (ending == ENDING_THREW || context->notes.header.result_code == result_code);
}

static void call_jit(struct replay *replay, struct jit_compiler *compiler)
{
    struct compilation *compilation = replay->compilation;
    replay_begin_answers(replay);
    const struct compile_method_value *request =
        replay_answer(replay, PACKET_COMPILE_METHOD, &(struct compile_method_key){0});
    struct method_info method = {0};
    decode_method_info(replay, PACKET_COMPILE_METHOD, &request->info, &method);
    replay->method = method.method;
    compilation->il_size = method.il_size;

    uint8_t *entry = NULL;
    uint32_t code_size = 0;
    uint32_t result =
        compiler->vt->compile_method(compiler, &replay->info, &method, request->flags, &entry, &code_size);
    replay_finish_outputs(replay);
    sections_set_result(compilation, ENDING_RETURNED, result, code_size);
    if (result != 0 && !was_recorded(replay->context, ENDING_RETURNED, result)) {
        compilation->outcome = COMPILE_FAILED;
        buffer_printf(&compilation->message, "the JIT returned %#x (%s)", result, result_code_name(result));
    }
}

static void note_abandoned(struct replay *replay)
{
    struct compilation *compilation = replay->compilation;
    sections_set_result(compilation, replay->threw ? ENDING_THREW : ENDING_CRASHED, 0, 0);
    if (replay->threw && was_recorded(replay->context, ENDING_THREW, 0)) {
        compilation->outcome = COMPILE_OK;
        compilation->message.size = 0;
    }
}

static void begin(struct replay *replay, const struct interface_layout *layout, const struct context *context,
                  struct compilation *compilation)
{
    replay->info.vt = &replay_slots;
    replay->context = context;
    if (replay->layout != layout)
        replay_use_layout(replay, layout);
    replay->compilation = compilation;
    replay->trap = NULL;
    replay->naming = replay->threw = replay->knows_flags = false;
    replay->events = (struct tier_events){0};
    replay->blocks = (struct code_blocks){0};
    replay->bad_inlinees.size = replay->boundaries.size = replay->variables.size = 0;
}

void compile_with(struct jit_compiler *compiler, const struct interface_layout *layout,
                  const struct jit_settings *settings, const struct context *context, struct compilation *compilation)
{
    // One compile runs at a time in a process, and the buffers in here are kept for the next.
    static struct replay replay;
    compilation_reset(compilation);
    begin(&replay, layout, context, compilation);
    replay.settings = settings;
    if (_setjmp(replay.whole_compile.landing) == 0)
        call_jit(&replay, compiler);
    else
        note_abandoned(&replay);
    compilation->tier =
        replay.knows_flags ? tier_of_compile(replay.jit_flags, replay.events) : context->notes.header.tier;
    buffer_text(&compilation->message);

    void **allocations = (void *)replay.allocations.bytes;
    for (size_t i = 0; i < replay.allocations.size / sizeof *allocations; i++)
        free(allocations[i]);
    replay.allocations.size = replay.small_used = 0;
}

void compile_context(struct jit *jit, const struct jit_settings *settings, const struct context *context,
                     struct compilation *compilation)
{
    compile_with(jit_begin_compile(jit, settings, context), layout_for_guid(jit_guid(jit)), settings, context,
                 compilation);
    jit_end_compile(jit, &compilation->printed);
}

static void append_printed(struct buffer *name, const struct context *context, unsigned id, uint64_t handle)
{
    struct map map;
    layout_open_map(layout_newest(), context, id, &map);
    const struct print_method_name_value *printed = map_find(&map, &handle);
    struct span text = map_blob(&map, printed != NULL ? printed->text : BLOB_NONE);
    if (text.bytes != NULL)
        buffer_append(name, text.bytes, strnlen((const char *)text.bytes, text.size));
    else
        buffer_printf(name, "<unknown>");
}

const char *context_method_name(const struct context *context, struct buffer *storage)
{
    if (context->has_notes)
        return notes_text(&context->notes, NOTE_METHOD_NAME);
    struct map map;
    layout_open_map(layout_newest(), context, PACKET_COMPILE_METHOD, &map);
    method_handle method = map.count > 0 ? ((const struct compile_method_value *)map_value(&map, 0))->info.method : 0;
    layout_open_map(layout_newest(), context, PACKET_GET_METHOD_CLASS, &map);
    const struct get_method_class_value *owner = map_find(&map, &method);
    storage->size = 0;
    append_printed(storage, context, PACKET_PRINT_CLASS_NAME, owner != NULL ? owner->result : 0);
    buffer_append(storage, ":", 1);
    append_printed(storage, context, PACKET_PRINT_METHOD_NAME, method);
    return buffer_text(storage);
}

// The course of one replayed compile.
#include "replay/answers/compile.h"

#include "replay/answers/replay.h"
#include "replay/jit/host.h"
#include "shared/interface/rows.h"

// For a context that did not get as far as code, or has no notes. Nothing is ever mapped at a code address.
#define SPARE_CODE_ADDRESS UINT64_C(0x100000000000)

// The blocks lie as the runtime's do. One buffer backs them all: the JIT assumes one distance to their writable views.
void replay_place_blocks(struct replay *replay, struct code_block *blocks, size_t count)
{
    uint64_t recorded = replay->context->notes.header.code_address;
    uint64_t end = recorded != 0 ? recorded : SPARE_CODE_ADDRESS;
    replay->extents = (struct code_extents){0};
    for (struct code_block *block = blocks; block < blocks + count; block++) {
        end = code_block_place(block, end);
        code_extents_add(&replay->extents, block);
    }
    uint64_t start = blocks[0].address;
    replay->writable.size = 0;
    memset(buffer_extend(&replay->writable, end - start), 0, end - start);
    for (struct code_block *block = blocks; block < blocks + count; block++) {
        block->writable = block->size > 0 ? replay->writable.bytes + (block->address - start) : NULL;
        block->address = block->size > 0 ? block->address : 0;
    }
}

static void add_code(const struct replay *replay)
{
    const struct code_extents *extents = &replay->extents;
    for (enum block_kind kind = BLOCK_HOT; kind < BLOCK_KIND_COUNT; kind++)
        if (extents->sizes[kind] > 0)
            buffer_append(&replay->compilation->sections[kind == BLOCK_DATA ? SECTION_DATA : SECTION_CODE],
                          replay->writable.bytes + (extents->addresses[kind] - extents->addresses[BLOCK_HOT]),
                          extents->sizes[kind]);
}

static bool was_recorded(const struct replay *replay, enum recorded_ending ending, uint32_t result_code)
{
    const struct notes_header *header = &replay->context->notes.header;
    // Without notes, only the results say how it ended. Upstream accepts bad IL and every replayed exception.
    if (!replay->context->has_notes)
        return ending == ENDING_THREW || result_code == layout_constant(replay->layout, "result_code", "BAD_CODE");
    return header->ending == ending && (ending == ENDING_THREW || header->result_code == result_code);
}

static void call_jit(struct replay *replay, const struct interface_layout *layout, struct jit_compiler *compiler)
{
    struct compilation *compilation = replay->compilation;
    replay->info.vt = layout->replay->slots;
    replay_begin_answers(replay, layout);
    uint32_t code_size = 0;
    uint32_t result = layout->replay->compile(replay, compiler, &code_size);
    add_code(replay);
    sections_set_result(compilation, ENDING_RETURNED, result, code_size);
    if (result != 0 && !was_recorded(replay, ENDING_RETURNED, result)) {
        const struct meaning *known = meaning_of(layout_meanings(replay->layout, "result_code"), result);
        compilation->outcome = COMPILE_FAILED;
        buffer_printf(&compilation->message, "the JIT returned %#x (%s)", result,
                      known != NULL ? known->text : "unknown error");
    }
}

static void note_abandoned(struct replay *replay)
{
    struct compilation *compilation = replay->compilation;
    sections_set_result(compilation, replay->threw ? ENDING_THREW : ENDING_CRASHED, 0, 0);
    if (replay->threw && was_recorded(replay, ENDING_THREW, 0)) {
        compilation->outcome = COMPILE_OK;
        compilation->message.size = 0;
    }
}

static void begin(struct replay *replay, const struct context *context, struct compilation *compilation)
{
    replay->context = context;
    replay->compilation = compilation;
    replay->trap = NULL;
    replay->naming = replay->threw = replay->knows_flags = false;
    replay->events = (struct tier_events){0};
    replay->extents = (struct code_extents){0};
    replay->bad_inlinees.count = 0;
    replay->boundaries.size = replay->variables.size = 0;
}

void compile_with(struct jit_compiler *compiler, const struct interface_layout *layout,
                  const struct jit_settings *settings, const struct context *context, struct compilation *compilation)
{
    // One compile runs at a time in a process, and the buffers in here are kept for the next.
    static struct replay replay;
    compilation_reset(compilation);
    begin(&replay, context, compilation);
    replay.settings = settings;
    replay.whole_compile.landing.frame = UINTPTR_MAX;
    if (setjmp(replay.whole_compile.landing.registers) == 0)
        call_jit(&replay, layout, compiler);
    else
        note_abandoned(&replay);
    compilation->tier =
        replay.knows_flags ? layout->replay->tier(replay.jit_flags, replay.events) : context->notes.header.tier;
    buffer_text(&compilation->message);

    while (replay.allocations.count > 0)
        free(replay.allocations.items[--replay.allocations.count]);
    replay.small_used = 0;
}

struct request {
    struct jit *jit;
    struct jit_compiler *compiler;
    const struct jit_settings *settings;
    const struct context *context;
    struct compilation *compilation;
};

static void compile_as_requested(void *argument)
{
    const struct request *request = argument;
    compile_with(request->compiler, layout_for_guid(jit_guid(request->jit)), request->settings, request->context,
                 request->compilation);
}

void compile_context(struct jit *jit, const struct jit_settings *settings, const struct context *context,
                     struct compilation *compilation)
{
    struct request request = {jit, jit_begin_compile(jit, settings, context), settings, context, compilation};
    run_on_recorded_stack(context, compile_as_requested, &request);
    if (!jit_end_compile(&compilation->printed) && compilation->outcome == COMPILE_OK) {
        compilation->outcome = COMPILE_FAILED;
        compilation->printed.size = 0;
        buffer_printf(&compilation->message, "cannot keep the JIT's output: %s", printed_text_failure);
    }
}

bool compilation_load_stored(struct compilation *compilation, const struct context *context, struct error *error)
{
    compilation_reset(compilation);
    const struct interface_layout *layout = layout_for_context(context, error);
    return layout != NULL && layout->replay->load_stored(compilation, context, error);
}

static void append_printed(struct buffer *name, const struct packet packet, uint64_t handle)
{
    struct row printed = packet_find(&packet, handle);
    struct span text = row_blob(&printed, "text");
    if (text.bytes != NULL)
        buffer_append(name, text.bytes, strnlen((const char *)text.bytes, text.size));
    else
        buffer_printf(name, "<unknown>");
}

const char *context_method_name(const struct context *context, struct buffer *storage)
{
    if (context->has_notes)
        return notes_text(&context->notes, NOTE_METHOD_NAME);
    struct error ignored;
    const struct interface_layout *layout = layout_for_context(context, &ignored);
    if (layout == NULL)
        return "<unknown>:<unknown>";
    struct packet requests = packet_named(layout, context, "compileMethod");
    struct row request = packet_value(&requests, 0);
    uint64_t method = row_number(&request, "info.method");
    struct packet owners = packet_named(layout, context, "getMethodClass");
    struct row owner = packet_find(&owners, method);
    storage->size = 0;
    append_printed(storage, packet_named(layout, context, "printClassName"), row_number(&owner, "result"));
    buffer_append(storage, ":", 1);
    append_printed(storage, packet_named(layout, context, "printMethodName"), method);
    return buffer_text(storage);
}

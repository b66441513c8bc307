// Prints a line for each slot: its name, its packet, and "ok", "FAILED: why" or "not exercised".
#include <stdio.h>

#include "record/guest/log/recorder.h"
#include "replay/answers/compile.h"
#include "shared/interface/rows.h"
#include "tests/slots/exercise.h"

unsigned runtime_calls;
static const struct exercise *current;
static struct buffer written;
static unsigned calls_during_compile;

// The same arguments come twice. The answers go on from them and from the call's number, so they change.
static uint32_t compile_method(struct jit_compiler *self, struct jit_info *info, struct method_info *method,
                               uint32_t flags, uint8_t **entry, uint32_t *size)
{
    (void)self, (void)method, (void)flags;
    static const uint64_t seeds[] = {1, 2, 1, 3, 1};
    transcript.size = 0;
    runtime_calls = 0;
    traps_are_open = true;
    for (size_t i = 0; i < COUNT_OF(seeds); i++) {
        seed_values(seeds[i]);
        current->call(info);
    }
    traps_are_open = false;
    calls_during_compile = runtime_calls;
    *entry = NULL;
    *size = 0;
    return 0;
}

static void leave_facts_alone(struct compile_facts *facts)
{
    (void)facts;
}

static void keep_context(const struct compile_facts *facts, struct span context)
{
    (void)facts;
    written.size = 0;
    buffer_append(&written, context.bytes, context.size);
}

static const char *check_replay(struct jit_compiler *compiler, const struct buffer *recorded)
{
    static struct error error;
    static struct compilation compilation;
    struct context context;
    if (!context_open(&context, written.bytes, written.size, CHECK_EVERYTHING, &error))
        return error.text;
    if (current->packet != 0 && packet_numbered(&port_layout, &context, current->packet).map.count == 0)
        return "its packet is absent";
    compile_with(compiler, &port_layout, &(struct jit_settings){0}, &context, &compilation);
    if (strcmp(current->slot, "doAssert") == 0)
        return strcmp(buffer_text(&compilation.message), "lower.cpp:12: node != nullptr") == 0 ? NULL : "no assert";
    if (compilation.outcome != COMPILE_OK)
        return buffer_text(&compilation.message);
    if (runtime_calls > 0)
        return "the replay asked the runtime";
    bool same = transcript.size == recorded->size &&
                (recorded->size == 0 || memcmp(transcript.bytes, recorded->bytes, recorded->size) == 0);
    return same ? NULL : "the replayed answers differ";
}

// NULL, or what went wrong.
static const char *round_trip(void)
{
    static struct jit_info_vtable answers;
    static struct buffer recorded;
    add_regular_answers(&answers);
    add_irregular_answers(&answers);
    struct jit_compiler compiler = {&(struct jit_compiler_vtable){.compile_method = compile_method}};
    struct recorder_setup setup = {.layout = &port_layout,
                                   .jit = &compiler,
                                   .plan = leave_facts_alone,
                                   .ended = leave_facts_alone,
                                   .write = keep_context};
    struct method_info method = {.method = 0x10000, .il = (const uint8_t *)"*", .il_size = 1};
    uint8_t *entry;
    uint32_t size;
    recorder_compile(&setup, &(struct jit_info){&answers}, &method, 0, &entry, &size);
    if (calls_during_compile < 5)
        return "the runtime was not called";
    recorded.size = 0;
    buffer_append(&recorded, transcript.bytes, transcript.size);
    return check_replay(&compiler, &recorded);
}

static const struct exercise *find(const struct exercise *exercises, const char *slot)
{
    for (; exercises->slot != NULL; exercises++)
        if (strcmp(exercises->slot, slot) == 0)
            return exercises;
    return NULL;
}

int main(void)
{
    int status = 0;
    for (const struct exercise *slot = all_slots; slot->slot != NULL; slot++) {
        current = find(regular_exercises, slot->slot);
        if (current == NULL)
            current = find(irregular_exercises, slot->slot);
        const char *failure = current != NULL ? round_trip() : NULL;
        printf("%s %u %s%s\n", slot->slot, slot->packet,
               current == NULL   ? "not exercised"
               : failure != NULL ? "FAILED: "
                                 : "ok",
               failure != NULL ? failure : "");
        status |= failure != NULL;
    }
    return status;
}

// The course of one recorded compile.
#include <stdatomic.h>
#include <stdlib.h>

#include "record/guest/log/capture.h"

static struct lock idle_lock;
static struct capture *idle_captures;
static atomic_uint compile_count;
static HANDLER_LOCAL struct capture *innermost;

static struct capture *take_capture(void)
{
    lock_take(&idle_lock);
    struct capture *capture = idle_captures;
    if (capture != NULL)
        idle_captures = capture->outer;
    lock_release(&idle_lock);
    if (capture == NULL && (capture = calloc(1, sizeof *capture)) != NULL)
        watchdog_enlist(capture);
    return capture;
}

static void give_back(struct capture *const *taken)
{
    struct capture *capture = *taken;
    if (capture == NULL)
        return;
    innermost = capture->outer;
    while (capture->held_copies != NULL) {
        struct held_copy *copy = capture->held_copies;
        capture->held_copies = copy->next;
        free(copy);
    }
    lock_take(&idle_lock);
    capture->outer = idle_captures;
    idle_captures = capture;
    lock_release(&idle_lock);
}

void recorder_restart(void)
{
    idle_lock = (struct lock){0};
    idle_captures = NULL;
    modules_restart();
    watchdog_restart();
}

void *capture_scratch(struct capture *capture, size_t size)
{
    region_empty(&capture->scratch);
    void *room = region_extend(&capture->scratch, size);
    if (room == NULL)
        capture->log.active = false;
    return room;
}

// Whether the JIT overflows its stack depends on the thread.
static void note_stack(struct origin *origin)
{
    static _Thread_local void *end;
    static _Thread_local size_t size;
    if (end == NULL)
        thread_find_stack(&end, &size);
    size_t left = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)end;
    origin->stack_size = size;
    origin->stack_left = left <= size ? left : 0;
}

static void begin_log(struct capture *capture, uint32_t flags)
{
    call_log_reset(&capture->log, capture->setup->layout, capture->facts.wanted);
    if (capture->facts.wanted) {
        region_empty(&capture->blocks);
        region_empty(&capture->relocations);
        capture->products = (struct compile_products){0};
        capture->origin = capture->setup->origin;
        note_stack(&capture->origin);
        capture_add_options(capture);
    }
    capture->setup->layout->record->log_request(capture, flags);
}

static struct span text_section(const char *text)
{
    return (struct span){(const uint8_t *)text, text != NULL ? strlen(text) + 1 : 0};
}

// The log must be settled.
static struct span make_context(struct capture *capture, struct compile_facts *facts, struct span effort)
{
    const struct recorder_setup *setup = capture->setup;
    struct notes notes = {
        .header = {.interface_guid = setup->layout->guid,
                   .run_id = setup->run_id,
                   .compile_number = facts->compile_number,
                   .il_hash = capture->il_hash,
                   .code_address = facts->code_address,
                   .result_code = facts->result_code,
                   .ending = (uint8_t)facts->ending,
                   .tier = (uint8_t)facts->tier},
        .sections = {[NOTE_METHOD_NAME] = text_section(facts->name.text),
                     [NOTE_ASSEMBLY] = text_section(facts->assembly),
                     [NOTE_ENTRY_ASSEMBLY] = text_section(setup->entry_assembly),
                     [NOTE_JIT_VERSION] = text_section(facts->jit_version),
                     [NOTE_JIT_BUILD_ID] = text_section(facts->jit_build_id),
                     [NOTE_ORIGIN] = RECORD(&capture->origin),
                     [NOTE_EFFORT] = effort},
    };
    uint8_t following = (uint8_t)facts->following;
    if (following != FOLLOWING_NONE)
        notes.sections[NOTE_FOLLOWING] = RECORD(&following);
    capture->writer.is_known_by_likeness = setup->is_only_explained;
    capture->writer.likeness = (struct likeness){.code_size = facts->code_size, .framework_key = facts->framework_key};
    if (following != FOLLOWING_NONE && facts->code_size > 0 && facts->ending == ENDING_RETURNED)
        notes.sections[NOTE_LIKENESS] = RECORD(&capture->writer.likeness);
    bool complete = capture->log.active && references_fill_notes(&capture->references, &notes);
    capture->products.fingerprints = region_contents(&capture->references.fingerprints);
    struct span context =
        complete ? context_write(&capture->writer, &capture->log, &capture->products, &notes) : (struct span){0};
    facts->identity = notes.header.identity;
    return context;
}

static void write_context(struct capture *capture)
{
    call_log_settle(&capture->log);
    capture->written = true;
    capture->setup->write(&capture->facts, make_context(capture, &capture->facts, (struct span){0}));
}

void capture_save_overdue(struct capture *capture, struct effort spent)
{
    struct compile_facts facts = capture->facts;
    facts.ending = ENDING_UNFINISHED;
    facts.code_address = facts.result_code = 0;
    facts.tier = capture->setup->layout->record->tier(capture->jit_flags, capture->events);
    call_log_settle_borrowed(&capture->log);
    capture->log.instantiations_at_end_of_compile = capture->log.instantiations.size;
    capture->setup->write_overdue(&facts, make_context(capture, &facts, RECORD(&spent)));
}

static void note_ending(struct capture *capture, enum recorded_ending ending)
{
    capture->compiling = false;
    atomic_store_explicit(&capture->watched.compile, 0, memory_order_relaxed);
    capture->facts.ending = ending;
    capture->facts.tier = capture->setup->layout->record->tier(capture->jit_flags, capture->events);
    call_log_settle(&capture->log);
    capture->log.instantiations_at_end_of_compile = capture->log.instantiations.size;
    if (capture->watched.is_saved)
        capture->setup->withdraw_overdue(&capture->facts);
    capture->watched.is_saved = false;
}

static void finish(struct capture *capture, enum recorded_ending ending, const uint8_t *entry)
{
    note_ending(capture, ending);
    capture->facts.wanted &= !capture->written;
    capture->setup->ended(&capture->facts);
    if (capture->facts.wanted) {
        capture->setup->layout->record->add_outputs(capture, entry);
        // While an exception is on its way out, the runtime is asked nothing.
        if (ending == ENDING_RETURNED)
            capture->setup->layout->record->ask_extra_questions(capture);
        write_context(capture);
    }
}

// On Windows a fault too unwinds the stack.
static void finish_if_thrown(struct capture *const *unfinished)
{
    if (*unfinished != NULL) {
        (*unfinished)->facts.result_code =
            (uint32_t)layout_constant((*unfinished)->setup->layout, "result_code", "INTERNAL_ERROR");
        finish(*unfinished, (*unfinished)->has_faulted ? ENDING_CRASHED : ENDING_THREW, NULL);
    }
}

static void begin(struct capture *capture, const struct recorder_setup *setup, struct jit_info *runtime,
                  const struct method_info *method)
{
    capture->info.vt = setup->layout->record->slots;
    capture->runtime = runtime;
    capture->asking_extra = false;
    capture->keeps_results = !setup->thin;
    capture->written = false;
    capture->has_faulted = false;
    capture->setup = setup;
    capture->method = method;
    capture->events = (struct tier_events){0};
    capture->extents = (struct code_extents){0};
    capture->gc_info = (struct span){0};
    region_empty(&capture->functions);
    capture->facts = (struct compile_facts){.compile_number = atomic_fetch_add(&compile_count, 1) + 1,
                                            .jit = setup->jit,
                                            .jit_version = setup->jit_version,
                                            .jit_build_id = setup->jit_build_id,
                                            .wanted = true};
    capture->facts.name.text = "";
    capture->outer = innermost;
    innermost = capture;
    const struct record_port *port = setup->layout->record;
    port->learn_facts(capture);
    const char *short_name = setup->may_want != NULL && !capture->facts.is_callee ? port->short_name(capture) : NULL;
    capture->facts.wanted = short_name == NULL || setup->may_want(short_name);
    if (setup->screen != NULL && setup->screen(&capture->facts))
        port->describe(capture, capture->facts.framework_key != 0);
    if (capture->facts.framework_key != 0)
        capture->facts.framework_key = hash_pair(capture->facts.framework_key, capture->own.fingerprint);
    setup->plan(&capture->facts);
    if (capture->facts.wanted)
        port->describe(capture, true);
}

// With nothing to log, to change or to find out, the JIT may as well talk to the runtime itself.
static bool needs_watching(const struct compile_facts *facts)
{
    return facts->wanted || facts->hides_alternate || facts->minimally_optimized ||
           __builtin_popcount(facts->possible_tiers) > 1;
}

uint32_t recorder_compile(const struct recorder_setup *setup, struct jit_info *runtime, struct method_info *method,
                          uint32_t flags, uint8_t **entry, uint32_t *code_size)
{
    CLEANED_UP_BY(give_back) struct capture *capture = take_capture();
    if (capture == NULL) {
        setup->write(NULL, (struct span){0});
        return setup->jit->vt->compile_method(setup->jit, runtime, method, flags, entry, code_size);
    }
    begin(capture, setup, runtime, method);
    if (capture->facts.refused)
        return (uint32_t)layout_constant(setup->layout, "result_code", "IMPLEMENTATION_LIMIT");
    begin_log(capture, flags);

    struct compile_facts *facts = &capture->facts;
    // NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores): the clean-up reads it.
    CLEANED_UP_BY(finish_if_thrown) struct capture *unfinished = capture;
    capture->in_runtime = false;
    capture->compiling = true;
    if (facts->wanted && setup->write_overdue != NULL)
        watchdog_watch(capture);
    struct jit_info *info =
        setup->is_pristine || setup->keeps_functions || needs_watching(facts) ? &capture->info : runtime;
    uint32_t result = facts->jit->vt->compile_method(facts->jit, info, method, flags, entry, code_size);
    unfinished = NULL; // NOLINT(clang-analyzer-deadcode.DeadStores)

    facts->result_code = result;
    if (result == 0) {
        facts->code_address = info != runtime ? capture->extents.addresses[BLOCK_HOT] : (uintptr_t)*entry;
        facts->code_size = *code_size;
        facts->functions = capture->functions.failed ? (struct span){0} : region_contents(&capture->functions);
    }
    finish(capture, ENDING_RETURNED, result == 0 ? *entry : NULL);
    return result;
}

bool capture_save_crash(struct capture *capture)
{
    if (capture->written || !capture->facts.wanted)
        return false;
    note_ending(capture, ENDING_CRASHED);
    capture->setup->layout->record->add_outputs(capture, NULL);
    write_context(capture);
    return true;
}

struct capture *capture_innermost(void)
{
    return innermost;
}

bool recorder_is_in_jit(void)
{
    return innermost != NULL && innermost->compiling && !innermost->in_runtime;
}

bool recorder_save_crash(void)
{
    if (!recorder_is_in_jit())
        return false;
    innermost->has_faulted = true;
    return capture_save_crash(innermost);
}

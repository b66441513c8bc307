// The ways out of a query other than an answer, and the traps that they land in.
#include <unwind.h>

#include "replay/answers/replay.h"
#include "shared/format/origin.h"
#include "shared/support/describe.h"

// One for each trap, since the JIT may set and spring another trap while it cleans up.
struct catcher {
    struct trap trap;
    uintptr_t frame; // the unwinding ends above it
    struct _Unwind_Exception exception;
};

static _Unwind_Reason_Code land_at_frame(int version, _Unwind_Action actions, _Unwind_Exception_Class kind,
                                         struct _Unwind_Exception *exception, struct _Unwind_Context *unwinding,
                                         void *trap)
{
    (void)version, (void)kind;
    const struct catcher *catcher = (void *)((char *)exception - offsetof(struct catcher, exception));
    if ((actions & _UA_END_OF_STACK) || _Unwind_GetCFA(unwinding) > catcher->frame)
        _longjmp(((struct trap *)trap)->landing, 1);
    return _URC_NO_REASON;
}

// Runs the JIT's destructors and `finally` blocks on the way, as the runtime's exception did.
static _Noreturn void unwind_to(struct trap *trap, struct catcher *catcher)
{
    catcher->exception = (struct _Unwind_Exception){0};
    _Unwind_ForcedUnwind(&catcher->exception, land_at_frame, trap);
    _longjmp(trap->landing, 1);
}

// It does not unwind: a JIT asks and asserts in destructors too, and leaving one so would end the process.
void replay_abandon(struct replay *replay, enum compile_outcome outcome)
{
    replay->compilation->outcome = outcome;
    _longjmp(replay->whole_compile.landing, 1);
}

void replay_miss(struct replay *replay, unsigned id, const void *key)
{
    for (struct trap *trap = replay->trap; trap != NULL; trap = trap->outer)
        if (trap->is_for_names)
            _longjmp(trap->landing, 1);
    const struct packet_layout *packet = &replay->layout->packets[id];
    struct buffer *message = &replay->compilation->message;
    const struct map *pool = replay_map(replay, packet->pool);
    // It may come while an exception is leaving the JIT.
    replay->threw = false;
    message->size = 0;
    buffer_printf(message, "%s(", packet->name);
    layout_describe(message, &packet->key, key, pool, replay->context);
    buffer_append(message, ")", 1);
    if (notes_origin(&replay->context->notes).is_lean)
        buffer_printf(message, "; the recording is lean, and holds only what its own JIT asked: record without --lean");
    if (replay->context->notes.header.ending == ENDING_UNFINISHED)
        buffer_printf(message, "; this compile had not finished when it was recorded, and has now come further");
    replay->compilation->missing_query = packet->name;
    replay_abandon(replay, COMPILE_MISSING);
}

void replay_throw(struct replay *replay, unsigned id)
{
    static struct catcher outermost = {.frame = UINTPTR_MAX};
    if (replay->trap != NULL)
        unwind_to(replay->trap, (struct catcher *)replay->trap);
    replay->threw = true;
    replay->compilation->outcome = COMPILE_FAILED;
    buffer_printf(&replay->compilation->message, "the runtime's exception from %s left the JIT",
                  replay->layout->packets[id].name);
    unwind_to(&replay->whole_compile, &outermost);
}

__attribute__((noinline)) bool replay_run_trapped(struct replay *replay, bool is_for_names, trapped_function function,
                                                  void *argument)
{
    struct catcher catcher;
    catcher.trap.is_for_names = is_for_names;
    catcher.trap.outer = replay->trap;
    catcher.frame = (uintptr_t)__builtin_frame_address(0);
    const bool was_naming = replay->naming;
    volatile bool completed = false;
    if (_setjmp(catcher.trap.landing) == 0) {
        replay->trap = &catcher.trap;
        replay->naming |= is_for_names;
        function(argument);
        completed = true;
    }
    replay->trap = catcher.trap.outer;
    replay->naming = was_naming;
    return completed;
}

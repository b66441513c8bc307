// The ways out of a query other than an answer, and the traps that they land in.

#include "replay/answers/replay.h"
#include "shared/format/origin.h"
#include "shared/support/describe.h"

// It does not unwind: a JIT asks and asserts in destructors too, and leaving one so would end the process.
void replay_abandon(struct replay *replay, enum compile_outcome outcome)
{
    replay->compilation->outcome = outcome;
    landing_jump(&replay->whole_compile.landing);
}

void replay_miss(struct replay *replay, unsigned id, const void *key)
{
    for (struct trap *trap = replay->trap; trap != NULL; trap = trap->outer)
        if (trap->is_for_names)
            landing_jump(&trap->landing);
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
    if (replay->trap != NULL)
        landing_unwind(&replay->trap->landing);
    replay->threw = true;
    replay->compilation->outcome = COMPILE_FAILED;
    buffer_printf(&replay->compilation->message, "the runtime's exception from %s left the JIT",
                  replay->layout->packets[id].name);
    landing_unwind(&replay->whole_compile.landing);
}

__attribute__((noinline)) bool replay_run_trapped(struct replay *replay, bool is_for_names, trapped_function function,
                                                  void *argument)
{
    struct trap trap;
    trap.is_for_names = is_for_names;
    trap.outer = replay->trap;
    trap.landing.frame = (uintptr_t)__builtin_frame_address(0);
    const bool was_naming = replay->naming;
    volatile bool completed = false;
    if (setjmp(trap.landing.registers) == 0) {
        replay->trap = &trap;
        replay->naming |= is_for_names;
        function(argument);
        completed = true;
    }
    replay->trap = trap.outer;
    replay->naming = was_naming;
    return completed;
}

// The ways out of a query other than an answer, and the traps that they land in.
#include "replay/answers/replay.h"
#include "shared/support/describe.h"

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
    buffer_printf(message, "%s(", packet->name);
    layout_describe(message, &packet->key, key, pool, replay->context);
    buffer_append(message, ")", 1);
    replay->compilation->missing_query = packet->name;
    replay_abandon(replay, COMPILE_MISSING);
}

void replay_throw(struct replay *replay, unsigned id)
{
    if (replay->trap != NULL)
        _longjmp(replay->trap->landing, 1);
    replay->threw = true;
    buffer_printf(&replay->compilation->message, "the runtime's exception from %s left the JIT",
                  replay->layout->packets[id].name);
    replay_abandon(replay, COMPILE_FAILED);
}

bool replay_run_trapped(struct replay *replay, bool is_for_names, trapped_function function, void *argument)
{
    struct trap trap;
    trap.is_for_names = is_for_names;
    trap.outer = replay->trap;
    const bool was_naming = replay->naming;
    volatile bool completed = false;
    if (_setjmp(trap.landing) == 0) {
        replay->trap = &trap;
        replay->naming |= is_for_names;
        function(argument);
        completed = true;
    }
    replay->trap = trap.outer;
    replay->naming = was_naming;
    return completed;
}

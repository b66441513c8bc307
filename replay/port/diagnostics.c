// What Checked builds of the JIT tell: their asserts.

#include "replay/port/port.h"
#include "shared/support/program.h"

int32_t replay_do_assert(struct jit_info *self, const char *file, int32_t line, const char *expression)
{
    struct replay *replay = replay_of(self);
    if (replay->settings->break_on_assert)
        program_break();
    replay->compilation->asserted = true;
    replay->threw = false;
    replay->compilation->message.size = 0;
    buffer_printf(&replay->compilation->message, "%s:%d: %s", file != NULL ? file : "?", line,
                  expression != NULL ? expression : "");
    replay_abandon(replay, COMPILE_FAILED);
}

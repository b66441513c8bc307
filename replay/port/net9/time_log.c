// The runtime's say in where the JIT logs its times. The JIT's own option for that still works.
#include "replay/port/port.h"

void *replay_get_jit_time_log_filename(struct jit_info *self)
{
    (void)self;
    return NULL;
}

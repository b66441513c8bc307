#include "record/launch/command_run.h"

void command_hold_signals(struct command_run *run)
{
    interrupts_hold(&run->hold);
}

void command_release_signals(const struct command_run *run)
{
    interrupts_release(&run->hold);
}

void listener_feed(const struct listener *listener, struct buffer *pending, struct span bytes)
{
    for (const uint8_t *at = bytes.bytes; at < bytes.bytes + bytes.size; at++) {
        if (*at != '\n') {
            buffer_append(pending, at, 1);
        } else {
            listener->take(listener->state, buffer_text(pending));
            pending->size = 0;
        }
    }
}

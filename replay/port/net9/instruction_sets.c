// Whether code may use an instruction set, which upstream's collector of these versions does not store.
#include "replay/port/port.h"

// Upstream's replay agrees with the JIT, as a runtime does. Only a compiler may disagree, and the notes say so.
bool replay_notify_instruction_set_usage(struct jit_info *self, uint32_t instruction_set, bool supported)
{
    struct replay *replay = replay_of(self);
    if (!replay->context->has_notes && replay_map(replay, PACKET_NOTIFY_INSTRUCTION_SET_USAGE)->count == 0)
        return supported;
    return replay_notify_instruction_set_usage_plainly(self, instruction_set, supported);
}

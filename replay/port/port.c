// The call of the JIT, and the port as the replayer sees it.
#include "replay/port/port.h"

static uint32_t compile(struct replay *replay, struct jit_compiler *compiler, uint32_t *code_size)
{
    const struct compile_method_value *request =
        replay_answer(replay, PACKET_COMPILE_METHOD, &(struct compile_method_key){0});
    struct method_info method = {0};
    decode_method_info(replay, PACKET_COMPILE_METHOD, &request->info, &method);
    replay->method = method.method;
    replay->compilation->il_size = method.il_size;
    observe_il(replay, &method);
    uint8_t *entry = NULL;
    uint32_t result = compiler->vt->compile_method(compiler, &replay->info, &method, request->flags, &entry, code_size);
    add_debug_info(replay->compilation, (struct span){replay->boundaries.bytes, replay->boundaries.size},
                   (struct span){replay->variables.bytes, replay->variables.size});
    return result;
}

bool replay_run_with_error_trap(struct jit_info *self, trapped_function function, void *argument)
{
    return replay_run_trapped(replay_of(self), false, function, argument);
}

bool replay_run_with_spmi_error_trap(struct jit_info *self, trapped_function function, void *argument)
{
    return replay_run_trapped(replay_of(self), true, function, argument);
}

const struct replay_port replay_port PER_VERSION(replay_port) = {&replay_slots, compile, tier_of_compile, load_stored};

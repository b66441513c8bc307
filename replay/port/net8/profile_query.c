// The slot through which the JIT gets a method's profile, without the flag that says whether it is dynamic.
#include "replay/port/port.h"

int32_t replay_get_pgo_instrumentation_results(struct jit_info *self, method_handle method, void **schema,
                                               uint32_t *count, void **data, uint32_t *source)
{
    const struct get_pgo_instrumentation_results_value *value =
        replay_profile(replay_of(self), method, schema, count, data);
    *source = value->source;
    return value->result;
}

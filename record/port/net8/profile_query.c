// The slot through which the JIT gets a method's profile, without the flag that says whether it is dynamic.
#include "record/port/port.h"

int32_t record_get_pgo_instrumentation_results(struct jit_info *self, method_handle method, void **schema,
                                               uint32_t *count, void **data, uint32_t *source)
{
    struct capture *capture = capture_of(self);
    RUNTIME_CALL call = call_begin(capture, PACKET_GET_PGO_INSTRUMENTATION_RESULTS, RECORD(&method));
    int32_t result =
        capture->answers->get_pgo_instrumentation_results(capture->runtime, method, schema, count, data, source);
    struct get_pgo_instrumentation_results_value value = {.result = result, .source = *source};
    capture_profile(capture, &value, *schema, *count, data);
    call_answered(&call, RECORD(&value));
    return result;
}

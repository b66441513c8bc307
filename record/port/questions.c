// Questions of ours that older versions have other slots for.
#include "record/port/port.h"

class_handle runtime_lone_type_argument(struct jit_info *runtime, method_handle method)
{
    return runtime->vt->get_method_instantiation_argument(runtime, method, 0);
}

uint64_t capture_ask_helper(struct capture *capture, uint32_t helper)
{
    struct const_lookup entry;
    record_get_helper_ftn(&capture->info, helper, &entry, NULL);
    return entry.target;
}

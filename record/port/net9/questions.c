// Questions of ours that .NET 8 and 9 have other slots for.
#include "record/port/port.h"

class_handle runtime_lone_type_argument(struct jit_info *runtime, method_handle method)
{
    struct sig_info sig = {0};
    runtime->vt->get_method_sig(runtime, method, &sig, 0);
    return sig.method_inst_count > 0 ? sig.method_inst[0] : 0;
}

uint64_t capture_ask_helper(struct capture *capture, uint32_t helper)
{
    uint64_t indirection;
    uint64_t address = record_get_helper_ftn(&capture->info, helper, &indirection);
    return address != 0 ? address : indirection;
}

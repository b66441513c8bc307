#include "record/port/pristine.h"

static void get_helper_ftn(struct jit_info *runtime, uint32_t helper, struct const_lookup *entry, method_handle *method)
{
    runtime->vt->get_helper_ftn(runtime, helper, entry, method);
    if (entry != NULL)
        pristine_settle_helper(entry);
}

void pristine_front_helpers(struct jit_info_vtable *slots)
{
    slots->get_helper_ftn = get_helper_ftn;
}

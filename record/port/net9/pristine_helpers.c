#include "record/port/pristine.h"

static uint64_t get_helper_ftn(struct jit_info *runtime, uint32_t helper, uint64_t *indirection)
{
    uint64_t address = runtime->vt->get_helper_ftn(runtime, helper, indirection);
    if (address != 0)
        return address;
    struct const_lookup entry = {ACCESS_THROUGH_CELL, *indirection};
    pristine_settle_helper(&entry);
    if (entry.access_type == ACCESS_THROUGH_CELL)
        return 0;
    *indirection = 0;
    return entry.target;
}

void pristine_front_helpers(struct jit_info_vtable *slots)
{
    slots->get_helper_ftn = get_helper_ftn;
}

// Where the runtime notes that a class is initialised.
#include "record/port/pristine.h"

// In the method table, to which a class's handle points. No question tells this.
enum {
    FLAGS_OFFSET = 8,
    HAS_STATIC_CONSTRUCTOR = 0x40,
};

// NOLINTBEGIN(performance-no-int-to-ptr)
class_flags runtime_initialization_flags(struct jit_info *runtime, class_handle cls)
{
    struct const_lookup place;
    int32_t offset;
    if (!(load_u32((const uint8_t *)cls + FLAGS_OFFSET) & HAS_STATIC_CONSTRUCTOR) ||
        !runtime->vt->get_is_class_inited_flag_address(runtime, cls, &place, &offset))
        return NULL;
    return (class_flags)place.target + offset;
}
// NOLINTEND(performance-no-int-to-ptr)

// Only the first few classes get room in the thread's own data.
void pristine_settle_thread_static(field_handle field, struct field_info *info)
{
    (void)field;
    if (info->helper == HELPER_GETDYNAMIC_NONGCTHREADSTATIC_BASE_NOCTOR_OPTIMIZED2)
        info->helper = HELPER_GETDYNAMIC_NONGCTHREADSTATIC_BASE_NOCTOR_OPTIMIZED;
}

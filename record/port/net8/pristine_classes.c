// Where .NET 8 notes that a class is initialised: with the statics of its module.
#include "record/port/pristine.h"

// In the method table, to which a class's handle points. No question tells this.
enum {
    FLAGS_OFFSET = 8,
    HAS_STATIC_CONSTRUCTOR = 0x400,
    HAS_STATIC_STRUCTS = 0x2000, // which are allocated when it is initialised
};

struct module_statics {
    const void *assembly;
    struct {
        const void *statics;
        _Atomic uint8_t flags;
    } * generic_classes;
    size_t generic_class_count;
};

// NOLINTBEGIN(performance-no-int-to-ptr)
class_flags runtime_initialization_flags(struct jit_info *runtime, class_handle cls)
{
    if (!(load_u32((const uint8_t *)cls + FLAGS_OFFSET) & (HAS_STATIC_CONSTRUCTOR | HAS_STATIC_STRUCTS)) ||
        (runtime->vt->get_class_attribs(runtime, cls) & CLASS_FLAG_SHARED))
        return NULL;
    if (runtime->vt->get_shared_cctor_helper(runtime, cls) == HELPER_CLASSINIT_SHARED_DYNAMICCLASS) {
        const struct module_statics *module =
            (const void *)runtime->vt->get_class_module_id_for_statics(runtime, cls, NULL, NULL);
        uint32_t index = runtime->vt->get_class_domain_id(runtime, cls, NULL);
        return index < module->generic_class_count ? &module->generic_classes[index].flags : NULL;
    }
    struct const_lookup place;
    int32_t offset;
    bool has_place = runtime->vt->get_is_class_inited_flag_address(runtime, cls, &place, &offset);
    return has_place ? (class_flags)place.target + offset : NULL;
}
// NOLINTEND(performance-no-int-to-ptr)

// The classes of a module share one block.
void pristine_settle_thread_static(field_handle field, struct field_info *info)
{
    if (info->helper == HELPER_GETSHARED_GCTHREADSTATIC_BASE_NOCTOR_OPTIMIZED ||
        info->helper == HELPER_GETSHARED_NONGCTHREADSTATIC_BASE_NOCTOR_OPTIMIZED)
        info->offset = pristine_settle_number(field, 0) * (uint32_t)sizeof(void *);
}

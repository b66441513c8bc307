#include "record/port/pristine.h"

static void embed_generic_handle(struct jit_info *runtime, const struct resolved_token *token, bool embed_parent,
                                 struct generic_handle_result *handle)
{
    runtime->vt->embed_generic_handle(runtime, token, embed_parent, handle);
    pristine_settle_lookup(&handle->lookup);
}

static uint32_t get_class_domain_id(struct jit_info *runtime, class_handle cls, uint64_t *indirection)
{
    return pristine_settle_number(cls, runtime->vt->get_class_domain_id(runtime, cls, indirection));
}

void pristine_front_lookups(struct jit_info_vtable *slots)
{
    slots->embed_generic_handle = embed_generic_handle;
    slots->get_class_domain_id = get_class_domain_id;
}

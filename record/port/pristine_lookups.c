#include "record/port/pristine.h"

static void embed_generic_handle(struct jit_info *runtime, const struct resolved_token *token, bool embed_parent,
                                 method_handle caller, struct generic_handle_result *handle)
{
    runtime->vt->embed_generic_handle(runtime, token, embed_parent, caller, handle);
    pristine_settle_lookup(&handle->lookup);
}

void pristine_front_lookups(struct jit_info_vtable *slots)
{
    slots->embed_generic_handle = embed_generic_handle;
}

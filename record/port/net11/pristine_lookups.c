#include "record/port/pristine.h"

static void embed_generic_handle(struct jit_info *runtime, const struct resolved_token *token, bool embed_parent,
                                 method_handle caller, struct generic_handle_result *handle)
{
    runtime->vt->embed_generic_handle(runtime, token, embed_parent, caller, handle);
    pristine_settle_lookup(&handle->lookup);
}

static bool resolve_virtual_method(struct jit_info *runtime, struct devirtualization *info)
{
    bool is_resolved = runtime->vt->resolve_virtual_method(runtime, info);
    pristine_settle_lookup(&info->inst_param_lookup);
    return is_resolved;
}

static method_handle get_await_return_call(struct jit_info *runtime, method_handle caller, context_handle *context,
                                           struct lookup *argument)
{
    method_handle method = runtime->vt->get_await_return_call(runtime, caller, context, argument);
    pristine_settle_lookup(argument);
    return method;
}

static method_handle get_awaiter_call(struct jit_info *runtime, method_handle caller,
                                      const struct resolved_token *token, bool is_unsafe, context_handle *context,
                                      struct lookup *argument)
{
    method_handle method =
        runtime->vt->get_await_awaiter_in_continuation_call(runtime, caller, token, is_unsafe, context, argument);
    pristine_settle_lookup(argument);
    return method;
}

void pristine_front_lookups(struct jit_info_vtable *slots)
{
    slots->embed_generic_handle = embed_generic_handle;
    slots->resolve_virtual_method = resolve_virtual_method;
    slots->get_await_return_call = get_await_return_call;
    slots->get_await_awaiter_in_continuation_call = get_awaiter_call;
}

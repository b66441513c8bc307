// What an observer is told.
#include "replay/answers/observer.h"
#include "replay/port/port.h"

static struct observer *observer_of(const struct replay *replay)
{
    return replay->naming ? NULL : replay->compilation->observer;
}

void observe_il(struct replay *replay, struct method_info *method)
{
    struct observer *observer = observer_of(replay);
    if (observer != NULL)
        method->il = observer->il(observer, method->method, method->il, method->il_size);
}

bool replay_get_method_info(struct jit_info *self, method_handle method, struct method_info *info,
                            context_handle context)
{
    bool found = replay_get_method_info_plainly(self, method, info, context);
    if (found)
        observe_il(replay_of(self), info);
    return found;
}

void replay_resolve_token(struct jit_info *self, struct resolved_token *token)
{
    struct observer *observer = observer_of(replay_of(self));
    if (observer != NULL)
        token->token = observer->token(observer, token->token);
    replay_resolve_token_plainly(self, token);
    if (observer != NULL)
        observer->resolved(observer, token->cls, token->field);
}

void observe_call(struct replay *replay, const struct call_info *info)
{
    struct observer *observer = observer_of(replay);
    if (observer == NULL)
        return;
    struct observed_call call = {
        .method = info->method,
        .route = info->kind == CALL_KIND_DIRECT   ? ROUTE_DIRECT
                 : info->kind == CALL_KIND_VTABLE ? ROUTE_VTABLE
                 : info->kind == CALL_KIND_STUB   ? ROUTE_STUB
                                                  : ROUTE_POINTER,
        .is_delegate_invoke = info->method_flags & METHOD_FLAG_DELEGATE_INVOKE,
        .of_value_class = info->class_flags & CLASS_FLAG_VALUE_CLASS,
        .of_interface = info->class_flags & CLASS_FLAG_INTERFACE,
        .returns_void = info->sig.result_type == JIT_TYPE_VOID,
        .is_intrinsic = info->method_flags & METHOD_FLAG_INTRINSIC,
        .has_this = info->sig.call_conv & CALL_CONVENTION_HAS_THIS,
        .argument_count = info->sig.argument_count,
    };
    observer->call(observer, &call);
}

void observe_devirtualization(struct replay *replay, method_handle declared, method_handle found)
{
    struct observer *observer = observer_of(replay);
    if (observer != NULL)
        observer->devirtualized(observer, declared, found);
}

void replay_get_boundaries(struct jit_info *self, method_handle method, uint32_t *count, const void **offsets,
                           uint32_t *implicit)
{
    replay_get_boundaries_plainly(self, method, count, offsets, implicit);
    struct observer *observer = observer_of(replay_of(self));
    uint32_t *wanted;
    uint32_t wanted_count = observer != NULL ? observer->boundaries(observer, &wanted) : 0;
    if (wanted_count > 0) {
        *count = wanted_count;
        *offsets = wanted;
    }
}

void replay_begin_inlining(struct jit_info *self, method_handle inliner, method_handle inlinee)
{
    (void)inliner;
    struct observer *observer = observer_of(replay_of(self));
    if (observer != NULL)
        observer->begin_inline(observer, inlinee);
}

void replay_report_inlining_decision(struct jit_info *self, method_handle inliner, method_handle inlinee,
                                     int32_t decision, const char *reason)
{
    (void)inliner;
    struct observer *observer = observer_of(replay_of(self));
    enum inline_verdict verdict = decision == INLINE_DECISION_PASS                            ? VERDICT_INLINED
                                  : decision > 0 && decision != INLINE_DECISION_CHECK_VM_FAIL ? VERDICT_CANDIDATE
                                                                                              : VERDICT_REFUSED;
    if (observer != NULL)
        observer->inline_decision(observer, inlinee, verdict, reason != NULL ? reason : "");
}

void replay_report_rich_mappings(struct jit_info *self, void *inline_tree, uint32_t node_count, void *mappings,
                                 uint32_t mapping_count)
{
    struct observer *observer = observer_of(replay_of(self));
    if (observer != NULL)
        observer->rich_mappings(observer, inline_tree, node_count, mappings, mapping_count);
}

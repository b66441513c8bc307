#include "replay/answers/landing.h"

#include <string.h>
#include <unwind.h>

void landing_jump(struct landing *landing)
{
    _longjmp(landing->registers, 1);
}

static _Unwind_Reason_Code land_at_frame(int version, _Unwind_Action actions, _Unwind_Exception_Class kind,
                                         struct _Unwind_Exception *exception, struct _Unwind_Context *unwinding,
                                         void *state)
{
    (void)version, (void)kind, (void)exception;
    struct landing *landing = state;
    if ((actions & _UA_END_OF_STACK) || _Unwind_GetCFA(unwinding) > landing->frame)
        landing_jump(landing);
    return _URC_NO_REASON;
}

void landing_unwind(struct landing *landing)
{
    _Static_assert(sizeof landing->exception >= sizeof(struct _Unwind_Exception), "it holds one");
    _Unwind_ForcedUnwind(memset(landing->exception, 0, sizeof landing->exception), land_at_frame, landing);
    landing_jump(landing);
}

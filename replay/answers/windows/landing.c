#include "replay/answers/landing.h"

// longjmp unwinds to the frame that setjmp noted, unless that is 0.
void landing_jump(struct landing *landing)
{
    ((_JUMP_BUFFER *)landing->registers)->Frame = 0;
    longjmp(landing->registers, 1);
}

void landing_unwind(struct landing *landing)
{
    longjmp(landing->registers, 1);
}

// The two ways from a query back to a setjmp outside the JIT.
#pragma once

#include <setjmp.h>
#include <stdint.h>

struct landing {
    jmp_buf registers;
    uintptr_t frame; // of the function that called setjmp, or higher to unwind all that the JIT has on the stack
    // Each has its own, since the JIT may set and spring another trap while it cleans up.
    _Alignas(16) char exception[64];
};

// It runs none of the JIT's code.
_Noreturn void landing_jump(struct landing *landing);
// It runs the JIT's destructors and `finally` blocks on the way, as the runtime's exception did.
_Noreturn void landing_unwind(struct landing *landing);

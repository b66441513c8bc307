#include <sys/mman.h>
#include <ucontext.h>

#include "replay/jit/host.h"
#include "shared/format/origin.h"

enum {
    GUARD_SIZE = 1 << 20, // more than any one frame of a JIT
    STACK_LIMIT = 1 << 30,
    OWN_FRAMES_SIZE = 1 << 10, // between here and the JIT
};

static struct {
    uint8_t *guard; // the stack lies above it
    size_t capacity;
    ucontext_t caller;
    ucontext_t callee;
    void (*function)(void *argument);
    void *argument;
} stack;

static bool make_room(size_t size)
{
    if (size <= stack.capacity)
        return true;
    size_t capacity = size + GUARD_SIZE - size % GUARD_SIZE;
    uint8_t *guard = mmap(NULL, GUARD_SIZE + capacity, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (guard == MAP_FAILED)
        return false;
    mprotect(guard, GUARD_SIZE, PROT_NONE);
    if (stack.guard != NULL)
        munmap(stack.guard, GUARD_SIZE + stack.capacity);
    stack.guard = guard;
    stack.capacity = capacity;
    return true;
}

static void enter(void)
{
    stack.function(stack.argument);
}

void run_on_recorded_stack(const struct context *context, void (*function)(void *argument), void *argument)
{
    uint64_t left = notes_origin(&context->notes).stack_left;
#ifdef __SANITIZE_ADDRESS__
    left = 0; // it cannot follow a change of stack
#endif
    size_t size = (left < STACK_LIMIT ? left : STACK_LIMIT) + OWN_FRAMES_SIZE;
    if (left == 0 || !make_room(size)) {
        function(argument);
        return;
    }
    stack.function = function;
    stack.argument = argument;
    if (stack.callee.uc_link == NULL)
        getcontext(&stack.callee);
    stack.callee.uc_link = &stack.caller;
    stack.callee.uc_stack = (stack_t){.ss_sp = stack.guard + GUARD_SIZE, .ss_size = size};
    makecontext(&stack.callee, enter, 0);
    swapcontext(&stack.caller, &stack.callee);
}

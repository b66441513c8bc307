#include <malloc.h>

#include "replay/jit/host.h"
#include "shared/base/windows/win32.h"

enum {
    SIZE_STEP = 1 << 20,
    STACK_LIMIT = 1 << 30,
    OWN_FRAMES_SIZE = 1 << 10, // between here and the JIT
    FIBER_FRAMES_SIZE = 16 << 10,
};

// Windows checks exceptions against the bounds of the stack that it knows, so another stack must be a fiber's.
struct stack {
    size_t capacity;
    void *fiber;
};

static struct {
    void (*function)(void *argument);
    void *argument;
    size_t size;
    void *caller;
} call;

__attribute__((noinline)) static void call_with_size_left(void)
{
    void *lowest;
    size_t capacity;
    thread_find_stack(&lowest, &capacity);
    size_t left = (size_t)((char *)&lowest - (char *)lowest);
    void *volatile excess = alloca(left > call.size ? left - call.size : 0);
    call.function(call.argument);
    (void)excess;
}

static void WINAPI serve_calls(void *unused)
{
    (void)unused;
    for (;;) {
        call_with_size_left();
        SwitchToFiber(call.caller);
    }
}

static void *fiber_for(size_t size)
{
    static LIST(struct stack) stacks;
    size_t capacity = roundup(size + FIBER_FRAMES_SIZE, (size_t)SIZE_STEP);
    LIST_EACH (stack, stacks)
        if (stack->capacity == capacity)
            return stack->fiber;
    if (call.caller == NULL)
        call.caller = ConvertThreadToFiber(NULL);
    void *fiber = call.caller != NULL ? CreateFiberEx(0, capacity, 0, serve_calls, NULL) : NULL;
    LIST_ADD(stacks) = (struct stack){capacity, fiber};
    return fiber;
}

// What a compile had left on another system says little about the frames of a JIT for this one.
void run_on_recorded_stack(const struct context *context, void (*function)(void *argument), void *argument)
{
    struct origin origin = notes_origin(&context->notes);
    call.size = MIN(origin.stack_left, STACK_LIMIT) + OWN_FRAMES_SIZE;
    void *fiber = origin.stack_left > 0 && origin.system == THIS_SYSTEM ? fiber_for(call.size) : NULL;
    call.function = function;
    call.argument = argument;
    if (fiber != NULL)
        SwitchToFiber(fiber);
    else
        function(argument);
}

#include <sys/mman.h>

#include "replay/jit/host.h"
#include "shared/format/origin.h"

enum {
    GUARD_SIZE = 1 << 20, // more than any one frame of a JIT
    STACK_LIMIT = 1 << 30,
    STACK_ALIGNMENT = 16,
    OWN_FRAMES_SIZE = 1 << 10, // between here and the JIT
};

static struct {
    uint8_t *guard; // the stack lies above it
    size_t capacity;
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

// swapcontext would do, but for its two system calls. The frame is described, so that debuggers and unwinding pass it.
void call_on_stack(void *argument, void (*function)(void *argument), void *top);
__asm__(".pushsection .text\n.hidden call_on_stack\n.globl call_on_stack\n.type call_on_stack, %function\n"
        ".p2align 4\ncall_on_stack:\n.cfi_startproc\n"
#ifdef __x86_64__
        "push %rbp\n.cfi_def_cfa_offset 16\n.cfi_offset %rbp, -16\n"
        "mov %rsp, %rbp\n.cfi_def_cfa_register %rbp\n"
        "mov %rdx, %rsp\ncall *%rsi\nleave\n.cfi_def_cfa %rsp, 8\n"
#else
        "stp x29, x30, [sp, -16]!\n.cfi_def_cfa_offset 16\n.cfi_offset x29, -16\n.cfi_offset x30, -8\n"
        "mov x29, sp\n.cfi_def_cfa_register x29\n"
        "mov sp, x2\nblr x1\nmov sp, x29\nldp x29, x30, [sp], 16\n.cfi_def_cfa sp, 0\n"
#endif
        "ret\n.cfi_endproc\n.size call_on_stack, .-call_on_stack\n.popsection");

void run_on_recorded_stack(const struct context *context, void (*function)(void *argument), void *argument)
{
    uint64_t left = notes_origin(&context->notes).stack_left;
#ifdef __SANITIZE_ADDRESS__
    left = 0; // it cannot follow a change of stack
#endif
    size_t size = (left < STACK_LIMIT ? left : STACK_LIMIT) + OWN_FRAMES_SIZE;
    if (left == 0 || !make_room(size))
        function(argument);
    else
        call_on_stack(argument, function, stack.guard + GUARD_SIZE + size - size % STACK_ALIGNMENT);
}

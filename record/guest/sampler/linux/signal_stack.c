// Makes room for SIGPROF on the alternate signal stacks, and notes the ordinary stack of each thread that sets one.
//
// The runtime handles a null reference on a stack of 12 KiB and fills nearly 10. A signal that arrives then is put on
// the same stack, whatever its flags, and the kernel kills the process when it does not fit. Blocking SIGPROF for that
// handler is no cure, since it never returns to unblock it. So under the sampler each stack is swapped for a larger
// one.
#include "record/guest/sampler/linux/signal_stack.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "record/control/control.h"

enum {
    ROOMY_SIZE = 128 << 10,
    GUARD_SIZE = 64 << 10, // a page on any system
    // The main thread's may have no limit, and then other mappings come to lie within it.
    DEEPEST_STACK = 64 << 20,
    ROOM_FOR_A_SAMPLE = 32 << 10, // the kernel's frame, which has the vector registers, and the handler's
};

static bool swaps_stacks;
static pthread_key_t roomy_stack_key;
static _Thread_local stack_t programs_stack;
static HANDLER_LOCAL volatile uintptr_t stack_start;
static HANDLER_LOCAL volatile uintptr_t stack_end;
static HANDLER_LOCAL volatile size_t stack_size;

static void note_ordinary_stack(void)
{
    pthread_attr_t attributes;
    if (stack_end != 0 || pthread_getattr_np(pthread_self(), &attributes) != 0)
        return;
    void *start;
    size_t size;
    if (pthread_attr_getstack(&attributes, &start, &size) == 0) {
        stack_start = (uintptr_t)start;
        stack_end = (uintptr_t)start + size;
        stack_size = size < DEEPEST_STACK ? size : DEEPEST_STACK;
    }
    pthread_attr_destroy(&attributes);
}

// 0 unless this thread is one of the runtime's, and the pointer is in its ordinary stack.
static uintptr_t thread_stack_end(uintptr_t stack_pointer)
{
    return stack_end - stack_pointer < stack_size ? stack_end : 0;
}

struct registers signal_registers(const ucontext_t *context)
{
    const mcontext_t *saved = &context->uc_mcontext;
#if defined(__aarch64__)
    return (struct registers){saved->pc, saved->sp, saved->regs[29], saved->regs[30], thread_stack_end(saved->sp)};
#else
    uintptr_t stack_pointer = (uintptr_t)saved->gregs[REG_RSP];
    return (struct registers){(uintptr_t)saved->gregs[REG_RIP], stack_pointer, (uintptr_t)saved->gregs[REG_RBP],
                              .stack_end = thread_stack_end(stack_pointer)};
#endif
}

bool stack_is_nearly_full(const void *address)
{
    return stack_start != 0 && (uintptr_t)address + ROOM_FOR_A_SAMPLE - stack_start < (size_t)2 * ROOM_FOR_A_SAMPLE;
}

// The kernel sends a SIGSEGV of its own in place of a signal whose frame it cannot write. A true fault of that kind
// comes again, and then finds SIGPROF blocked.
bool signal_stack_absorb_fault(const siginfo_t *info, ucontext_t *context)
{
    const void *top = (const void *)signal_registers(context).stack_pointer; // NOLINT(performance-no-int-to-ptr)
    if (!stack_is_nearly_full(top) && !stack_is_nearly_full(info->si_addr))
        return false;
    if (info->si_code == SI_KERNEL && !sigismember(&context->uc_sigmask, SIGPROF))
        return sigaddset(&context->uc_sigmask, SIGPROF) == 0;
    // The runtime tells of an overflow on a small stack of its own.
    sigset_t sampling;
    sigemptyset(&sampling);
    sigaddset(&sampling, SIGPROF);
    pthread_sigmask(SIG_BLOCK, &sampling, NULL);
    return false;
}

static int kernel_sigaltstack(const stack_t *stack, stack_t *old)
{
    return (int)syscall(SYS_sigaltstack, stack, old);
}

// The runtime may clean up after this, and frees its own stack only if it finds that in place.
static void free_roomy_stack(void *stack)
{
    stack_t current;
    if (kernel_sigaltstack(NULL, &current) == 0 &&
        (current.ss_sp != stack || kernel_sigaltstack(&programs_stack, NULL) == 0))
        munmap((char *)stack - GUARD_SIZE, GUARD_SIZE + ROOMY_SIZE);
}

// The runtime sets up its first threads before it loads the JIT, so this cannot wait for sampler_start.
__attribute__((constructor)) static void decide_on_swapping(void)
{
    swaps_stacks = getenv(VARIABLE_SAMPLE) != NULL && pthread_key_create(&roomy_stack_key, free_roomy_stack) == 0;
}

// This thread's own, or NULL when memory has run out.
static void *roomy_stack(void)
{
    void *stack = pthread_getspecific(roomy_stack_key);
    if (stack != NULL)
        return stack;
    char *guard = mmap(NULL, GUARD_SIZE + ROOMY_SIZE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (guard == MAP_FAILED)
        return NULL;
    stack = guard + GUARD_SIZE;
    if (mprotect(stack, ROOMY_SIZE, PROT_READ | PROT_WRITE) == 0 && pthread_setspecific(roomy_stack_key, stack) == 0)
        return stack;
    munmap(guard, GUARD_SIZE + ROOMY_SIZE);
    return NULL;
}

__attribute__((visibility("default"))) int sigaltstack(const stack_t *restrict ss, stack_t *restrict oss)
{
    if (!swaps_stacks)
        return kernel_sigaltstack(ss, oss);
    // The runtime comes here on every thread, before it runs managed code.
    note_ordinary_stack();
    stack_t roomy = {.ss_size = ROOMY_SIZE};
    if (ss != NULL && ss->ss_flags == 0 && ss->ss_size < ROOMY_SIZE)
        roomy.ss_sp = roomy_stack();
    if (kernel_sigaltstack(roomy.ss_sp != NULL ? &roomy : ss, oss) != 0)
        return -1;
    // A program may free the stack that it gets back.
    if (oss != NULL && oss->ss_sp != NULL && oss->ss_sp == pthread_getspecific(roomy_stack_key)) {
        oss->ss_sp = programs_stack.ss_sp;
        oss->ss_size = programs_stack.ss_size;
    }
    if (roomy.ss_sp != NULL)
        programs_stack = *ss;
    return 0;
}

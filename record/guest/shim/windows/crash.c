// Saves the compile in which the JIT crashes, and then lets the runtime do what it would have done.
#include "record/control/control.h"
#include "record/guest/shim/shim.h"
#include "record/guest/shim/windows/imports.h"

enum {
    SPARE_STACK_SIZE = 128 << 10,
    // What a caller must leave above the return address.
    SHADOW_SPACE = 32,
};

static void (*next_abort)(void);
static bool is_driver;

// Exceptions that are thrown, by C++ or by the runtime, have other codes.
static bool is_fault(DWORD code)
{
    static const DWORD faults[] = {EXCEPTION_ACCESS_VIOLATION,   EXCEPTION_IN_PAGE_ERROR, EXCEPTION_ILLEGAL_INSTRUCTION,
                                   EXCEPTION_PRIV_INSTRUCTION,   EXCEPTION_INT_OVERFLOW,  EXCEPTION_BREAKPOINT,
                                   EXCEPTION_INT_DIVIDE_BY_ZERO, EXCEPTION_STACK_OVERFLOW};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (code == faults[i])
            return true;
    return false;
}

// The thread's own may be used up.
static void save_on_spare_stack(void)
{
    char *stack = pages_grow(NULL, 0, SPARE_STACK_SIZE);
    if (stack == NULL)
        return;
    char *top = stack + SPARE_STACK_SIZE - SHADOW_SPACE;
    // Windows probes a large frame from the limit that it knows, downwards.
    NT_TIB *thread = (NT_TIB *)NtCurrentTeb(), usual = *thread;
    thread->StackBase = stack + SPARE_STACK_SIZE;
    thread->StackLimit = stack;
    __asm__ volatile("xchg %0, %%rsp; call %P1; mov %0, %%rsp"
                     : "+b"(top)
                     : "X"(recorder_save_crash)
                     : "rax", "rcx", "rdx", "r8", "r9", "r10", "r11", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5",
                       "cc", "memory");
    thread->StackBase = usual.StackBase;
    thread->StackLimit = usual.StackLimit;
    VirtualFree(stack, 0, MEM_RELEASE);
}

// The runtime also makes managed exceptions out of faults, so most of them only pass through.
static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception)
{
    DWORD programs_error = GetLastError();
    if (is_fault(exception->ExceptionRecord->ExceptionCode) && recorder_is_in_jit()) {
        save_on_spare_stack();
        // The trap around a compile apart would swallow it, and the launcher would never know.
        if (is_driver)
            TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
    }
    SetLastError(programs_error);
    return EXCEPTION_CONTINUE_SEARCH;
}

// It ends the process without an exception.
static void on_abort(void)
{
    recorder_save_crash();
    next_abort();
}

void crash_install_handlers(const struct real_jit *jit)
{
    is_driver = process_variable(VARIABLE_PRISTINE) != NULL;
    AddVectoredExceptionHandler(true, on_exception);
    next_abort = (void (*)(void))import_replace(jit->library, "abort", (void *)on_abort);
}

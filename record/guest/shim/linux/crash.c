// Saves the compile in which the JIT crashes, and then lets the program die as it would have.
#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "record/guest/sampler/linux/signal_stack.h"
#include "record/guest/shim/shim.h"

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
static struct sigaction earlier_actions[NSIG];

// The runtime also makes managed exceptions out of these signals, so most of them only pass through.
static void on_fatal_signal(int number, siginfo_t *info, void *context)
{
    if (number == SIGSEGV && signal_stack_absorb_fault(info, context))
        return;
    bool is_fault = info->si_code > 0;
    if (is_fault || info->si_pid == getpid()) {
        int program_errno = errno;
        recorder_save_crash();
        errno = program_errno;
    }

    const struct sigaction *earlier = &earlier_actions[number];
    if (earlier->sa_handler == SIG_DFL) {
        sigaction(number, earlier, NULL);
        // A fault comes again on return, with its true address for the core dump. A trap does not.
        if (!is_fault || number == SIGTRAP)
            raise(number);
    } else if (earlier->sa_flags & SA_SIGINFO) {
        earlier->sa_sigaction(number, info, context);
    } else {
        earlier->sa_handler(number);
    }
}

void crash_install_handlers(const struct real_jit *jit)
{
    (void)jit;
    for (size_t i = 0; i < COUNT_OF(fatal_signals); i++) {
        struct sigaction *earlier = &earlier_actions[fatal_signals[i]];
        if (sigaction(fatal_signals[i], NULL, earlier) != 0 || earlier->sa_handler == SIG_IGN)
            continue;
        // The runtime's handler must find the stack and the mask that it asked for.
        struct sigaction action = *earlier;
        action.sa_sigaction = on_fatal_signal;
        action.sa_flags |= SA_SIGINFO;
        sigaction(fatal_signals[i], &action, NULL);
    }
}

#include <stdio.h>
#include <sys/prctl.h>

#include "shared/support/linux/signals.h"

enum {
    LAST_SIGNAL = 64
};

#define BIT(number) (UINT64_C(1) << ((number)-1))
#define CAUGHT (BIT(SIGINT) | BIT(SIGTERM) | BIT(SIGHUP))

static volatile sig_atomic_t caught;

static sigset_t set_of(uint64_t bits)
{
    sigset_t set;
    sigemptyset(&set);
    for (int number = 1; number <= LAST_SIGNAL; number++)
        if (bits & BIT(number))
            sigaddset(&set, number);
    return set;
}

sigset_t signals_held(void)
{
    return set_of(CAUGHT | BIT(SIGCHLD) | BIT(SIGQUIT) | BIT(SIGUSR1) | BIT(SIGUSR2));
}

sigset_t signals_caught(void)
{
    return set_of(CAUGHT);
}

bool signal_is_ignored(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void interrupts_hold(struct interrupt_hold *hold)
{
    sigset_t held = signals_held(), before;
    sigaddset(&held, SIGPIPE); // becomes an error of the write that raised it
    sigprocmask(SIG_BLOCK, &held, &before);
    *hold = (struct interrupt_hold){.is_on = true};
    for (int number = 1; number <= LAST_SIGNAL; number++)
        hold->before |= sigismember(&before, number) == 1 ? BIT(number) : 0;
}

void interrupts_release(const struct interrupt_hold *hold)
{
    sigset_t before = set_of(hold->before);
    if (hold->is_on)
        sigprocmask(SIG_SETMASK, &before, NULL);
}

static void note_interrupt(int number)
{
    caught = number;
}

void interrupts_catch(void)
{
    for (int number = 1; number <= LAST_SIGNAL; number++)
        if ((CAUGHT & BIT(number)) && (number != SIGHUP || !signal_is_ignored(SIGHUP))) // under nohup
            sigaction(number, &(struct sigaction){.sa_handler = note_interrupt, .sa_flags = SA_RESTART}, NULL);
}

int interrupt_caught(void)
{
    return caught;
}

bool signal_is_interrupt(int number)
{
    return number != 0 && (CAUGHT & BIT(number));
}

void interrupt_die_of(int number)
{
    // A core dump of this process could overwrite a child's.
    if (number == 0 || prctl(PR_SET_DUMPABLE, 0) != 0)
        return;
    fflush(NULL);
    sigset_t fatal = set_of(BIT(number));
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &fatal, NULL);
    raise(number);
}

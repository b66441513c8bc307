#include "shared/support/interrupts.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "shared/support/windows/spawn.h"

static atomic_bool is_held, is_catching, has_come;

// Windows calls it on a thread of its own.
static BOOL WINAPI on_control(DWORD event)
{
    if (!is_held && !is_catching)
        return false;
    has_come = true;
    // When the console closes, the process has a few seconds left, but only until this returns.
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(INFINITE);
    return true;
}

// The handler that was added last is asked first.
static void listen_first(void)
{
    SetConsoleCtrlHandler(on_control, false);
    SetConsoleCtrlHandler(on_control, true);
}

void interrupts_hold(struct interrupt_hold *hold)
{
    *hold = (struct interrupt_hold){true, atomic_exchange(&is_held, true)};
    if (hold->before == 0 && !is_catching)
        listen_first();
}

void interrupts_release(const struct interrupt_hold *hold)
{
    if (!hold->is_on)
        return;
    is_held = hold->before != 0;
    if (!is_held && !is_catching)
        interrupt_die_of(interrupt_caught());
}

void interrupts_catch(void)
{
    is_catching = true;
    listen_first();
}

int interrupt_caught(void)
{
    return has_come ? SIGINT : 0;
}

int interrupt_take(void)
{
    return (is_catching ? has_come : atomic_exchange(&has_come, false)) ? SIGINT : 0;
}

bool signal_is_interrupt(int number)
{
    return number == SIGINT;
}

void interrupt_die_of(int number)
{
    // The console's code page is put back at exit.
    if (number != 0)
        exit((int)STATUS_CONTROL_C_EXIT);
}

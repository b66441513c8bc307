#include "record/launch/linux/group_witness.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    // A service manager signals one process after another, and `timeout` signals its child and then the group.
    SENDER_PATIENCE_US = 50000,
    NO_CORE_EVEN_TO_A_PIPE = 1,
};

// It is another program, or `pkill jitrr` would pass for a signal to the group.
static _Noreturn void become_witness(int input)
{
    dup2(input, STDIN_FILENO);
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){NO_CORE_EVEN_TO_A_PIPE, NO_CORE_EVEN_TO_A_PIPE});
    for (int number = 1; number < SIGSYS; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execvpe("cat", (char *[]){"cat", NULL}, (char *[]){NULL});
    _exit(0);
}

void group_witness_start(struct group_witness *witness)
{
    int ends[2];
    *witness = (struct group_witness){-1, -1};
    if (pipe2(ends, O_CLOEXEC) != 0)
        return;
    *witness = (struct group_witness){fork(), ends[1]};
    if (witness->process == 0)
        become_witness(ends[0]);
    close(ends[0]);
}

int group_witness_end(struct group_witness *witness)
{
    int status = 0;
    if (witness->input >= 0)
        close(witness->input);
    if (witness->process > 0 && kill(witness->process, SIGCONT) == 0)
        waitpid(witness->process, &status, 0);
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

bool group_witness_got(struct group_witness *witness, int signal_number)
{
    usleep(SENDER_PATIENCE_US);
    struct group_witness old = *witness;
    group_witness_start(witness);
    if (group_witness_end(&old) != signal_number)
        return false;
    // The same sender may have reached this process twice.
    sigset_t same;
    sigemptyset(&same);
    sigaddset(&same, signal_number);
    sigtimedwait(&same, NULL, &(struct timespec){0});
    return true;
}

#include "replay/pool/subprocess.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "shared/support/files.h"

struct subprocess {
    pid_t id;
    int socket;
    struct subprocess *next;
};

const unsigned subprocess_limit = UINT32_MAX;

// A new one must keep none of their sockets.
static struct subprocess *running;

// A JIT that calls exit must not run the parent's exit handlers.
static void exit_at_once(int status, void *unused)
{
    (void)unused;
    _exit(status);
}

static _Noreturn void run_errand(const struct errand *errand, pid_t parent, int socket)
{
    for (const struct subprocess *other = running; other != NULL; other = other->next)
        close(other->socket);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    on_exit(exit_at_once, NULL);
    // One bug can crash thousands of contexts. -j 0 is the way to a core file.
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    if (getppid() == parent)
        errand->run(errand->state, socket);
    _exit(0);
}

struct subprocess *subprocess_start(const struct errand *errand)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0)
        return NULL;
    // If the caller of this program ignores SIGCHLD, waitpid would not tell how it ended.
    signal(SIGCHLD, SIG_DFL);
    // It would write again whatever is still buffered.
    fflush(NULL);
    pid_t parent = getpid();
    pid_t id = fork();
    close(sockets[id != 0]);
    if (id == 0)
        run_errand(errand, parent, sockets[1]);
    if (id < 0) {
        close(sockets[0]);
        return NULL;
    }
    struct subprocess *process = must_allocate(1, sizeof *process);
    *process = (struct subprocess){id, sockets[0], running};
    return running = process;
}

bool subprocess_send(struct subprocess *process, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t step = send(process->socket, (const uint8_t *)bytes + done, size - done, MSG_NOSIGNAL);
        if (step < 0 && errno != EINTR)
            return false;
        done += step > 0 ? (size_t)step : 0;
    }
    return true;
}

bool subprocess_receive(struct subprocess *process, void *bytes, size_t size)
{
    return file_read_all(process->socket, bytes, size);
}

void subprocesses_wait(struct subprocess *const *processes, bool *is_ready, size_t count, int milliseconds)
{
    struct pollfd sockets[count];
    for (size_t i = 0; i < count; i++)
        sockets[i] = (struct pollfd){processes[i] != NULL ? processes[i]->socket : -1, POLLIN, 0};
    poll(sockets, count, milliseconds);
    for (size_t i = 0; i < count; i++)
        is_ready[i] = sockets[i].revents != 0;
}

bool subprocess_stat(const struct subprocess *process, struct task_stat *stat)
{
    return task_stat_read("/proc", process != NULL ? process->id : getpid(), stat);
}

void subprocess_kill(const struct subprocess *process)
{
    kill(process->id, SIGKILL);
}

struct subprocess_end subprocess_stop(struct subprocess *process)
{
    int status = 0;
    subprocess_kill(process);
    TEMP_FAILURE_RETRY(waitpid(process->id, &status, 0));
    close(process->socket);
    struct subprocess **link = &running;
    while (*link != process)
        link = &(*link)->next;
    *link = process->next;
    free(process);
    if (!WIFSIGNALED(status))
        return (struct subprocess_end){.status = WEXITSTATUS(status)};
    int number = WTERMSIG(status);
    struct subprocess_end end = {.is_from_outside =
                                     number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP,
                                 .in_words = strsignal(number)};
    snprintf(end.cause, sizeof end.cause, "SIG%s", sigabbrev_np(number) != NULL ? sigabbrev_np(number) : "RT");
    return end;
}

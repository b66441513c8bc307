#include "shared/support/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/support/files.h"

// Returns in both processes. The new one has the process 0, and the pipe's other end.
static struct child_copy fork_with_pipe(void)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return (struct child_copy){-1, -1};
    fflush(NULL);
    pid_t process = fork();
    close(ends[process != 0]);
    if (process < 0)
        close(ends[0]);
    return (struct child_copy){process, ends[process == 0]};
}

struct child_copy child_copy_start(int (*body)(void *state, int pipe), void *state)
{
    struct child_copy copy = fork_with_pipe();
    if (copy.process != 0)
        return copy;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    _exit(body(state, copy.pipe));
}

int child_copy_finish(struct child_copy copy, int interrupt, struct buffer *output)
{
    if (copy.process < 0)
        return STATUS_CANNOT_RUN;
    if (interrupt != 0)
        kill(copy.process, interrupt);
    file_read_rest(copy.pipe, output, SIZE_MAX);
    close(copy.pipe);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(copy.process, &status, 0));
    return WIFSIGNALED(status) ? STATUS_SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status);
}

int child_call(child_body *body, struct span argument, unsigned seconds, struct buffer *output)
{
    struct child_copy copy = fork_with_pipe();
    if (copy.process != 0)
        return child_copy_finish(copy, 0, output);
    alarm(seconds);
    _exit(body(argument, copy.pipe));
}

static void leave_unattended(int pipe)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(pipe, STDERR_FILENO);
}

// dotnet takes its own children along on SIGTERM, but not on SIGALRM.
static char *const *under_timeout(const struct child_command *command)
{
    static struct text_list words;
    text_list_add(&words, "timeout");
    text_list_add(&words, "--foreground");
    text_list_printf(&words, "%u", command->seconds);
    text_list_add_all(&words, command->arguments);
    return words.items;
}

int child_run_command(const struct child_command *command, struct buffer *output)
{
    struct child_copy copy = fork_with_pipe();
    if (copy.process != 0)
        return child_copy_finish(copy, 0, output);
    dup2(copy.pipe, STDOUT_FILENO);
    if (command->is_unattended)
        leave_unattended(copy.pipe);
    char *const *words = command->seconds > 0 ? under_timeout(command) : command->arguments;
    if (command->folder == NULL || chdir(command->folder) == 0)
        execvpe(words[0], words, command->environment != NULL ? command->environment->items : environ);
    if (command->is_unattended)
        dprintf(STDERR_FILENO, "cannot run %s: %m\n", words[0]);
    _exit(STATUS_NOT_FOUND);
}

void program_become(const char *path, char *const *arguments)
{
    execv(path, arguments);
}

void shell_append_word(struct buffer *line, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
    const char *quote = word[0] != '\0' && word[strspn(word, plain)] == '\0' ? "" : "'";
    buffer_printf(line, "%s", quote);
    for (; *word != '\0'; word++)
        buffer_printf(line, *word == '\'' ? "'\\'%c" : "%c", *word);
    buffer_printf(line, "%s", quote);
}

bool status_is_crash(int status)
{
    return status > STATUS_SIGNAL_BASE;
}

const char *status_describe(int status, int signal, char text[STATUS_TEXT_SIZE])
{
    if (signal != 0)
        snprintf(text, STATUS_TEXT_SIZE, "signal %d, %s", signal, strsignal(signal));
    else
        snprintf(text, STATUS_TEXT_SIZE, "exit status %d", status);
    return text;
}

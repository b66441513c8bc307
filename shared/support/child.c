#include "shared/support/child.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/support/files.h"

struct child child_start(int (*body)(const void *argument, int pipe), const void *argument)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return (struct child){-1, -1};
    fflush(NULL);
    pid_t process = fork();
    if (process == 0) {
        close(ends[0]);
        _exit(body(argument, ends[1]));
    }
    close(ends[1]);
    if (process < 0)
        close(ends[0]);
    return (struct child){process, ends[0]};
}

int child_finish(struct child child, struct buffer *output)
{
    if (child.process < 0)
        return -1;
    file_read_rest(child.pipe, output, SIZE_MAX);
    close(child.pipe);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child.process, &status, 0));
    return status;
}

int child_call(int (*body)(const void *argument, int pipe), const void *argument, struct buffer *output)
{
    return child_finish(child_start(body, argument), output);
}

static int become_command(const void *argument, int pipe)
{
    char *const *words = argument;
    dup2(pipe, STDOUT_FILENO);
    execvp(words[0], words);
    return 127;
}

int child_run(char *const *arguments, struct buffer *output)
{
    return child_call(become_command, arguments, output);
}

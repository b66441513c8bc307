#include "shared/support/child.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "shared/support/files.h"

int child_call(int (*body)(const void *argument, int pipe), const void *argument, struct buffer *output)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        _exit(body(argument, ends[1]));
    close(ends[1]);
    file_read_rest(ends[0], output, SIZE_MAX);
    close(ends[0]);
    int status = 0;
    if (child > 0)
        TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return child > 0 ? status : -1;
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

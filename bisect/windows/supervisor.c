#include "bisect/trial.h"
#include "shared/support/windows/spawn.h"

// With a position of its own.
static HANDLE open_input(void)
{
    HANDLE usual = GetStdHandle(STD_INPUT_HANDLE);
    LARGE_INTEGER position;
    if (GetFileType(usual) != FILE_TYPE_DISK || !SetFilePointerEx(usual, (LARGE_INTEGER){0}, &position, FILE_CURRENT))
        return INVALID_HANDLE_VALUE;
    HANDLE input = ReOpenFile(usual, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, 0);
    SetFilePointerEx(input, position, NULL, FILE_BEGIN);
    return input;
}

bool supervise(struct supervised_command *command, struct error *error)
{
    struct pipe_ends pipe;
    if (!pipe_ends_open(&pipe))
        return error_errno(error, "cannot make a pipe");
    const struct spawn_request request = {command->arguments, command->setup->environment, .looks_here = true,
                                          .streams = {open_input(), pipe.writing, pipe.writing},
                                          .life = SPAWN_SHELTERED};
    struct spawned child;
    bool ran = spawn_start(&request, &child);
    if (ran) {
        command->timed_out =
            !spawn_read_pipe(&child, pipe.reading, command->timeout, true, command->take_output, command->state);
        command->status = (int)spawn_finish(&child, command->timed_out || interrupt_caught() != 0);
    } else {
        error_errno(error, "cannot run %s", command->arguments[0]);
    }
    CloseHandle(request.streams[0]);
    pipe_ends_close(&pipe);
    return ran;
}

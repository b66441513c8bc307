#include "record/launch/command_run.h"

#include <errno.h>

#include "shared/support/files.h"
#include "shared/support/windows/spawn.h"

static struct spawn_request request_of(const struct command_run *run, char *const *arguments,
                                       const struct text_list *environment)
{
    return (struct spawn_request){arguments, environment->items, .folder = run->folder,
                                  .streams[1] = run->output_to_stderr ? GetStdHandle(STD_ERROR_HANDLE) : NULL};
}

static bool note_ending(struct command_run *run, DWORD status)
{
    run->exit_status = (int)status;
    run->signal = status == STATUS_CONTROL_C_EXIT ? SIGINT : 0;
    return true;
}

// The console itself passes Ctrl-C on.
bool command_run(struct command_run *run, char *const *arguments, const struct text_list *environment,
                 struct error *error)
{
    struct spawn_request request = request_of(run, arguments, environment);
    request.looks_here = true;
    request.life = SPAWN_FOREGROUND;
    struct spawned child;
    if (!spawn_start(&request, &child)) {
        run->exit_status = errno == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
        return error_errno(error, "cannot run %s", arguments[0]);
    }
    note_ending(run, spawn_finish(&child, false));
    run->passed_on = interrupt_take();
    return true;
}

// A file, since a program may also open it by its name, as often as it likes. It goes when its last handle does.
struct channel {
    char *path;
    HANDLE appending;
    HANDLE reading;
};

static void channel_close(struct channel *channel)
{
    CloseHandle(channel->appending);
    CloseHandle(channel->reading);
    free(channel->path);
}

static bool channel_open(struct channel *channel, struct error *error)
{
    *channel = (struct channel){.path = must_format("%s/jitrr-%016llx", temporary_files_folder(), process_random())};
    channel->reading =
        win32_open(channel->path, GENERIC_READ, CREATE_NEW, FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
    if (channel->reading != NULL)
        channel->appending = win32_open(channel->path, FILE_APPEND_DATA, OPEN_EXISTING, 0);
    return channel->appending != NULL ||
           error_errno(error, "cannot make a temporary file in %s", temporary_files_folder());
}

// Returns whether there were any bytes.
static bool read_lines(HANDLE file, struct buffer *pending, const struct listener *listener)
{
    uint8_t bytes[1 << 16];
    bool has_read = false;
    for (DWORD size; ReadFile(file, bytes, sizeof bytes, &size, NULL) && size > 0; has_read = true)
        listener_feed(listener, pending, (struct span){bytes, size});
    return has_read;
}

static void listen_to(struct command_run *run, HANDLE process, HANDLE file, const struct listener *listener)
{
    AUTO_FREE_BY(buffer_free) struct buffer pending = {0};
    uint64_t last_heard = GetTickCount64();
    run->timed_out = false;
    for (bool has_ended = false; !has_ended && !run->timed_out && interrupt_caught() == 0;) {
        has_ended = WaitForSingleObject(process, SPAWN_POLL_MS) != WAIT_TIMEOUT;
        if (read_lines(file, &pending, listener))
            last_heard = GetTickCount64();
        run->timed_out =
            !has_ended && listener->timeout > 0 && (double)(GetTickCount64() - last_heard) > listener->timeout * 1000;
    }
    if (interrupt_caught() != 0)
        run->interrupt = interrupt_take();
}

bool command_run_listening(struct command_run *run, char *const *arguments, struct text_list *environment,
                           const struct listener *listener, struct error *error)
{
    AUTO_FREE_BY(channel_close) struct channel channel;
    if (!channel_open(&channel, error))
        return false;
    if (listener->path_variable != NULL)
        environment_set(environment, listener->path_variable, channel.path);
    struct spawn_request request = request_of(run, arguments, environment);
    request.streams[1] = listener->drops_output ? INVALID_HANDLE_VALUE : request.streams[1];
    request.extra = channel.appending;
    request.life = SPAWN_SHELTERED;
    struct spawned child;
    if (!spawn_start(&request, &child))
        return error_errno(error, "cannot run %s", arguments[0]);
    listen_to(run, child.process, channel.reading, listener);
    return note_ending(run, spawn_finish(&child, run->timed_out || run->interrupt != 0));
}

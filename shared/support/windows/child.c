#include <errno.h>
#include <stdio.h>

#include "shared/support/environment.h"
#include "shared/support/interrupts.h"
#include "shared/support/windows/spawn.h"

// A process that has it was started for a call, which it reads from its standard input.
#define CALL_MARK "JITRR_CALL"

enum {
    CALL_DESCRIPTOR = 3
};

// The argument follows.
struct call {
    intptr_t body; // from child_call, since the program may be loaded elsewhere
    size_t size;
};

static void append_bytes(void *buffer, struct span bytes)
{
    buffer_append(buffer, bytes.bytes, bytes.size);
}

static int finish(struct spawned *child, HANDLE pipe, unsigned seconds, int late_status, struct buffer *output)
{
    bool has_ended = spawn_read_pipe(child, pipe, seconds, false, append_bytes, output);
    int status = (int)spawn_finish(child, !has_ended);
    return has_ended ? status : late_status;
}

int child_run_command(const struct child_command *command, struct buffer *output)
{
    struct pipe_ends pipe;
    if (!pipe_ends_open(&pipe))
        return STATUS_CANNOT_RUN;
    const struct spawn_request request = {
        .arguments = command->arguments,
        .environment = command->environment != NULL ? command->environment->items : NULL,
        .folder = command->folder,
        .streams = {command->is_unattended ? INVALID_HANDLE_VALUE : NULL, pipe.writing,
                    command->is_unattended ? pipe.writing : NULL},
        .life = command->seconds > 0 ? SPAWN_TIED : SPAWN_FOREGROUND,
    };
    struct spawned child;
    int status = STATUS_NOT_FOUND;
    if (spawn_start(&request, &child))
        status = finish(&child, pipe.reading, command->seconds, STATUS_TIMED_OUT, output);
    else if (command->is_unattended)
        buffer_printf(output, "cannot run %s: %s\n", command->arguments[0], strerror(errno));
    pipe_ends_close(&pipe);
    return status;
}

bool spawn_body(child_body *body, struct span argument, HANDLE pipe, enum spawn_life life, struct spawned *spawned)
{
    AUTO_FREE char *program = process_program();
    AUTO_FREE_BY(text_list_free) struct text_list environment = environment_inherit();
    environment_set(&environment, CALL_MARK, "1");
    struct pipe_ends input;
    if (program == NULL || !pipe_ends_open(&input))
        return false;
    // Whoever reads this process's output should not wait for a detached one, which also keeps no folder in use.
    HANDLE output = life == SPAWN_DETACHED ? INVALID_HANDLE_VALUE : NULL;
    const struct spawn_request request = {(char *[]){program, NULL},
                                          environment.items,
                                          program,
                                          .folder = life == SPAWN_DETACHED ? "/" : NULL,
                                          .streams = {input.reading, output, output},
                                          .extra = pipe,
                                          .life = life};
    bool is_started = spawn_start(&request, spawned);
    CloseHandle(input.reading);
    const struct call call = {(intptr_t)body - (intptr_t)child_call, argument.size};
    DWORD written;
    if (is_started && WriteFile(input.writing, &call, sizeof call, &written, NULL) && argument.size > 0)
        WriteFile(input.writing, argument.bytes, (DWORD)argument.size, &written, NULL);
    CloseHandle(input.writing);
    return is_started;
}

int child_call(child_body *body, struct span argument, unsigned seconds, struct buffer *output)
{
    struct pipe_ends pipe;
    if (!pipe_ends_open(&pipe))
        return STATUS_CANNOT_RUN;
    struct spawned child;
    int status = spawn_body(body, argument, pipe.writing, SPAWN_TIED, &child)
                     ? finish(&child, pipe.reading, seconds, (int)STATUS_CONTROL_C_EXIT, output)
                     : STATUS_CANNOT_RUN;
    pipe_ends_close(&pipe);
    return status;
}

static bool read_input(void *to, size_t size)
{
    for (DWORD count = 0; size > 0; to = (char *)to + count, size -= count)
        if (!ReadFile(GetStdHandle(STD_INPUT_HANDLE), to, (DWORD)size, &count, NULL))
            return false;
    return true;
}

// A crash is then only a status: no window opens, and no debugger or report is started.
static LONG WINAPI end_with_code(EXCEPTION_POINTERS *exception)
{
    return TerminateProcess(GetCurrentProcess(), exception->ExceptionRecord->ExceptionCode);
}

// Too little stack is left for the search for a handler.
static LONG WINAPI end_at_overflow(EXCEPTION_POINTERS *exception)
{
    bool is_overflow = exception->ExceptionRecord->ExceptionCode == STATUS_STACK_OVERFLOW;
    return is_overflow ? end_with_code(exception) : EXCEPTION_CONTINUE_SEARCH;
}

void child_answer_call(void)
{
    struct call call;
    if (process_variable(CALL_MARK) == NULL || !process_set_variable(CALL_MARK, NULL) ||
        !read_input(&call, sizeof call))
        return;
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    SetUnhandledExceptionFilter(end_with_code);
    AddVectoredExceptionHandler(TRUE, end_at_overflow);
    struct span argument = {must_allocate(call.size + 1, 1), call.size};
    child_body *body = (child_body *)((intptr_t)child_call + call.body); // NOLINT(performance-no-int-to-ptr)
    int status = read_input((void *)argument.bytes, call.size) ? body(argument, CALL_DESCRIPTOR) : STATUS_CANNOT_RUN;
    TerminateProcess(GetCurrentProcess(), (UINT)status);
}

struct child_copy child_copy_start(int (*body)(void *state, int pipe), void *state)
{
    (void)body, (void)state;
    return (struct child_copy){-1, -1};
}

int child_copy_finish(struct child_copy copy, int interrupt, struct buffer *output)
{
    (void)copy, (void)interrupt, (void)output;
    return STATUS_CANNOT_RUN;
}

void program_become(const char *path, char *const *arguments)
{
    struct spawned child;
    interrupts_catch();
    if (spawn_start(&(struct spawn_request){arguments, .program = path, .life = SPAWN_FOREGROUND}, &child))
        exit((int)spawn_finish(&child, false));
}

// The two highest bits of an exception's code say that it is an error.
bool status_is_crash(int status)
{
    return (DWORD)status >> 30 == 3 && (DWORD)status >> 16 != UINT16_MAX;
}

const char *status_describe(int status, int signal, char text[STATUS_TEXT_SIZE])
{
    (void)signal;
    // The runtime's own fatal errors are known by such numbers as 0x80131506.
    const char *usual = status < INT16_MIN ? "exit status 0x%08X" : "exit status %d";
    snprintf(text, STATUS_TEXT_SIZE, status_is_crash(status) ? "exception 0x%08X" : usual, status);
    return text;
}

#include "replay/pool/subprocess.h"

#include <errno.h>

#include "shared/support/files.h"
#include "shared/support/windows/sections.h"
#include "shared/support/windows/spawn.h"

#include <psapi.h>

enum {
    PIPE_SIZE = 1 << 20, // so that neither side waits while the other starts or compiles
    ENDING_MILLISECONDS = 5000,
};

// Only a read can be waited for. So one is under way whenever nothing is left of the last.
struct subprocess {
    struct spawned spawned;
    HANDLE pipe;
    OVERLAPPED reading;
    OVERLAPPED writing;
    bool is_reading;
    bool has_ended;
    struct span left;
    uint8_t received[64 << 10];
};

const unsigned subprocess_limit = MAXIMUM_WAIT_OBJECTS;

// Windows loads a program at one address for as long as it runs, and so pointers to its functions stay good.
static bool carry_errand(struct parcel *parcel, struct errand *errand)
{
    const void *landmark = &subprocess_limit;
    parcel_bytes(parcel, (void *)&landmark, sizeof landmark);
    if (landmark != &subprocess_limit || !shared_memory_carry(parcel))
        return false;
    parcel_bytes(parcel, errand, sizeof *errand);
    parcel_follow(parcel, (void *)&errand->state, errand->state_size);
    errand->carry(parcel, errand->state);
    return true;
}

static int run_errand(struct span unused, int channel)
{
    (void)unused;
    struct parcel parcel = {.is_arriving = true};
    struct errand errand;
    size_t size;
    if (!file_read_all(channel, &size, sizeof size) ||
        !file_read_all(channel, buffer_extend(&parcel.bytes, size), size))
        return STATUS_CANNOT_RUN;
    if (!carry_errand(&parcel, &errand)) {
        process_complain(program_invocation_short_name, ": ",
                         "a worker cannot have the addresses of its parent; use -j 0");
        return STATUS_CANNOT_RUN;
    }
    errand.run(errand.state, channel);
    return 0;
}

// Returns the other end, or NULL.
static HANDLE open_channel(struct subprocess *process)
{
    AUTO_FREE char *name = must_format("\\\\.\\pipe\\jitrr-%016llx", process_random());
    process->pipe = CreateNamedPipeA(name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                     PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_SIZE, PIPE_SIZE, 0, NULL);
    process->reading.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL);
    process->writing.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL);
    return win32_check(process->pipe != INVALID_HANDLE_VALUE)
               ? win32_open(name, GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, 0)
               : NULL;
}

static void release(struct subprocess *process)
{
    if (process->is_reading && CancelIo(process->pipe))
        GetOverlappedResult(process->pipe, &process->reading, &(DWORD){0}, TRUE);
    CloseHandle(process->pipe);
    CloseHandle(process->reading.hEvent);
    CloseHandle(process->writing.hEvent);
    free(process);
}

struct subprocess *subprocess_start(const struct errand *errand)
{
    struct subprocess *process = must_allocate(1, sizeof *process);
    HANDLE other_end = open_channel(process);
    bool is_started =
        other_end != NULL && spawn_body(run_errand, (struct span){0}, other_end, SPAWN_SHELTERED, &process->spawned);
    if (other_end != NULL)
        CloseHandle(other_end);
    if (!is_started) {
        release(process);
        return NULL;
    }
    AUTO_FREE_BY(parcel_free) struct parcel parcel = {0};
    struct errand sent = *errand;
    carry_errand(&parcel, &sent);
    subprocess_send(process, &parcel.bytes.size, sizeof parcel.bytes.size);
    subprocess_send(process, parcel.bytes.bytes, parcel.bytes.size);
    return process;
}

bool subprocess_send(struct subprocess *process, const void *bytes, size_t size)
{
    return (WriteFile(process->pipe, bytes, (DWORD)size, NULL, &process->writing) ||
            GetLastError() == ERROR_IO_PENDING) &&
           GetOverlappedResult(process->pipe, &process->writing, &(DWORD){0}, TRUE);
}

// Whether bytes are left, or the end has come.
static bool take_read(struct subprocess *process, bool waits)
{
    if (process->left.size > 0 || process->has_ended)
        return true;
    if (!process->is_reading)
        process->is_reading =
            ReadFile(process->pipe, process->received, sizeof process->received, NULL, &process->reading) ||
            GetLastError() == ERROR_IO_PENDING;
    if (process->is_reading && !waits && !HasOverlappedIoCompleted(&process->reading))
        return false;
    DWORD count = 0;
    process->has_ended = !process->is_reading || !GetOverlappedResult(process->pipe, &process->reading, &count, TRUE);
    process->is_reading = false;
    process->left = (struct span){process->received, count};
    return true;
}

bool subprocess_receive(struct subprocess *process, void *bytes, size_t size)
{
    for (size_t done = 0, step; done < size; done += step) {
        take_read(process, true);
        if (process->has_ended)
            return false;
        step = MIN(size - done, process->left.size);
        span_take(&process->left, (uint8_t *)bytes + done, step);
    }
    return true;
}

void subprocesses_wait(struct subprocess *const *processes, bool *is_ready, size_t count, int milliseconds)
{
    HANDLE events[MAXIMUM_WAIT_OBJECTS];
    DWORD event_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (processes[i] != NULL && take_read(processes[i], false))
            milliseconds = 0;
        else if (processes[i] != NULL)
            events[event_count++] = processes[i]->reading.hEvent;
    }
    if (milliseconds != 0)
        WaitForMultipleObjects(event_count, events, FALSE, milliseconds < 0 ? INFINITE : (DWORD)milliseconds);
    for (size_t i = 0; i < count; i++)
        is_ready[i] = processes[i] != NULL && take_read(processes[i], false);
}

// As for a thread, a process that sleeps cannot be told from one that waits for a core. So the clock counts.
bool subprocess_stat(const struct subprocess *process, struct task_stat *stat)
{
    PROCESS_MEMORY_COUNTERS memory = {0};
    GetProcessMemoryInfo(process != NULL ? process->spawned.process : GetCurrentProcess(), &memory, sizeof memory);
    *stat = (struct task_stat){.is_asleep = true, .resident_bytes = memory.WorkingSetSize};
    return true;
}

void subprocess_kill(const struct subprocess *process)
{
    TerminateProcess(process->spawned.process, STATUS_CONTROL_C_EXIT);
}

struct subprocess_end subprocess_stop(struct subprocess *process)
{
    // One whose channel has ended is on its way out, and a kill could replace its status.
    if (process->has_ended)
        WaitForSingleObject(process->spawned.process, ENDING_MILLISECONDS);
    struct subprocess_end end = {.status = (int)spawn_finish(&process->spawned, true)};
    release(process);
    if (!status_is_crash(end.status))
        return end;
    end.is_from_outside = (DWORD)end.status == STATUS_CONTROL_C_EXIT;
    static char words[STATUS_TEXT_SIZE];
    end.in_words = status_describe(end.status, 0, words);
    const char *meaning = (DWORD)end.status == STATUS_ACCESS_VIOLATION ? "an access violation"
                          : (DWORD)end.status == STATUS_STACK_OVERFLOW ? "a stack overflow"
                          : end.is_from_outside                        ? "Ctrl-C"
                                                                       : end.in_words;
    snprintf(end.cause, sizeof end.cause, "%s", meaning);
    return end;
}

#include "shared/support/windows/spawn.h"

#include <errno.h>
#include <stdio.h>

#include "shared/base/path.h"
#include "shared/support/environment.h"
#include "shared/support/files.h"
#include "shared/support/interrupts.h"

enum {
    STREAM_COUNT = 3,
    DESCRIPTOR_COUNT = 4,
    DESCRIPTOR_IS_OPEN = 1,
    PIPE_SIZE = 1 << 20,
    JOB_PATIENCE_MS = 5000,
};

// How one C library tells the next of its descriptors.
struct PACKED descriptors {
    int count;
    uint8_t flags[DESCRIPTOR_COUNT];
    HANDLE handles[DESCRIPTOR_COUNT];
};

// It is not opened, which the alias of an app from the Store does not allow. And a link or a mapped drive keeps its
// name, as when a shell runs it.
static char *find_exactly(const char *path)
{
    wchar_t wide[PATH_MAX];
    char whole[PATH_MAX];
    DWORD attributes = win32_path(wide, path) ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    bool is_file = attributes != INVALID_FILE_ATTRIBUTES && !(attributes & FILE_ATTRIBUTE_DIRECTORY);
    return is_file && win32_plain_path(whole, wide) ? must_duplicate(whole) : NULL;
}

// A file without an ending, such as the script for other systems beside NAME.cmd, is no program.
static char *find_with_ending(const char *path)
{
    static const char *const endings[] = {"", ".com", ".exe", ".bat", ".cmd"};
    for (size_t i = strchr(path_file_name(path), '.') == NULL; i < COUNT_OF(endings); i++) {
        AUTO_FREE char *candidate = must_format("%s%s", path, endings[i]);
        char *found = find_exactly(candidate);
        if (found != NULL)
            return found;
    }
    return NULL;
}

// Windows' own search would also run a git.exe that lies in the user's folder.
static char *find_program(const struct spawn_request *request)
{
    AUTO_FREE char *name = must_duplicate(request->arguments[0]);
    path_use_slashes(name);
    bool has_folder = strpbrk(name, "/:") != NULL;
    char *found = has_folder || request->looks_here ? find_with_ending(name) : NULL;
    AUTO_FREE_BY(text_list_free) struct text_list folders = environment_search_path();
    for (size_t i = 0; i < folders.count && !has_folder && found == NULL; i++) {
        AUTO_FREE char *path = must_format("%s/%s", folders.items[i], name);
        found = find_with_ending(path);
    }
    errno = ENOENT;
    return found;
}

static wchar_t *append_wide(struct buffer *to, const char *text)
{
    int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, buffer_extend(to, (size_t)count * sizeof(wchar_t)), count);
    return (wchar_t *)to->bytes;
}

// The runtime and cmd do not work in a folder that is named in the long form.
static wchar_t *append_path(struct buffer *to, const char *path)
{
    AUTO_FREE char *copy = must_duplicate(path);
    path_use_backslashes(copy);
    return append_wide(to, copy);
}

static int compare_variables(const void *left, const void *right)
{
    return strcasecmp(*(char *const *)left, *(char *const *)right);
}

static void append_environment(struct buffer *block, char *const *variables)
{
    AUTO_FREE_BY(text_list_free) struct text_list sorted = {0};
    text_list_add_all(&sorted, variables);
    LIST_SORT(sorted, compare_variables);
    LIST_EACH (variable, sorted)
        append_wide(block, *variable);
    buffer_append(block, L"\0", sizeof L"\0");
}

static HANDLE inheritable_copy(HANDLE handle)
{
    HANDLE copy = NULL;
    if (handle == INVALID_HANDLE_VALUE || handle == NULL ||
        !DuplicateHandle(GetCurrentProcess(), handle, GetCurrentProcess(), &copy, 0, true, DUPLICATE_SAME_ACCESS))
        copy = CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                           &(SECURITY_ATTRIBUTES){sizeof(SECURITY_ATTRIBUTES), NULL, true}, OPEN_EXISTING, 0, NULL);
    return copy;
}

// The process inherits these handles and no others, and has not yet begun to run.
static bool create(const struct spawn_request *request, const char *program, HANDLE *handles, size_t count,
                   PROCESS_INFORMATION *created)
{
    AUTO_FREE_BY(buffer_free) struct buffer file = {0};
    AUTO_FREE_BY(buffer_free) struct buffer line = {0};
    AUTO_FREE_BY(buffer_free) struct buffer folder = {0};
    AUTO_FREE_BY(buffer_free) struct buffer environment = {0};
    AUTO_FREE_BY(buffer_free) struct buffer attributes = {0};
    if (program_is_script(program)) {
        file.size = sizeof(wchar_t) * GetSystemDirectoryW(buffer_extend(&file, MAX_PATH * sizeof(wchar_t)), MAX_PATH);
        append_path(&file, "/cmd.exe");
    } else {
        append_path(&file, program);
    }
    AUTO_FREE char *words = command_line_of(program, request->arguments);
    if (words == NULL)
        return false;
    if (request->environment != NULL)
        append_environment(&environment, request->environment);

    struct descriptors descriptors = {DESCRIPTOR_COUNT, .flags[STREAM_COUNT] = DESCRIPTOR_IS_OPEN};
    for (size_t i = 0; i < count; i++)
        descriptors.handles[i] = i < STREAM_COUNT ? INVALID_HANDLE_VALUE : handles[i];
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    STARTUPINFOEXW start = {{.cb = sizeof start,
                             .dwFlags = STARTF_USESTDHANDLES,
                             .cbReserved2 = count > STREAM_COUNT ? sizeof descriptors : 0,
                             .lpReserved2 = count > STREAM_COUNT ? (BYTE *)&descriptors : NULL,
                             .hStdInput = handles[0],
                             .hStdOutput = handles[1],
                             .hStdError = handles[2]},
                            buffer_extend(&attributes, size)};
    DWORD flags = CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT |
                  (request->life == SPAWN_SHELTERED ? CREATE_NEW_PROCESS_GROUP : 0) |
                  (request->life == SPAWN_DETACHED ? DETACHED_PROCESS : 0);
    if (!win32_check(InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size)))
        return false;
    bool is_created = win32_check(UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                                            (void *)handles, count * sizeof *handles, NULL, NULL) &&
                                  CreateProcessW((wchar_t *)file.bytes, append_wide(&line, words), NULL, NULL, true,
                                                 flags, environment.bytes,
                                                 request->folder != NULL ? append_path(&folder, request->folder) : NULL,
                                                 &start.StartupInfo, created));
    DeleteProcThreadAttributeList(start.lpAttributeList);
    return is_created;
}

static void limit_job(HANDLE job, DWORD limits)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION information = {.BasicLimitInformation.LimitFlags = limits};
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &information, sizeof information);
}

// A crash of a tied one opens no window that waits for the user.
static HANDLE put_in_job(HANDLE process, enum spawn_life life)
{
    HANDLE job = CreateJobObjectW(NULL, NULL);
    limit_job(job, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                       (life == SPAWN_FOREGROUND ? JOB_OBJECT_LIMIT_BREAKAWAY_OK
                                                 : JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION));
    AssignProcessToJobObject(job, process);
    return job;
}

bool spawn_start(const struct spawn_request *request, struct spawned *spawned)
{
    static const DWORD usual[STREAM_COUNT] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    AUTO_FREE char *program = request->program != NULL ? must_duplicate(request->program) : find_program(request);
    if (program == NULL)
        return false;
    fflush(NULL);
    HANDLE handles[DESCRIPTOR_COUNT];
    size_t count = 0;
    for (; count < STREAM_COUNT; count++)
        handles[count] =
            inheritable_copy(request->streams[count] != NULL ? request->streams[count] : GetStdHandle(usual[count]));
    if (request->extra != NULL)
        handles[count++] = inheritable_copy(request->extra);
    PROCESS_INFORMATION created = {0};
    bool is_created = create(request, program, handles, count, &created);
    while (count > 0)
        CloseHandle(handles[--count]);
    if (!is_created)
        return false;
    *spawned = (struct spawned){created.hProcess,
                                request->life >= SPAWN_FOREGROUND ? put_in_job(created.hProcess, request->life) : NULL,
                                created.dwProcessId, request->life};
    ResumeThread(created.hThread);
    CloseHandle(created.hThread);
    return true;
}

// Its processes hold their files until they are gone.
static void end_job(HANDLE job)
{
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION counts;
    TerminateJobObject(job, EXIT_FAILURE);
    for (int waited = 0;
         QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &counts, sizeof counts, NULL) &&
         counts.ActiveProcesses > 0 && waited < JOB_PATIENCE_MS;
         waited += SPAWN_POLL_MS)
        Sleep(SPAWN_POLL_MS);
}

DWORD spawn_finish(struct spawned *spawned, bool kills)
{
    DWORD status = EXIT_FAILURE;
    if (kills)
        TerminateProcess(spawned->process, EXIT_FAILURE);
    WaitForSingleObject(spawned->process, INFINITE);
    GetExitCodeProcess(spawned->process, &status);
    CloseHandle(spawned->process);
    if (spawned->life == SPAWN_FOREGROUND)
        limit_job(spawned->job, JOB_OBJECT_LIMIT_BREAKAWAY_OK);
    else if (spawned->job != NULL)
        end_job(spawned->job);
    if (spawned->job != NULL)
        CloseHandle(spawned->job);
    return status;
}

bool pipe_ends_open(struct pipe_ends *pipe)
{
    return win32_check(CreatePipe(&pipe->reading, &pipe->writing, NULL, PIPE_SIZE));
}

void pipe_ends_close(const struct pipe_ends *pipe)
{
    CloseHandle(pipe->reading);
    CloseHandle(pipe->writing);
}

// Returns whether there was anything.
static bool read_waiting(HANDLE pipe, void (*take)(void *state, struct span bytes), void *state)
{
    uint8_t bytes[1 << 16];
    DWORD waiting = 0, size = 0;
    PeekNamedPipe(pipe, NULL, 0, NULL, &waiting, NULL);
    for (DWORD left = waiting; left > 0 && ReadFile(pipe, bytes, MIN(left, (DWORD)sizeof bytes), &size, NULL);
         left -= size)
        take(state, (struct span){bytes, size});
    return size > 0;
}

bool spawn_read_pipe(const struct spawned *spawned, HANDLE pipe, double seconds, bool heeds_interrupts,
                     void (*take)(void *state, struct span bytes), void *state)
{
    uint64_t start = GetTickCount64();
    while (WaitForSingleObject(spawned->process, read_waiting(pipe, take, state) ? 0 : SPAWN_POLL_MS) == WAIT_TIMEOUT &&
           !(heeds_interrupts && interrupt_caught() != 0))
        if (seconds > 0 && (double)(GetTickCount64() - start) > seconds * 1000)
            return false;
    read_waiting(pipe, take, state);
    return true;
}

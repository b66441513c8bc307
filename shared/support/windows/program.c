#include "shared/support/program.h"

#include "shared/support/files.h"
#include "shared/support/windows/descriptors.h"
#include "shared/support/windows/spawn.h"

// The console outlives the program, so these are put back.
static UINT code_page;
static DWORD modes[STDERR_FILENO + 1];

static void restore_console(void)
{
    fflush(stdout);
    SetConsoleOutputCP(code_page);
    for (int file = STDERR_FILENO; file >= STDOUT_FILENO; file--)
        if (modes[file] != 0)
            SetConsoleMode(descriptor_handle(file), modes[file]);
}

// It comes after any handler that keeps the program alive.
static BOOL WINAPI restore_at_interrupt(DWORD event)
{
    (void)event;
    restore_console();
    return FALSE;
}

static void ready_console(void)
{
    bool has_console = false;
    for (int file = STDOUT_FILENO; file <= STDERR_FILENO; file++) {
        if (GetConsoleMode(descriptor_handle(file), &modes[file])) {
            SetConsoleMode(descriptor_handle(file), modes[file] | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
            has_console = true;
        }
    }
    if (!has_console)
        return;
    code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_console);
    SetConsoleCtrlHandler(restore_at_interrupt, TRUE);
}

static bool add_argument(const char *argument, void *arguments)
{
    text_list_add(arguments, argument);
    return true;
}

void program_begin(int *argc, char ***argv)
{
    static struct text_list arguments;
    AUTO_FREE char *path = process_program();
    program_invocation_short_name = path_with_suffix(path_name(path), "");
    text_list_add(&arguments, path);
    process_visit_arguments(add_argument, &arguments);
    program_invocation_name = arguments.items[0];
    *argc = (int)arguments.count;
    *argv = arguments.items;
    _fmode = O_BINARY;
    for (int file = STDIN_FILENO; file <= STDERR_FILENO; file++)
        _setmode(file, O_BINARY);
    // The C library holds this one back when it is no console.
    setvbuf(stderr, NULL, _IONBF, 0);
    child_answer_call();
    ready_console();
}

const char *program_file(void)
{
    return program_invocation_name;
}

bool program_is_debugged(void)
{
    return IsDebuggerPresent();
}

void program_break(void)
{
    DebugBreak();
}

const char *terminal_kind(int file)
{
    DWORD mode;
    if (!GetConsoleMode(descriptor_handle(file), &mode))
        return NULL;
    return (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) ? "console" : "dumb";
}

unsigned usable_processors(void)
{
    DWORD_PTR allowed = 0, all;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    // A process that spans several groups of processors has no mask.
    return allowed != 0 ? (unsigned)__builtin_popcountll(allowed) : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

bool helping_thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    return pthread_create(thread, NULL, run, argument) == 0;
}

double seconds_now(void)
{
    return (double)GetTickCount64() / 1000;
}

uint64_t cpu_nanoseconds(void)
{
    LARGE_INTEGER ticks, frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return (uint64_t)((double)ticks.QuadPart * 1e9 / (double)frequency.QuadPart);
}

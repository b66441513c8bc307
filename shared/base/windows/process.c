#include <io.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "shared/base/hash.h"
#include "shared/base/windows/win32.h"

// The C library's own. CommandLineToArgvW would load the shell, and with it the windowing system.
// NOLINTNEXTLINE(readability-identifier-naming)
int __wgetmainargs(int *count, wchar_t ***arguments, wchar_t ***environment, int expands_wildcards, int *mode);

enum {
    SHORT_TEXT_LIMIT = 128
};

int32_t process_id(void)
{
    return (int32_t)GetCurrentProcessId();
}

// The shim reads its variables once, so the copies stay.
const char *process_variable(const char *name)
{
    wchar_t wide_name[SHORT_TEXT_LIMIT];
    if (MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, SHORT_TEXT_LIMIT) == 0)
        return NULL;
    DWORD size = GetEnvironmentVariableW(wide_name, NULL, 0);
    wchar_t *wide = size > 0 ? calloc(size, sizeof *wide) : NULL;
    if (wide == NULL)
        return NULL;
    GetEnvironmentVariableW(wide_name, wide, size);
    char *value = win32_narrow(wide);
    free(wide);
    return value;
}

bool process_set_variable(const char *name, const char *value)
{
    wchar_t wide_name[SHORT_TEXT_LIMIT], wide_value[PATH_MAX];
    return win32_check(MultiByteToWideChar(CP_UTF8, 0, name, -1, wide_name, SHORT_TEXT_LIMIT) != 0 &&
                       (value == NULL || MultiByteToWideChar(CP_UTF8, 0, value, -1, wide_value, PATH_MAX) != 0) &&
                       SetEnvironmentVariableW(wide_name, value != NULL ? wide_value : NULL));
}

char *process_program(void)
{
    return win32_module_path(NULL);
}

void process_visit_arguments(bool (*visit)(const char *argument, void *state), void *state)
{
    int count = 0;
    wchar_t **arguments, **environment;
    bool more = __wgetmainargs(&count, &arguments, &environment, false, &(int){0}) >= 0;
    for (int i = 1; more && i < count; i++) {
        char *argument = win32_narrow(arguments[i]);
        more = argument != NULL && visit(argument, state);
        free(argument);
    }
}

uint64_t process_random(void)
{
    struct {
        FILETIME now;
        LARGE_INTEGER ticks;
        uint64_t id, stack;
    } seed = {.id = GetCurrentProcessId(), .stack = (uintptr_t)&seed};
    GetSystemTimePreciseAsFileTime(&seed.now);
    QueryPerformanceCounter(&seed.ticks);
    return hash_64(&seed, sizeof seed);
}

// Nothing forks here.
void process_after_fork(void (*in_child)(void))
{
    (void)in_child;
}

void process_complain(const char *first, const char *second, const char *third)
{
    char line[sizeof(struct error) + SHORT_TEXT_LIMIT];
    wchar_t wide[sizeof line];
    snprintf(line, sizeof line - 2, "%s%s%s", first, second, third);
    DWORD size = (DWORD)(stpcpy(line + strlen(line), "\r\n") - line), written;
    DWORD length = (DWORD)MultiByteToWideChar(CP_UTF8, 0, line, (int)size, wide, COUNT_OF(wide));
    // A console has a code page of its own. This fails for anything else.
    if (!WriteConsoleW(GetStdHandle(STD_ERROR_HANDLE), wide, length, &written, NULL))
        WriteFile(GetStdHandle(STD_ERROR_HANDLE), line, size, &written, NULL);
}

bool process_tell(int descriptor, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (size < 0)
        return false;
    bool is_told = system_file_write(_get_osfhandle(descriptor), text, (size_t)size) == size;
    free(text);
    return is_told;
}

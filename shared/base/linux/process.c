#include <errno.h>
#include <iconv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/uio.h>
#include <time.h>

#include "shared/base/hash.h"
#include "shared/base/system.h"

int32_t process_id(void)
{
    return getpid();
}

const char *process_variable(const char *name)
{
    return getenv(name);
}

bool process_set_variable(const char *name, const char *value)
{
    return (value != NULL ? setenv(name, value, true) : unsetenv(name)) == 0;
}

char *process_program(void)
{
    char *path = realpath("/proc/self/exe", NULL);
    return path != NULL ? path : strdup(program_invocation_short_name);
}

void process_visit_arguments(bool (*visit)(const char *argument, void *state), void *state)
{
    FILE *arguments = fopen("/proc/self/cmdline", "re");
    if (arguments == NULL)
        return;
    char *word = NULL;
    size_t capacity = 0;
    for (bool is_name = true; getdelim(&word, &capacity, '\0', arguments) > 0 && (is_name || visit(word, state));)
        is_name = false;
    free(word);
    fclose(arguments);
}

uint64_t process_random(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t seed[] = {(uintptr_t)&now, (uint64_t)now.tv_sec, (uint64_t)now.tv_nsec, (uint64_t)getpid()};
    (void)!getrandom(seed, sizeof *seed, GRND_NONBLOCK);
    return hash_64(seed, sizeof seed);
}

void process_after_fork(void (*in_child)(void))
{
    pthread_atfork(NULL, NULL, in_child);
}

void process_complain(const char *first, const char *second, const char *third)
{
    const struct iovec parts[] = {
        {(char *)first, strlen(first)}, {(char *)second, strlen(second)}, {(char *)third, strlen(third)}, {"\n", 1}};
    (void)!writev(STDERR_FILENO, parts, COUNT_OF(parts));
}

bool process_tell(int descriptor, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    bool is_told = vdprintf(descriptor, format, arguments) > 0;
    va_end(arguments);
    return is_told;
}

char *path_whole(const char *path)
{
    return realpath(path, NULL);
}

void path_use_slashes(char *path)
{
    (void)path;
}

char *text_from_utf16(char *to, struct span wide, bool is_big_endian)
{
    iconv_t converter = iconv_open("UTF-8", is_big_endian ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)converter == -1)
        return NULL;
    char *from = (char *)wide.bytes;
    size_t room = 2 * wide.size;
    bool decoded = iconv(converter, &from, &wide.size, &to, &room) != SIZE_MAX;
    iconv_close(converter);
    return decoded ? to : NULL;
}

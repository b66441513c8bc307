// Counts what a process runs in user mode, through the kernel or through valgrind.
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "replay/cost/throughput.h"
#include "shared/support/child.h"
#include "shared/support/memory.h"

#if __has_include(<valgrind/callgrind.h>)
#include <valgrind/callgrind.h>
#else
#define LACKS_VALGRIND
#define CALLGRIND_START_INSTRUMENTATION (void)0
#define CALLGRIND_TOGGLE_COLLECT (void)0
#define VALGRIND_MONITOR_COMMAND(command) (void)0
#endif

const char *const counter_names[COUNTER_COUNT] = {"hardware", "valgrind", "page-faults"};

static struct {
    enum counter kind;
    const char *folder;
    int file; // the event, or valgrind's log
    bool is_open;
    uint64_t time_lost;
    bool lapsed;
} counting;

struct event_reading {
    uint64_t count;
    uint64_t time_enabled;
    uint64_t time_running;
};

static int open_event(enum counter counter)
{
    struct perf_event_attr event = {
        .size = sizeof event,
        .type = counter == COUNTER_HARDWARE ? PERF_TYPE_HARDWARE : PERF_TYPE_SOFTWARE,
        .config = counter == COUNTER_HARDWARE ? (uint64_t)PERF_COUNT_HW_INSTRUCTIONS : PERF_COUNT_SW_PAGE_FAULTS,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .exclude_kernel = true,
        .exclude_hv = true,
    };
    return (int)syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static bool event_is_usable(enum counter counter, struct error *error)
{
    int file = open_event(counter);
    if (file < 0 && (errno == EACCES || errno == EPERM))
        return error_set(error,
                         "perf_event_open is not permitted: set kernel.perf_event_paranoid to 2 or less, or give "
                         "the container CAP_PERFMON");
    struct event_reading reading = {0};
    bool is_read = file >= 0 && read(file, &reading, sizeof reading) == sizeof reading;
    close(file);
    // Some virtual machines offer a counter that stands still.
    return (is_read && (reading.count > 0 || reading.time_running == 0 || counter != COUNTER_HARDWARE)) ||
           error_set(error, "this machine has no such counter; a virtual machine needs its PMU turned on");
}

bool counter_is_usable(enum counter counter, struct error *error)
{
    if (counter != COUNTER_VALGRIND)
        return event_is_usable(counter, error);
#ifdef LACKS_VALGRIND
    return error_set(error, "this build of jitrr lacks valgrind's headers: install valgrind, and build it again");
#else
    struct buffer version = {0};
    int status = child_run(&(struct child_command){(char *[]){"valgrind", "--version", NULL}}, &version);
    buffer_free(&version);
    return status == 0 || error_set(error, "valgrind does not run: install the package valgrind");
#endif
}

int counter_run_valgrind(const char *folder, char *const *arguments, struct buffer *output)
{
    char *log = must_format("--log-file=%s/%%p.log", folder);
    char *program = realpath("/proc/self/exe", NULL);
    char *const start[] = {"valgrind",
                           "--command-line-only=yes",
                           "--quiet",
                           "--vgdb=no",
                           "--tool=callgrind",
                           "--instr-atstart=no",
                           "--separate-recs=1",
                           "--callgrind-out-file=/dev/null",
                           log,
                           program};
    struct buffer words = {0};
    buffer_append(&words, (const void *)start, sizeof start);
    do {
        buffer_append(&words, (const void *)arguments, sizeof *arguments);
    } while (*arguments++ != NULL);
    int status = child_run(&(struct child_command){.arguments = (char *const *)words.bytes}, output);
    buffer_free(&words);
    free(program);
    free(log);
    return status;
}

void counter_choose(enum counter counter, const char *folder)
{
    counting.kind = counter;
    counting.folder = folder;
}

static uint64_t read_event(void)
{
    if (!counting.is_open)
        counting.file = open_event(counting.kind);
    struct event_reading reading = {0};
    bool is_read = read(counting.file, &reading, sizeof reading) == sizeof reading;
    counting.lapsed |= !is_read || reading.time_enabled - reading.time_running != counting.time_lost;
    counting.time_lost = reading.time_enabled - reading.time_running;
    return reading.count;
}

// No request returns the count, but this one writes it to the log. Reading it is left out of the count.
static uint64_t read_valgrind(void)
{
    static const char label[] = "\nevents-1: ";
    static struct buffer log;
    if (!counting.is_open) {
        char *path = must_format("%s/%d.log", counting.folder, getpid());
        counting.file = open(path, O_RDONLY | O_CLOEXEC);
        free(path);
        CALLGRIND_START_INSTRUMENTATION;
    }
    CALLGRIND_TOGGLE_COLLECT;
    VALGRIND_MONITOR_COMMAND("status internal");
    log.size = 0;
    const char *found = file_read_rest(counting.file, &log, SIZE_MAX) ? strstr(buffer_text(&log), label) : NULL;
    counting.lapsed |= found == NULL;
    uint64_t count = found != NULL ? strtoull(found + sizeof label - 1, NULL, 10) : 0;
    CALLGRIND_TOGGLE_COLLECT;
    return count;
}

uint64_t counter_read(void)
{
    uint64_t count = counting.kind == COUNTER_VALGRIND ? read_valgrind() : read_event();
    counting.is_open = true;
    return count;
}

bool counter_lapsed(void)
{
    counter_read();
    bool lapsed = counting.lapsed;
    counting.lapsed = false;
    return lapsed;
}

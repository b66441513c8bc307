#include "replay/cost/counter.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "replay/jit/host.h"
#include "shared/support/child.h"
#include "shared/support/files.h"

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
                         "the container CAP_SYS_ADMIN");
    struct event_reading reading = {0};
    bool is_read = file >= 0 && read(file, &reading, sizeof reading) == sizeof reading;
    close(file);
    // Some virtual machines offer a counter that stands still.
    return (is_read && (reading.count > 0 || reading.time_running == 0 || counter != COUNTER_HARDWARE)) ||
           error_set(error, "this machine has no such counter; a virtual machine needs its PMU turned on");
}

static bool is_usable(enum counter counter, struct error *error)
{
    if (counter != COUNTER_VALGRIND)
        return event_is_usable(counter, error);
#ifdef LACKS_VALGRIND
    return error_set(error, "this build of jitrr lacks valgrind's headers: install valgrind, and build it again");
#else
    struct buffer version = {0};
    int status = child_run((char *[]){"valgrind", "--version", NULL}, &version);
    buffer_free(&version);
    return status == 0 || error_set(error, "valgrind does not run: install the package valgrind");
#endif
}

bool counter_settle(enum counter *counter, struct error *error)
{
    if (*counter != COUNTER_COUNT)
        return is_usable(*counter, error) || error_prefix(error, "--counter %s", counter_names[*counter]);
    struct error hardware;
    struct error valgrind;
    *counter = is_usable(COUNTER_HARDWARE, &hardware) ? COUNTER_HARDWARE : COUNTER_VALGRIND;
    return *counter == COUNTER_HARDWARE || is_usable(COUNTER_VALGRIND, &valgrind) ||
           error_set(
               error,
               "nothing here can count instructions. Either of these will do:\n  hardware counters: %.400s\n  %.400s",
               hardware.text, valgrind.text);
}

// Among the counts in its logs, valgrind's own lines start with "==PID== ".
static void append_complaints(struct buffer *text, const char *folder)
{
    DIR *logs = opendir(folder);
    for (struct dirent *entry; logs != NULL && (entry = readdir(logs)) != NULL;) {
        struct buffer log = {0};
        char *path = must_format("%s/%s", folder, entry->d_name);
        file_read_whole(path, &log, SIZE_MAX);
        for (char *rest = (char *)buffer_text(&log), *line; (line = strsep(&rest, "\n")) != NULL;) {
            const char *words = line[0] == '=' ? strstr(line, "== ") : NULL;
            if (words != NULL && words[3] != '\0')
                buffer_printf(text, "\n  %s", words + 3);
        }
        free(path);
        buffer_free(&log);
    }
    if (logs != NULL)
        closedir(logs);
}

bool counter_run_valgrind(const char *folder, const struct text_list *arguments, struct buffer *output,
                          struct error *error)
{
    static const char *const start[] = {
        "valgrind",         "--command-line-only=yes", "--quiet",           "--vgdb=no",
        "--tool=callgrind", "--instr-atstart=no",      "--separate-recs=1", "--callgrind-out-file=/dev/null"};
    struct text_list words = {0};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        text_list_add(&words, start[i]);
    text_list_printf(&words, "--log-file=%s/%%p.log", folder);
    text_list_take(&words, realpath("/proc/self/exe", NULL));
    LIST_EACH (word, *arguments)
        text_list_add(&words, *word);
    int status = child_run(words.items, output);
    text_list_free(&words);
    if (status == 0)
        return true;
    struct buffer said = {0};
    append_complaints(&said, folder);
    error_set(error, "the run under valgrind ended with %s %d%s", status_is_crash(status) ? "signal" : "status",
              status_is_crash(status) ? status - STATUS_SIGNAL_BASE : status, buffer_text(&said));
    buffer_free(&said);
    return false;
}

void counter_choose(enum counter counter, const char *folder)
{
    counting.kind = counter;
    counting.folder = folder;
    // valgrind needs no symbols to count, and before 3.20 it gives up on clang's DWARF 5.
    library_hides_symbols = counter == COUNTER_VALGRIND;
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

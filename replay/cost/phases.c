// Reads the JIT's own time log, a CSV row for each compile.
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

#include "replay/cost/throughput.h"

// The phases are the columns between these.
#define BEFORE_PHASES "\"Loops Cloned\","
#define AFTER_PHASES ",\"InlineCalls\""

enum {
    PHASE_LIMIT = 256,
};

// A JIT writes them once, when it finds the log empty.
struct headings {
    struct headings *next;
    const struct jit *jit;
    char *text;
    const char *phases[PHASE_LIMIT];
    size_t phase_count;
    size_t later_count; // of the columns after the phases
};

static struct headings *known_headings;

static void learn_headings(const struct jit *jit, const char *line)
{
    const char *before = strstr(line, BEFORE_PHASES);
    const char *after = before != NULL ? strstr(before, AFTER_PHASES) : NULL;
    if (after == NULL)
        return;
    struct headings *headings = must_allocate(1, sizeof *headings);
    const char *first = before + strlen(BEFORE_PHASES);
    *headings = (struct headings){known_headings, jit, .text = must_format("%.*s", (int)(after - first), first)};
    for (char *rest = headings->text, *name;
         headings->phase_count < PHASE_LIMIT && (name = strtok_r(rest, "\"", &rest)) != NULL;) {
        if (strcmp(name, ",") != 0)
            headings->phases[headings->phase_count++] = name;
    }
    for (; *after != '\n' && *after != '\0'; after++)
        headings->later_count += *after == ',';
    known_headings = headings;
}

// From the row's end, since the method's name may hold anything. False if the JIT wrote no such row.
static bool take_least(const struct headings *headings, const struct buffer *log, uint64_t cycles[PHASE_LIMIT])
{
    const char *text = (const char *)log->bytes;
    const char *comma = text + log->size;
    for (size_t column = headings->phase_count + headings->later_count; column-- > 0;) {
        comma = memrchr(text, ',', (size_t)(comma - text));
        if (comma == NULL)
            return false;
        uint64_t spent = strtoull(comma + 1, NULL, 10);
        if (column < headings->phase_count && spent < cycles[column])
            cycles[column] = spent;
    }
    return true;
}

void compile_timing_phases(const struct chosen_jit *chosen, const struct jit_settings *settings,
                           const struct context *context, struct compilation *compilation)
{
    static int file = -1;
    static char path[32];
    static struct buffer log;
    if (file < 0) {
        file = memfd_create("jit-time-log", MFD_CLOEXEC);
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    }
    struct jit_settings logging = jit_settings_with(settings, &(struct jit_option){"JitTimeLogCsv", path, true}, 1);

    uint64_t cycles[PHASE_LIMIT];
    memset(cycles, 0xff, sizeof cycles);
    const struct headings *headings = NULL;
    bool is_timed = true;
    for (unsigned round = 0; round < TIMING_ROUNDS && is_timed; round++) {
        compile_context(chosen->jit, &logging, context, compilation);
        log.size = 0;
        is_timed = lseek(file, 0, SEEK_SET) == 0 && file_read_rest(file, &log, SIZE_MAX) && ftruncate(file, 0) == 0;
        if (strncmp(buffer_text(&log), "\"Method Name\",", strlen("\"Method Name\",")) == 0)
            learn_headings(chosen->jit, buffer_text(&log));
        for (headings = known_headings; headings != NULL && headings->jit != chosen->jit;)
            headings = headings->next;
        is_timed =
            is_timed && compilation->outcome == COMPILE_OK && headings != NULL && take_least(headings, &log, cycles);
    }
    LIST_FREE(logging.options);
    for (size_t i = 0; is_timed && i < headings->phase_count; i++) {
        if (cycles[i] > 0)
            buffer_printf(&compilation->payload, "%s%c%" PRIu64 "%c", headings->phases[i], 0, cycles[i], 0);
    }
}

#include "record/control/allow_list.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "shared/base/system.h"

struct entry {
    struct span name;
    char *line; // as the list spells it, with a line end
    atomic_bool matched;
};

// Written by allow_list_start alone.
static struct {
    bool is_started;
    bool has_list;
    struct entry *entries; // sorted by name
    size_t entry_count;
    size_t entry_room;
    char *log_path;
    char *events_path;
    char *matches_path;
    char *refused;
    bool records_allowed;
    bool records_refused;
} state;

static atomic_int log_failure;

// One write keeps a line whole among threads and processes, and leaves nothing for a kill to lose.
// The file is opened each time because a program may close descriptors that it does not know. Returns an errno or 0.
static int append_line(const char *path, const char *line, size_t size)
{
    file_handle file = system_file_open(path, FILE_TO_LOG);
    if (file == NO_FILE)
        return errno;
    int failure = EFBIG;
    struct file_facts facts;
    if (!system_file_examine(file, &facts) || !facts.is_regular || file_may_grow_to(facts.size + size)) {
        int64_t written = system_file_write(file, line, size);
        failure = written < 0 ? errno : 0;
        if (written >= 0 && (size_t)written != size)
            failure = ENOSPC;
    }
    system_file_close(file);
    return failure;
}

static void log_line(const char *path, const char *prefix, const char *text)
{
    if (!path)
        return;
    int saved_errno = errno;
    int failure = ENOMEM;
    char *line = malloc(strlen(prefix) + strlen(text) * ALLOW_LIST_ESCAPE_SIZE + 2);
    if (line) {
        char *end = allow_list_escape(stpcpy(line, prefix), text);
        *end++ = '\n';
        failure = append_line(path, line, (size_t)(end - line));
        free(line);
    }
    if (failure != 0)
        atomic_compare_exchange_strong(&log_failure, &(int){0}, failure);
    errno = saved_errno;
}

static void log_event(enum trial_event event, const char *text)
{
    log_line(state.events_path, (char[]){(char)event, '\0'}, text);
}

static int compare_entries(const void *left_entry, const void *right_entry)
{
    const struct span *left = left_entry;
    const struct span *right = right_entry;
    if (left->size != right->size)
        return left->size < right->size ? -1 : 1;
    return memcmp(left->bytes, right->bytes, left->size);
}

// Takes over `name`.
static bool keep_entry(char *name, size_t length, const char *spelling)
{
    if (state.entry_count == state.entry_room) {
        struct entry *entries = realloc(state.entries, (2 * state.entry_room + 1) * sizeof *entries);
        if (!entries) {
            free(name);
            return false;
        }
        state.entries = entries;
        state.entry_room = 2 * state.entry_room + 1;
    }
    struct entry *entry = &state.entries[state.entry_count++];
    *entry = (struct entry){.name = {(const uint8_t *)name, length}};
    return !state.matches_path || asprintf(&entry->line, "%s\n", spelling) > 0;
}

// People put spaces where the JIT has none, as in `A:M(int, int)`.
static void drop_loose_spaces(char *text)
{
    char *to = text;
    for (const char *at = text; *at != '\0'; at++) {
        bool is_loose = *at == ' ' && (strchr(",:()[]", at[strspn(at, " ")]) || (to > text && strchr(",:([", to[-1])));
        if (!is_loose)
            *to++ = *at;
    }
    *to = '\0';
}

static bool add_entry(void *unused, char *spelling, struct error *error)
{
    (void)unused;
    // A name may have such spaces of its own, so both readings count.
    for (int reading = 0; reading < (strchr(spelling, ' ') ? 2 : 1); reading++) {
        char *name = strdup(spelling);
        if (name && reading == 1)
            drop_loose_spaces(name);
        if (!name || !keep_entry(name, allow_list_unescape(name), spelling))
            return error_errno(error, "cannot keep it");
    }
    return true;
}

static bool read_list(const char *path, struct error *error)
{
    state.has_list = allow_list_read(path, add_entry, NULL, error);
    if (state.entry_count > 0)
        qsort(state.entries, state.entry_count, sizeof *state.entries, compare_entries);
    return state.has_list;
}

// The program may change its environment later.
static bool keep_setting(char **kept, const char *path, struct error *error)
{
    if (!path || path[0] == '\0')
        return true;
    *kept = strdup(path);
    return *kept || error_errno(error, "cannot log to %s", path);
}

bool allow_list_start(const char *list_path, const char *log_path, struct error *error)
{
    if (state.is_started)
        return true;
    state.is_started = true;
    const char *records = process_variable(TRIAL_RECORDS_VARIABLE);
    state.records_allowed = records && strcmp(records, TRIAL_RECORDS_ALLOWED) == 0;
    state.records_refused = records && strcmp(records, TRIAL_RECORDS_REFUSED) == 0;
    bool started = keep_setting(&state.events_path, process_variable(TRIAL_EVENTS_VARIABLE), error) &&
                   keep_setting(&state.refused, process_variable(REFUSED_METHODS_VARIABLE), error) &&
                   keep_setting(&state.matches_path, process_variable(ALLOW_MATCHES_VARIABLE), error) &&
                   keep_setting(&state.log_path, log_path, error) &&
                   (!list_path || list_path[0] == '\0' || read_list(list_path, error));
    log_event(started ? EVENT_PROCESS : EVENT_ERROR, started ? "" : error->text);
    return started;
}

static bool is_listed(const char *text, size_t length)
{
    struct span key = {(const uint8_t *)text, length};
    struct entry *entry =
        state.entry_count > 0 ? bsearch(&key, state.entries, state.entry_count, sizeof *entry, compare_entries) : NULL;
    if (!entry || !state.matches_path)
        return entry != NULL;
    int saved_errno = errno;
    while (entry > state.entries && compare_entries(&key, entry - 1) == 0)
        entry--;
    for (; entry < state.entries + state.entry_count && compare_entries(&key, entry) == 0; entry++) {
        if (!atomic_exchange(&entry->matched, true))
            append_line(state.matches_path, entry->line, strlen(entry->line));
    }
    errno = saved_errno;
    return true;
}

// Namespace.Class:Method covers every instantiation of a generic class.
static bool is_listed_without_class_arguments(const struct method_name *name)
{
    const struct name_parts *parts = &name->parts;
    if (parts->class_arguments_end == parts->class_end)
        return false;
    size_t method_length = parts->method_end - parts->class_arguments_end;
    char *text = malloc(parts->class_end + method_length);
    if (!text)
        return false;
    memcpy(text, name->text, parts->class_end);
    memcpy(text + parts->class_end, name->text + parts->class_arguments_end, method_length);
    bool listed = is_listed(text, parts->class_end + method_length);
    free(text);
    return listed;
}

// Every form is looked up, since each entry that covers the method has matched.
static bool is_allowed(const struct method_name *name)
{
    const struct name_parts *parts = &name->parts;
    const uint32_t ends[] = {parts->length, parts->method_end, parts->method_arguments_end, parts->parameters_end,
                             parts->result_end};
    // Stubs and dynamic methods share the class "(dynamicClass)". A void one's whole name can be the start of
    // another's, so their signatures are not cut short.
    size_t forms = name->text[0] == '(' ? 3 : COUNT_OF(ends);
    bool allowed = is_listed_without_class_arguments(name);
    for (size_t i = 0; i < forms; i++)
        allowed |= is_listed(name->text, ends[i]);
    return allowed;
}

bool allow_list_begin_compile(const struct method_name *name)
{
    log_line(state.log_path, "", name->text);
    log_event(EVENT_BEGAN, name->text);
    return !state.has_list || is_allowed(name);
}

bool allow_list_takes_precompiled(const char *key)
{
    bool allowed = !state.has_list || is_listed(key, strlen(key));
    if (allowed)
        log_event(EVENT_PRECOMPILED, key);
    return allowed;
}

bool allow_list_refuses(const struct method_name *name)
{
    char *line = state.refused ? malloc(strlen(name->text) * ALLOW_LIST_ESCAPE_SIZE + 1) : NULL;
    if (!line)
        return false;
    size_t length = (size_t)(allow_list_escape(line, name->text) - line);
    line[length++] = '\n';
    const char *at = state.refused;
    while (*at != '\0' && strncmp(at, line, length) != 0) {
        at += strcspn(at, "\n");
        at += *at == '\n';
    }
    free(line);
    return *at != '\0';
}

bool allow_list_wants_context(bool allowed)
{
    return allowed ? !state.records_refused : !state.records_allowed;
}

void allow_list_end_compile(const struct method_name *name, enum tier tier)
{
    log_event(tier_is_optimized(tier) ? EVENT_OPTIMIZED : EVENT_ENDED, name->text);
}

int allow_list_log_failure(void)
{
    return atomic_load(&log_failure);
}

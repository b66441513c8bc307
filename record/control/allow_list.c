#include "record/control/allow_list.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shared/base/file_room.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    ESCAPE_SIZE = 4, // \xNN
    COMMENT = '#',
};

// Written by allow_list_start alone.
static struct {
    bool has_list;
    struct span *entries; // sorted
    size_t entry_count;
    char *text; // what the entries point into
    char *log_path;
    char *events_path;
    bool records_allowed;
    bool records_refused;
} state;

static atomic_int log_failure;

static bool is_blank(char character)
{
    return character == ' ' || character == '\t' || character == '\r';
}

// A dynamic method's name can be anything, and must come back from a list as it went in.
static bool needs_escape(const char *text, size_t at)
{
    uint8_t byte = (uint8_t)text[at];
    if (at == 0 && (byte == COMMENT || byte == (uint8_t)BYTE_ORDER_MARK[0]))
        return true;
    if (byte == ' ')
        return at == 0 || text[at + 1] == '\0';
    return byte < ' ' || byte == 0x7f || (byte == '\\' && text[at + 1] == 'x');
}

static char *write_escaped(char *to, const char *text)
{
    for (size_t at = 0; text[at] != '\0'; at++) {
        if (needs_escape(text, at))
            to += snprintf(to, ESCAPE_SIZE + 1, "\\x%02x", (uint8_t)text[at]);
        else
            *to++ = text[at];
    }
    return to;
}

static int hex_digit(char character)
{
    if (character >= '0' && character <= '9')
        return character - '0';
    int lower = character | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

static struct span unescape_in_place(char *text, size_t size)
{
    size_t length = 0;
    for (size_t at = 0; at < size; at++) {
        char character = text[at];
        if (character == '\\' && size - at >= ESCAPE_SIZE && text[at + 1] == 'x' && hex_digit(text[at + 2]) >= 0 &&
            hex_digit(text[at + 3]) >= 0) {
            character = (char)(hex_digit(text[at + 2]) * 16 + hex_digit(text[at + 3]));
            at += ESCAPE_SIZE - 1;
        }
        text[length++] = character;
    }
    return (struct span){(const uint8_t *)text, length};
}

// One write with O_APPEND keeps a line whole among threads and processes, and leaves nothing for a kill to lose.
// The file is opened each time because a program may close descriptors that it does not know. Returns an errno or 0.
static int append_line(const char *path, const char *line, size_t size)
{
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0)
        return errno;
    int failure = EFBIG;
    struct stat status;
    if (fstat(file, &status) != 0 || file_may_grow_to((uint64_t)status.st_size + size)) {
        ssize_t written = TEMP_FAILURE_RETRY(write(file, line, size));
        failure = written < 0 ? errno : 0;
        if (written >= 0 && (size_t)written != size)
            failure = ENOSPC;
    }
    close(file);
    return failure;
}

static void log_line(const char *path, const char *prefix, const char *text)
{
    if (!path)
        return;
    int saved_errno = errno;
    int failure = ENOMEM;
    char *line = malloc(strlen(prefix) + strlen(text) * ESCAPE_SIZE + 2);
    if (line) {
        char *end = write_escaped(stpcpy(line, prefix), text);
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

static void add_entry(char *start, char *end)
{
    while (start < end && is_blank(*start))
        start++;
    while (start < end && is_blank(end[-1]))
        end--;
    if (start < end && *start != COMMENT)
        state.entries[state.entry_count++] = unescape_in_place(start, (size_t)(end - start));
}

static bool split_entries(char *text)
{
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    size_t lines = 1;
    for (const char *at = text; *at != '\0'; at++)
        lines += *at == '\n';
    state.entries = calloc(lines, sizeof *state.entries);
    if (!state.entries)
        return false;
    while (*text != '\0') {
        char *end = strchrnul(text, '\n');
        add_entry(text, end);
        text = *end == '\0' ? end : end + 1;
    }
    qsort(state.entries, state.entry_count, sizeof *state.entries, compare_entries);
    return true;
}

static bool read_list(const char *path, struct error *error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return error_errno(error, "cannot read the allow list %s", path);
    size_t capacity = 0;
    ssize_t size = getdelim(&state.text, &capacity, '\0', file);
    bool failed = size < 0 && !feof(file);
    if (failed)
        error_errno(error, "cannot read the allow list %s", path);
    fclose(file);
    if (failed)
        return false;
    if (size > 0 && state.text[size - 1] == '\0')
        return error_set(error, "the allow list %s is not UTF-8 text", path);
    if (size > 0 && !split_entries(state.text))
        return error_errno(error, "cannot read the allow list %s", path);
    state.has_list = true;
    return true;
}

// The program may change its environment later.
static bool keep_path(char **kept, const char *path, struct error *error)
{
    if (!path || path[0] == '\0')
        return true;
    *kept = strdup(path);
    return *kept || error_errno(error, "cannot log to %s", path);
}

bool allow_list_start(const char *list_path, const char *log_path, struct error *error)
{
    const char *records = getenv(TRIAL_RECORDS_VARIABLE);
    state.records_allowed = records && strcmp(records, TRIAL_RECORDS_ALLOWED) == 0;
    state.records_refused = records && strcmp(records, TRIAL_RECORDS_REFUSED) == 0;
    bool started = keep_path(&state.events_path, getenv(TRIAL_EVENTS_VARIABLE), error) &&
                   keep_path(&state.log_path, log_path, error) &&
                   (!list_path || list_path[0] == '\0' || read_list(list_path, error));
    log_event(started ? EVENT_PROCESS : EVENT_ERROR, started ? "" : error->text);
    return started;
}

static bool is_listed(const char *text, size_t length)
{
    struct span key = {(const uint8_t *)text, length};
    return state.entry_count > 0 && bsearch(&key, state.entries, state.entry_count, sizeof key, compare_entries);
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

static bool is_allowed(const struct method_name *name)
{
    const struct name_parts *parts = &name->parts;
    if (!state.has_list || is_listed(name->text, parts->length) || is_listed(name->text, parts->method_end) ||
        is_listed(name->text, parts->method_arguments_end) || is_listed_without_class_arguments(name))
        return true;
    // Stubs and dynamic methods share the class "(dynamicClass)". A void one's whole name can be the start of
    // another's.
    bool dynamic = name->text[0] == '(';
    return !dynamic && (is_listed(name->text, parts->parameters_end) || is_listed(name->text, parts->result_end));
}

bool allow_list_begin_compile(const struct method_name *name)
{
    log_line(state.log_path, "", name->text);
    log_event(EVENT_BEGAN, name->text);
    return is_allowed(name);
}

bool allow_list_wants_context(bool allowed)
{
    return !state.events_path || (allowed ? state.records_allowed : state.records_refused);
}

void allow_list_end_compile(const struct method_name *name, enum tier tier)
{
    log_event(tier_is_optimized(tier) ? EVENT_OPTIMIZED : EVENT_ENDED, name->text);
}

int allow_list_log_failure(void)
{
    return atomic_load(&log_failure);
}

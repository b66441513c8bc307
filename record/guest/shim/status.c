#include "record/guest/shim/status.h"

#include <errno.h>
#include <stdio.h>

#include "record/guest/shim/shim.h"

static struct control private_control;
static bool attended;

struct control *shim_control = &private_control;
struct process_facts *shim_facts = &private_control.others;

void status_copy_text(char *to, size_t size, const char *text)
{
    size_t length = strnlen(text, size - 1);
    memcpy(to, text, length);
    to[length] = '\0';
}

static void say(const char *opening, const char *text)
{
    if (!attended)
        process_complain("jitrr: ", opening, text);
}

static struct control *map_control(file_handle file, size_t start, size_t size)
{
    return system_file_allocate(file, start, size) ? system_file_map_shared(file, start + size) : NULL;
}

static void claim_facts(file_handle file)
{
    size_t index = atomic_fetch_add(&shim_control->process_count, 1);
    struct control *longer = map_control(file, sizeof *longer + index * sizeof *shim_facts, sizeof *shim_facts);
    shim_facts = longer != NULL ? &longer->processes[index] : &shim_control->others;
}

static file_handle open_control_file(const char *directory)
{
    char path[PATH_MAX + sizeof CONTROL_FILE_NAME];
    snprintf(path, sizeof path, "%s/" CONTROL_FILE_NAME, directory);
    file_handle file = attended ? NO_FILE : system_file_open(path, FILE_TO_CREATE);
    if (file == NO_FILE)
        return attended || errno == EEXIST ? system_file_open(path, FILE_TO_CHANGE) : NO_FILE;
    // Replicas may run as different users.
    system_file_open_up(file, directory);
    return file;
}

static bool join(const char *directory)
{
    file_handle file = open_control_file(directory);
    if (file == NO_FILE)
        return false;
    struct control *shared = map_control(file, 0, sizeof *shared);
    int failure = errno;
    if (shared != NULL) {
        shim_control = shared;
        if (attended)
            claim_facts(file);
    }
    system_file_close(file);
    errno = failure;
    return shared != NULL;
}

// With its parents. A failure is reported when the directory is used.
static void make_directory(const char *directory)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/", directory);
    path_use_slashes(path);
    for (char *slash = strchr(path + 1, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        system_folder_make(path);
        *slash = '/';
    }
}

bool status_open(void)
{
    const char *directory = process_variable(VARIABLE_DIRECTORY);
    if (directory == NULL || directory[0] == '\0')
        return false;
    attended = process_variable(VARIABLE_ATTENDED) != NULL;
    if (!attended)
        make_directory(directory);
    // Processes that nobody attends have nothing to share but the size.
    if ((attended || process_variable(VARIABLE_MAX_SIZE) != NULL) && !join(directory)) {
        if (attended && errno == ENOENT)
            return false;
        struct error error;
        error_errno(&error, "cannot write in %s", directory);
        attended = false;
        status_not_recorded(error.text);
        return false;
    }
    shim_facts->pid = process_id();
    struct entry_assembly entry;
    entry_assembly_find(&entry);
    STATUS_TEXT(entry_assembly, entry.name);
    shim_facts->is_sdk = entry.is_sdk;
    return !shim_control->ended;
}

void status_not_recorded(const char *reason)
{
    STATUS_TEXT(problem, reason);
    shim_facts->state = PROCESS_NOT_RECORDED;
    say("this process is not recorded: ", reason);
}

void status_warning(const char *text)
{
    STATUS_TEXT(problem, text);
    say("", text);
}

void status_write_error(int error_number)
{
    int32_t none = 0;
    if (atomic_compare_exchange_strong(&shim_facts->write_error, &none, error_number))
        say("recording stopped, since " VARIABLE_DIRECTORY " cannot be written: ", strerror(error_number));
}

void status_size_reached(void)
{
    static atomic_bool said;
    shim_control->size_reached = true;
    if (!atomic_exchange(&said, true))
        say("recording stopped, since it has reached ", VARIABLE_MAX_SIZE);
}

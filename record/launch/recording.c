#include "record/launch/recording.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "shared/collection/run_tail.h"
#include "shared/format/context.h"
#include "shared/format/origin.h"
#include "shared/support/files.h"
#include "shared/support/memory.h"

enum {
    // Later processes lengthen the file themselves.
    RESERVED_PROCESSES = 16,
    // A process that was killed while it wrote never says that it has finished.
    WRITER_PATIENCE_MS = 1000,
};

static bool create_control_file(struct recording *recording, struct error *error)
{
    AUTO_FREE char *path = must_format("%s/" CONTROL_FILE_NAME, recording->directory);
    recording->control_file = system_file_open(path, FILE_TO_CREATE);
    return (recording->control_file != NO_FILE &&
            system_file_allocate(recording->control_file, 0,
                                 sizeof(struct control) + RESERVED_PROCESSES * sizeof(struct process_facts))) ||
           error_errno(error, "cannot write in %s", recording->directory);
}

bool recording_create(struct recording *recording, const char *parent, struct error *error)
{
    *recording = (struct recording){.control_file = NO_FILE};
    if (parent == NULL)
        parent = temporary_files_folder();
    char *absolute = path_whole(parent);
    if (absolute == NULL)
        return error_errno(error, "cannot write in %s", parent);
    recording->directory = temporary_folder_make_in(absolute, &(struct error){0});
    if (recording->directory == NULL)
        error_errno(error, "cannot write in %s", parent);
    free(absolute);
    if (recording->directory != NULL && create_control_file(recording, error))
        return true;
    recording_remove(recording);
    recording_free(recording);
    return false;
}

#define TERMINATE(text) ((text)[sizeof(text) - 1] = '\0')

static void keep_process(struct recording *recording, const struct process_facts *process)
{
    if (process->state == PROCESS_STARTING)
        return;
    struct process_facts *copy = &recording->processes[recording->process_count++];
    memcpy(copy, process, sizeof *copy);
    TERMINATE(copy->entry_assembly);
    TERMINATE(copy->jit_version);
    TERMINATE(copy->jit_path);
    TERMINATE(copy->runtime_jit);
    TERMINATE(copy->debug_assembly);
    TERMINATE(copy->crashed_method);
    TERMINATE(copy->problem);
}

static void gather_facts(struct recording *recording, const struct control *control, size_t room)
{
    size_t count = control->process_count;
    if (count > room)
        count = room;
    recording->processes = must_allocate(count + 1, sizeof *recording->processes);
    int patience = WRITER_PATIENCE_MS;
    for (size_t i = 0; i <= count; i++) {
        const struct process_facts *process = i < count ? &control->processes[i] : &control->others;
        for (; process->writers != 0 && patience > 0; patience--)
            thread_sleep(1000);
        recording->may_grow |= process->writers != 0;
        keep_process(recording, process);
    }
    recording->size_reached = control->size_reached;
}

// Leaves RUN.mc whole, so that it can be moved as it is.
static void complete_run(const char *directory, const char *name)
{
    char *pending = must_format("%s/%s", directory, name);
    char *run = path_with_suffix(pending, ".mc");
    int file = file_open(run, FILE_TO_CHANGE);
    struct buffer tail = {0};
    struct file_facts facts;
    if (file >= 0 && file_read_whole(pending, &tail, sizeof(struct pending_file)) && file_examine(file, &facts)) {
        // The launcher tells of a process that was killed or could not write.
        run_tail_extract(&tail, facts.size, &(struct error){0});
        bool is_written = file_write_at(file, tail.bytes, tail.size, facts.size);
        // On a full disk this makes the room. Should the write fail again, readers report a torn context.
        system_file_remove(pending);
        if (!is_written)
            file_write_at(file, tail.bytes, tail.size, facts.size);
    }
    if (file >= 0)
        close(file);
    buffer_free(&tail);
    free(run);
    free(pending);
}

static struct process_facts *last_process_with(const struct recording *recording, uint32_t id)
{
    for (size_t i = recording->process_count; i-- > 0;)
        if ((uint32_t)recording->processes[i].pid == id)
            return &recording->processes[i];
    return NULL;
}

// A process counts only the compiles that end.
static void note_unfinished(struct recording *recording, const char *name)
{
    AUTO_FREE char *path = must_format("%s/%s", recording->directory, name);
    AUTO_FREE_BY(buffer_free) struct buffer bytes = {0};
    struct context context;
    if (!file_read_whole(path, &bytes, CONTEXT_SIZE_LIMIT) ||
        !context_open(&context, bytes.bytes, bytes.size, CHECK_INPUTS, &(struct error){0}))
        return;
    const struct notes *notes = &context.notes;
    LIST_ADD(recording->unfinished) = (struct unfinished_compile){must_duplicate(notes_text(notes, NOTE_METHOD_NAME)),
                                                                  notes->header.tier, notes_effort(notes)};
    struct process_facts *process = last_process_with(recording, notes_origin(notes).process_id);
    if (process != NULL && notes->header.tier < TIER_COUNT) {
        process->compiled[notes->header.tier]++;
        process->recorded[notes->header.tier]++;
    }
}

static void complete_runs(struct recording *recording)
{
    AUTO_FREE_BY(text_list_free) struct text_list names = {0};
    folder_list(recording->directory, &names);
    LIST_EACH (name, names)
        if (path_ends_with(*name, PENDING_SUFFIX))
            complete_run(recording->directory, *name);
        else if (strstr(*name, UNFINISHED_INFIX) != NULL)
            note_unfinished(recording, *name);
}

bool recording_end(struct recording *recording, struct error *error)
{
    // The end is announced before the file is measured, so a process that joins later sees it.
    _Static_assert(offsetof(struct control, ended) == 0, "it is written where the file was opened");
    const uint32_t ended = 1;
    struct file_facts facts;
    if (system_file_write(recording->control_file, &ended, sizeof ended) < 0 ||
        !system_file_examine(recording->control_file, &facts))
        return error_errno(error, "cannot end the recording in %s", recording->directory);
    if (facts.is_deleted || facts.size < sizeof(struct control))
        return error_set(error, "the command deleted the recording in %s", recording->directory);

    struct control *control = system_file_map_shared(recording->control_file, facts.size);
    if (control == NULL)
        return error_errno(error, "cannot read %s/" CONTROL_FILE_NAME, recording->directory);
    gather_facts(recording, control, (facts.size - sizeof *control) / sizeof control->processes[0]);
    complete_runs(recording);
    file_unmap((struct span){(const uint8_t *)control, facts.size});
    return true;
}

bool recording_holds_contexts(const struct recording *recording)
{
    AUTO_FREE_BY(text_list_free) struct text_list names = {0};
    // One that cannot be read must not be taken for empty, and deleted.
    if (!folder_list(recording->directory, &names))
        return errno != ENOENT;
    LIST_EACH (name, names)
        if (path_ends_with(*name, ".mc"))
            return true;
    return false;
}

static void close_control_file(struct recording *recording)
{
    if (recording->directory != NULL && recording->control_file != NO_FILE)
        system_file_close(recording->control_file);
    recording->control_file = NO_FILE;
}

void recording_remove(struct recording *recording)
{
    // Windows keeps a folder that has an open file.
    close_control_file(recording);
    if (recording->directory != NULL)
        temporary_folder_remove(must_duplicate(recording->directory));
}

void recording_free(struct recording *recording)
{
    close_control_file(recording);
    free(recording->directory);
    free(recording->processes);
    LIST_EACH (compile, recording->unfinished)
        free(compile->name);
    LIST_FREE(recording->unfinished);
    *recording = (struct recording){.control_file = NO_FILE};
}

uint64_t tier_counts_total(const _Atomic uint32_t counts[TIER_COUNT])
{
    uint64_t total = 0;
    for (enum tier tier = 0; tier < TIER_COUNT; tier++)
        total += counts[tier];
    return total;
}

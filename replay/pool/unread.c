#include <inttypes.h>

#include "replay/pool/parts.h"

// The file that was read last.
static const struct input *open_input;
static int open_file = -1;

static void close_input(void)
{
    if (open_file >= 0)
        close(open_file);
    open_file = -1;
    open_input = NULL;
}

static bool load(struct stored_context *stored, const struct input *input, const struct pool_job *job,
                 struct error *error)
{
    if (input != open_input) {
        close_input();
        open_input = input;
        open_file = file_open(input->path, FILE_TO_READ);
    }
    uint8_t *bytes = (uint8_t *)(stored + 1);
    size_t size = stored->context.size;
    if (!file_read_at(open_file, bytes, size, stored->offset))
        return error_set(error, "the file changed or failed while it was read");
    return context_open(&stored->context, bytes, size, job->reads_results ? CHECK_EVERYTHING : CHECK_INPUTS, error);
}

static bool has_jits(const struct pool_job *job, const struct context *context)
{
    for (size_t i = 0; i < job->jit_count; i++) {
        if (!chosen_jit_is_provided(&job->jits[i], context))
            return false;
    }
    return true;
}

bool unread_load(const struct pool_job *job, const struct inputs *inputs, const struct context *const *contexts,
                 size_t count)
{
    while (count > 0 && ((const struct stored_context *)contexts[count - 1])->unread_in == NONE)
        count--;
    if (count == 0)
        return true;
    // Their memory can be written only now, while no JIT runs.
    uint8_t *start = (uint8_t *)contexts[0] - (uintptr_t)contexts[0] % SYSTEM_PAGE_SIZE;
    size_t size =
        (size_t)((uint8_t *)contexts[count - 1] - start) + sizeof(struct stored_context) + contexts[count - 1]->size;
    bool loaded = shared_memory_protect(start, size, true);
    for (size_t i = 0; loaded && i < count; i++) {
        struct stored_context *stored = (struct stored_context *)contexts[i];
        struct error ignored;
        loaded = stored->unread_in == NONE ||
                 (load(stored, &inputs->items[stored->unread_in], job, &ignored) && has_jits(job, &stored->context));
        if (loaded)
            stored->unread_in = NONE;
    }
    return shared_memory_protect(start, size, false) && loaded;
}

// False when the item is to be dropped.
static bool take_back(struct intake *intake, struct batch_item *item)
{
    struct stored_context *stored = (struct stored_context *)item->context;
    if (stored == NULL || stored->unread_in == NONE)
        return true;
    const struct input *input = &intake->inputs.items[stored->unread_in];
    struct error error;
    bool is_whole = load(stored, input, intake->job, &error);
    stored->unread_in = NONE;
    if (is_whole)
        return intake_admit(intake,
                            &(struct entry){.context = stored->context, .number = item->number, .input = input});
    item->context = NULL;
    item->cause = must_format("%s: context %" PRIu64 " at offset %" PRIu64 " is damaged: %s", input->name, item->number,
                              stored->offset, error.text);
    return true;
}

void unread_take_back(struct batch_queue *queue)
{
    queue->intake->workers_read = false;
    for (struct batch *batch = queue->first; batch != NULL; batch = batch->next) {
        size_t kept = 0;
        for (size_t i = 0; i < batch->count; i++) {
            if (take_back(queue->intake, &batch->items[i]))
                batch->items[kept++] = batch->items[i];
        }
        batch->count = kept;
    }
    close_input();
}

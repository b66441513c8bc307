#include "record/guest/shim/sink.h"

#include <errno.h>

#include "record/guest/log/region.h"
#include "record/guest/shim/run_file.h"
#include "record/guest/shim/status.h"
#include "shared/format/context_list.h"
#include "shared/format/pending.h"

enum {
    // A process that writes less is not worth another file.
    SIZE_TO_GATHER_FROM = 1 << 20,
};

static struct {
    struct lock lock;
    // For the run's files. A writer takes it and then lets go of `lock`, so others gather on and the order is kept.
    struct lock file_lock;
    uint64_t max_size;
    atomic_bool failed;
    uint64_t size; // of all the contexts that were taken
    bool is_attended;
    bool may_gather;
    struct pending_file *mapped;
    struct pending_contexts *filling; // in `mapped`
    struct number_table identities;
    struct region listed; // struct listed_context
} sink;

bool sink_start(const char *directory, uint64_t run_id, uint64_t max_size, bool is_attended, struct error *error)
{
    if (!run_file_start(directory, error))
        return false;
    sink.max_size = max_size;
    sink.is_attended = is_attended;
    sink_restart(run_id);
    return true;
}

void sink_restart(uint64_t run_id)
{
    sink.lock = (struct lock){0};
    sink.file_lock = (struct lock){0};
    run_file_restart(run_id);
    sink.identities = (struct number_table){0};
    sink.listed = (struct region){0};
    sink.size = 0;
    sink.may_gather = sink.is_attended;
    sink.filling = NULL;
}

bool sink_is_open(void)
{
    if (shim_control->size_reached)
        status_size_reached();
    return !sink.failed && !shim_control->ended && !shim_control->size_reached;
}

static void start_gathering(void)
{
    sink.may_gather = false;
    // What is pending must fit later.
    file_handle file =
        system_file_size_limit() == UINT64_MAX ? run_file_open_beside(PENDING_SUFFIX, FILE_TO_CREATE) : NO_FILE;
    if (file == NO_FILE)
        return;
    sink.mapped =
        system_file_allocate(file, 0, sizeof *sink.mapped) ? system_file_map_shared(file, sizeof *sink.mapped) : NULL;
    sink.filling = sink.mapped != NULL ? sink.mapped->halves : NULL;
    system_file_close(file);
}

static bool write_out(struct span contexts)
{
    int failure = contexts.size > 0 ? run_file_append(contexts) : 0;
    if (failure != 0) {
        sink.failed = true;
        status_write_error(failure);
    }
    return failure == 0;
}

// After a failure the contexts stay pending, for the launcher.
static bool write_pending(struct pending_contexts *pending)
{
    if (!write_out((struct span){pending->bytes, pending->size}))
        return false;
    pending->size = 0;
    return true;
}

static bool gather(struct span context)
{
    struct pending_contexts *pending = sink.filling;
    if (pending == NULL || context.size > sizeof pending->bytes - pending->size)
        return false;
    pending->offset = sink.size - pending->size;
    memcpy(pending->bytes + pending->size, context.bytes, context.size);
    pending->size += context.size;
    return true;
}

static void list(struct span context, const struct identity *identity)
{
    if (sink.is_attended)
        region_append(&sink.listed, &(struct listed_context){sink.size, context.size, *identity},
                      sizeof(struct listed_context));
    sink.size += context.size;
}

// For a context that there is no room to gather. It lets go of `lock`.
static bool write_and_unlock(struct span context, const struct identity *identity)
{
    lock_take(&sink.file_lock);
    bool is_open = !sink.failed;
    struct pending_contexts *full = sink.filling;
    if (is_open && full != NULL)
        sink.filling = &sink.mapped->halves[full == sink.mapped->halves];
    else if (is_open && sink.may_gather && sink.size >= SIZE_TO_GATHER_FROM)
        start_gathering();
    bool is_gathered = is_open && gather(context);
    list(context, identity);
    lock_release(&sink.lock);
    bool is_written = is_open && (full == NULL || write_pending(full)) && (is_gathered || write_out(context));
    lock_release(&sink.file_lock);
    return is_gathered || is_written;
}

static bool reserve(size_t size)
{
    if (sink.max_size == 0 || atomic_fetch_add(&shim_control->size, size) + size <= sink.max_size)
        return true;
    status_size_reached();
    return false;
}

// It remembers 95 bits of each identity. Without memory everything is new, and the merge drops the repeats.
static bool is_repeat(const struct identity *identity)
{
    if (sink.identities.slots == NULL && !number_table_reset(&sink.identities, 0))
        return false;
    uint32_t rest = load_u32(identity->bytes + sizeof(uint64_t)) | 1;
    struct number_slot *slot = number_table_search(&sink.identities, load_u64(identity->bytes));
    if (slot->number != 0)
        return slot->number == rest;
    number_table_fill(&sink.identities, slot, load_u64(identity->bytes), rest);
    return false;
}

static bool take(struct span context, const struct identity *identity, bool keeps_repeats)
{
    lock_take(&sink.lock);
    bool is_taken = sink_is_open();
    if (is_taken && !keeps_repeats && is_repeat(identity))
        shim_facts->repeated++;
    else if (!is_taken || !reserve(context.size))
        is_taken = false;
    else if (gather(context))
        list(context, identity);
    else
        return write_and_unlock(context, identity);
    lock_release(&sink.lock);
    return is_taken;
}

bool sink_append(struct span context, const struct identity *identity, bool keeps_repeats)
{
    int program_errno = errno;
    bool is_taken = take(context, identity, keeps_repeats);
    if (!is_taken) {
        lock_take(&sink.file_lock);
        run_file_close();
        lock_release(&sink.file_lock);
    }
    errno = program_errno;
    return is_taken;
}

void sink_set_unfinished(uint32_t compile_number, struct span context)
{
    int program_errno = errno;
    lock_take(&sink.file_lock);
    if (context.size == 0 && !shim_control->ended)
        run_file_remove_unfinished(compile_number);
    else if (sink_is_open() && (sink.max_size == 0 || shim_control->size + context.size <= sink.max_size))
        run_file_replace_unfinished(compile_number, context);
    lock_release(&sink.file_lock);
    errno = program_errno;
}

static void write_list(void)
{
    file_handle file =
        file_may_grow_to(sink.listed.size) ? run_file_open_beside(CONTEXT_LIST_SUFFIX, FILE_TO_REPLACE) : NO_FILE;
    if (file != NO_FILE) {
        // A list that is cut short does not cover the contexts, and is not used.
        system_file_write(file, sink.listed.bytes, sink.listed.size);
        system_file_close(file);
    }
}

void sink_finish(void)
{
    if (!lock_try(&sink.lock))
        return;
    if (lock_try(&sink.file_lock)) {
        if (sink.listed.size > 0 && sink_is_open() && (sink.filling == NULL || write_pending(sink.filling)))
            write_list();
        lock_release(&sink.file_lock);
    }
    lock_release(&sink.lock);
}

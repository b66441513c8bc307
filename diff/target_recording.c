#include "diff/target_recording.h"

#include <sys/param.h>

#include "diff/build_cache.h"
#include "record/control/control.h"
#include "replay/explain/run.h"
#include "replay/pool/progress.h"
#include "shared/base/system.h"
#include "shared/collection/output.h"
#include "shared/support/child.h"
#include "shared/support/sorted_numbers.h"

#define FRAMEWORK_KIND "framework"
#define OUTCOME_KIND "outcome"
#define RECORDING_KIND "recording"

// All that a compile gives beside its recording. After it come the records of the framework's methods that were
// compiled, and the job's own outcome. In the cache, the keys of all that were then known take the records' place.
struct outcome_head {
    struct identity recording_hash; // zeros unless the cache has it
    uint64_t framework_size;
    bool is_whole; // nothing crashed or hung, so it holds for another run too
};

// crossgen2 adds instantiations as it goes, so it may do more than there are methods.
void show_compile_progress(size_t done, size_t methods)
{
    if (progress_is_due())
        progress_show("Compiling", done, done < methods ? (double)done / (double)methods : -1);
}

static bool framework_has_file(const struct runtime *runtime, const char *path)
{
    AUTO_FREE char *twin = must_format("%s/%s", runtime->framework, path_name(path));
    return system_file_exists(twin);
}

// An assembly's name then no longer tells whose a method is.
static bool replaces_framework(const struct compile_job *job)
{
    const struct runtime *runtime = job->collect->settings->runtime;
    bool replaces = false;
    for (const struct compile_input *input = job->inputs; input < job->inputs + job->input_count; input++) {
        AUTO_FREE char *name = must_format("%s.dll", input->name != NULL ? input->name : "");
        replaces |= framework_has_file(runtime, name) || framework_has_file(runtime, input->path);
        LIST_EACH (path, input->references)
            replaces |= framework_has_file(runtime, *path);
    }
    return replaces;
}

static bool have_one_runtime(const struct launch_settings *left, const struct launch_settings *right)
{
    return strcmp(left->runtime->framework, right->runtime->framework) == 0 && left->variables == NULL &&
           right->variables == NULL;
}

static void open_framework(struct target_recording *it, const struct target_recording *earlier)
{
    if (earlier != NULL && earlier->framework != NULL &&
        have_one_runtime(&earlier->side.settings, &it->side.settings)) {
        it->framework = earlier->framework;
        return;
    }
    it->framework->build = build_cache_runtime_key(&it->side.settings);
    size_t mapped_size = 0;
    struct span records =
        it->uses_cache ? build_cache_read(it->framework->build, FRAMEWORK_KIND, &mapped_size) : (struct span){0};
    framework_take_saved(it->framework, records, mapped_size);
}

static struct span take_bytes(struct span *rest, size_t size)
{
    struct span taken = {rest->bytes, size};
    *rest = (struct span){rest->bytes + size, rest->size - size};
    return taken;
}

// The file of the framework may have been deleted since, or replaced by a run that knew less.
static bool knows_all(struct framework *framework, struct span keys)
{
    LIST_SORT(framework->recorded_keys, compare_u64);
    for (uint64_t key; span_take(&keys, &key, sizeof key);)
        if (!sorted_numbers_have(framework->recorded_keys.items, framework->recorded_keys.count, key))
            return false;
    return true;
}

static bool find_in_cache(struct target_recording *it)
{
    size_t mapped_size;
    struct span outcome = build_cache_read(it->key, OUTCOME_KIND, &mapped_size), rest = outcome;
    struct outcome_head head;
    if (!span_take(&rest, &head, sizeof head))
        return false;
    AUTO_FREE char *path = build_cache_path(it->key, RECORDING_KIND);
    // Another run may delete it at any time.
    file_handle pin;
    AUTO_FREE char *link = file_pin(path, &pin);
    struct identity hash;
    bool is_found = link != NULL && knows_all(it->framework, take_bytes(&rest, head.framework_size)) &&
                    file_hash(link, &hash) && memcmp(&hash, &head.recording_hash, sizeof hash) == 0;
    if (is_found) {
        file_touch(link);
        free(it->side.path);
        it->side.path = must_duplicate(link);
        compile_outcome_take(it->job, rest);
    } else if (link != NULL) {
        system_file_close(pin);
    }
    file_unmap((struct span){outcome.bytes, mapped_size});
    return is_found;
}

static bool prepare(struct target_recording *it, const struct target_recording *earlier, struct error *error)
{
    struct compile_job *job = it->job;
    if (!side_recording_begin(&it->side, it->kept_path, error))
        return false;
    job->collect = &it->side.collect;
    target_fill_job(it->target, it->settings, job);
    job->timeout = it->limits->timeout_seconds;
    job->follows_calls = true;
    if (!compile_list(job, error))
        return false;
    if (it->kept_path != NULL || replaces_framework(job))
        it->framework = NULL;
    if (it->framework != NULL)
        open_framework(it, earlier);
    it->uses_cache &= it->framework != NULL;
    it->has_key = it->uses_cache && job->instantiations.count == 0;
    if (it->has_key) {
        it->key = build_cache_job_key(job, it->framework->build);
        it->is_cached = find_in_cache(it);
    }
    return true;
}

static bool add_record(void *records, const struct explained *it, struct error *error)
{
    (void)error;
    struct framework_record record = {it->explanation.key, notes_likeness(&it->work->context->notes).framework_key,
                                      (uint32_t)it->packed.size};
    buffer_append(records, &record, sizeof record);
    buffer_append(records, it->packed.bytes, it->packed.size);
    return true;
}

// Appends a record for each of the framework's methods that was compiled.
static bool explain_framework(struct target_recording *it, bool *is_whole, struct error *error)
{
    AUTO_FREE char *path = must_format("%s/" FRAMEWORK_CONTEXTS_FILE, it->side.folder);
    if (!system_file_exists(path))
        return true;
    struct pool_options pool = {.workers = it->limits->workers, .timeout_seconds = it->limits->timeout_seconds};
    struct chosen_jit jit = {it->side.settings.runtime->framework, .path = NULL};
    struct explain_job job = {&pool,
                              &jit,
                              &(struct jit_settings){.listing = 0},
                              DETAIL_SITES,
                              add_record,
                              &it->outcome,
                              .activity = it->job->on_progress != NULL ? "Following calls" : NULL};
    bool is_done = inputs_add(&pool.inputs, path, error) && explain_run(&job, error) == POOL_FINISHED;
    *is_whole &= result_status(&job.result) == 0;
    result_free(&job.result);
    chosen_jit_free(&jit);
    inputs_free(&pool.inputs);
    return is_done;
}

static struct span known_keys(const struct framework *framework)
{
    return (struct span){(const uint8_t *)framework->recorded_keys.items,
                         framework->recorded_keys.count * sizeof(uint64_t)};
}

// A build may have replaced an assembly meanwhile, and the key of the old one must not lead to the new one's code.
static bool key_still_holds(const struct target_recording *it)
{
    struct identity now = build_cache_job_key(it->job, it->framework->build);
    return memcmp(&now, &it->key, sizeof now) == 0;
}

static bool compile(struct target_recording *it, struct error *error)
{
    if (it->framework != NULL) {
        AUTO_FREE char *path = must_format("%s/" FRAMEWORK_KNOWN_FILE, it->side.folder);
        if (!output_save(path, known_keys(it->framework).bytes, known_keys(it->framework).size, error))
            return false;
        it->job->framework_folder = it->side.folder;
    }
    progress_begin();
    bool compiled = compile_assemblies(it->job, error);
    progress_end();
    struct outcome_head head = {.is_whole = it->job->failed == 0 && it->job->unfollowed.size == 0};
    buffer_append(&it->outcome, &head, sizeof head);
    if (!compiled || (it->framework != NULL && !explain_framework(it, &head.is_whole, error)))
        return false;
    head.framework_size = it->outcome.size - sizeof head;
    compile_outcome_append(it->job, &it->outcome);
    if (it->has_key && head.is_whole && key_still_holds(it) && file_hash(it->side.path, &head.recording_hash))
        build_cache_copy(it->key, RECORDING_KIND, it->side.path);
    memcpy(it->outcome.bytes, &head, sizeof head);
    return true;
}

// It writes the outcome, or else the error.
static int compile_in_child(void *state, int pipe)
{
    struct target_recording *it = state;
    struct error error = {0};
    if (compile(it, &error))
        return !file_write(pipe, it->outcome.bytes, it->outcome.size);
    file_write(pipe, &error, sizeof error);
    return 1;
}

// The child is told of an interrupt that only this process got.
static bool await(struct target_recording *it, struct child_copy child, int interrupt, struct error *error)
{
    if (child_copy_finish(child, interrupt, &it->outcome) == 0)
        return true;
    if (it->outcome.size != sizeof *error)
        return error_set(error, "the process that compiled it was ended");
    memcpy(error, it->outcome.bytes, sizeof *error);
    return false;
}

static void take_outcome(struct target_recording *it)
{
    struct span rest = {it->outcome.bytes, it->outcome.size};
    struct outcome_head head;
    if (!span_take(&rest, &head, sizeof head))
        return;
    struct span records = take_bytes(&rest, head.framework_size);
    compile_outcome_take(it->job, rest);
    if (it->framework != NULL) {
        framework_add_records(it->framework, records);
        it->framework->has_gaps |= !head.is_whole;
    }
    if (it->framework != NULL && it->has_key && !it->framework->has_gaps) {
        AUTO_FREE_BY(buffer_free) struct buffer start = {0};
        head.framework_size = known_keys(it->framework).size;
        buffer_append(&start, &head, sizeof head);
        buffer_append(&start, known_keys(it->framework).bytes, head.framework_size);
        build_cache_write(it->key, OUTCOME_KIND, (struct span){start.bytes, start.size}, rest);
    }
    buffer_free(&it->outcome);
}

static void save_framework(const struct target_recording *it)
{
    const struct framework *framework = it->framework;
    if (it->uses_cache && !framework->has_gaps && framework->added.size > 0)
        build_cache_write(framework->build, FRAMEWORK_KIND, framework->saved,
                          (struct span){framework->added.bytes, framework->added.size});
}

static bool blame(const struct target_recording *it, struct error *error)
{
    return it->name != NULL && error_prefix(error, "%s", it->name);
}

static bool compile_all(struct target_recording *first, struct target_recording *last, struct interrupt_hold *held,
                        struct error *error)
{
    struct child_copy child = {.process = -1};
    // With nothing known, the second would spend most of its time on what the first finds out.
    bool goes_alone =
        first->framework != NULL && first->framework == last->framework && first->framework->saved.size == 0;
    if (first != last && !first->is_cached && !last->is_cached && first->limits->workers > 1 && !goes_alone)
        child = child_copy_start(compile_in_child, first);
    first->job->on_progress = last->job->on_progress = show_compile_progress;
    if (first != last && !first->is_cached && child.process < 0 && !compile(first, error))
        return blame(first, error);
    take_outcome(first);
    bool compiled = last->is_cached || compile(last, error) || blame(last, error);
    interrupts_hold(held);
    struct error own;
    int interrupt = last->side.collect.run.interrupt;
    if (child.process < 0 || await(first, child, interrupt, &own) || interrupt != 0)
        return compiled;
    *error = own;
    return blame(first, error);
}

bool target_recordings_make(struct target_recording *recordings, size_t count, struct error *error)
{
    struct target_recording *end = recordings + count;
    struct interrupt_hold held = {0};
    bool is_made = true;
    for (struct target_recording *it = recordings; it < end && is_made; it++)
        is_made = prepare(it, it > recordings ? recordings : NULL, error) || blame(it, error);
    is_made = is_made && compile_all(recordings, end - 1, &held, error);
    for (struct target_recording *it = recordings; it < end && is_made; it++)
        take_outcome(it);
    bool has_written = false;
    for (struct target_recording *it = recordings; it < end; it++) {
        if (is_made && (it == recordings || it->framework != recordings->framework))
            save_framework(it);
        has_written |= it->uses_cache && !it->is_cached;
        it->target->interrupt = MAX(it->target->interrupt, it->side.collect.run.interrupt);
        it->job->collect = NULL;
        it->job->framework_folder = NULL;
        is_made = side_recording_end(&it->side, is_made, it->inputs, error);
        buffer_free(&it->outcome);
    }
    if (has_written)
        build_cache_trim();
    interrupts_release(&held);
    return is_made;
}

#include "shared/collection/merge.h"

#include <inttypes.h>

#include "shared/collection/context_copy.h"
#include "shared/collection/index.h"
#include "shared/collection/run_tail.h"
#include "shared/collection/samples.h"
#include "shared/format/tier.h"
#include "shared/format/unfinished.h"
#include "shared/support/files.h"
#include "shared/support/program.h"

// A collection that is being written, with its index.
struct product {
    struct output *output;
    struct output *index; // may be NULL
    uint64_t count;
};

// What is remembered of the contexts that have one dedup key.
struct group {
    uint64_t kept : 63;       // the number in the output of the context that stands for them; 0 in a new group
    uint64_t has_results : 1; // that context
    size_t samples;           // of the contexts that were dropped: a place among the merge's, from 1
};

struct merge {
    const char *path;
    const struct merge_options *options;
    struct merge_counts *counts;
    struct digest_table groups;
    LIST(struct sample_pool) samples;
    struct product product; // that is being written
    struct buffer copy;
    bool tracks_groups;
    bool needs_second_pass; // a duplicate had something that the kept context lacks
};

static bool open_product(struct product *product, const struct merge *merge, struct error *error)
{
    if (strcmp(merge->path, "-") == 0 && terminal_kind(STDOUT_FILENO) != NULL)
        return error_set(error, "standard output is a terminal, and a collection is not text");
    product->output = output_open_collection(merge->path, error);
    if (product->output == NULL)
        return false;
    // Upstream's tools would trust an index that was left from the file that this one replaces.
    char *old_index = index_find(merge->path);
    bool is_indexed = output_draft_path(product->output) != NULL && (merge->options->index || old_index != NULL);
    free(old_index);
    return !is_indexed || (product->index = index_writer_open(merge->path, error)) != NULL;
}

static bool add_to_product(struct product *product, const struct context *context, bool thin, struct error *error)
{
    if (product->index != NULL)
        index_writer_add(product->index, context_identity(context), output_size(product->output));
    product->count++;
    return output_write_context(product->output, context, thin) || output_finish(product->output, error);
}

static bool commit_product(struct product *product, struct error *error)
{
    if (product->index != NULL && !index_writer_finish(product->index, error))
        return false;
    struct product whole = *product;
    *product = (struct product){0};
    if (output_commit(whole.output, error))
        return whole.index == NULL || output_commit(whole.index, error);
    output_discard(whole.index);
    return false;
}

static void discard_product(struct product *product)
{
    output_discard(product->output);
    output_discard(product->index);
    *product = (struct product){0};
}

static struct group *group_of(struct merge *merge, const struct context *context)
{
    return digest_table_at(&merge->groups, dedup_key(context, merge->options), sizeof(struct group));
}

// Adds the context's samples to the group's, and returns those; NULL while there are none.
static struct sample_pool *pool_samples(struct merge *merge, struct group *group, const struct context *context,
                                        bool is_kept)
{
    if (group->samples == 0 && samples_section(context).size == 0)
        return NULL;
    if (group->samples == 0) {
        LIST_ADD(merge->samples) = (struct sample_pool){0};
        group->samples = merge->samples.count;
    }
    struct sample_pool *pooled = &merge->samples.items[group->samples - 1];
    sample_pool_add(pooled, context,
                    is_kept || (merge->options->dedup == DEDUP_IDENTITY && merge->options->key == NULL));
    return pooled;
}

// Whether the context is written, as number `number`. A duplicate is when it replaces a copy without results.
static bool admit(struct merge *merge, const struct entry *entry, uint64_t number, bool *duplicate)
{
    const struct context *context = &entry->context;
    struct group *group = group_of(merge, context);
    bool has_results = context->has_results && !merge->options->thin;
    bool dedups = merge->options->dedup != DEDUP_NONE;
    *duplicate = group->kept != 0 && (dedups || entry->input->is_old_output);
    if (*duplicate && !dedups)
        return false;
    if (*duplicate && (group->has_results || !has_results)) {
        pool_samples(merge, group, context, false);
        merge->needs_second_pass |= group->samples != 0;
        return false;
    }
    merge->needs_second_pass |= *duplicate;
    group->kept = number & INT64_MAX;
    group->has_results = has_results;
    return true;
}

// Only a replay can tell a compile that never ends from a giant one.
static void tell_of_unfinished(const struct merge *merge, const struct notes *notes)
{
    struct effort spent = notes_effort(notes);
    collection_warn(merge->options->warn,
                    "%s: the JIT had not finished %s at %s, after at least %.1f s and %" PRIu64
                    " MiB; 'jitrr replay' repeats that compile",
                    notes_text(notes, NOTE_ENTRY_ASSEMBLY), notes_text(notes, NOTE_METHOD_NAME),
                    tier_name(notes->header.tier), (double)spent.milliseconds / 1000, spent.bytes >> 20);
}

static bool take_context(void *state, struct entry *entry, struct error *error)
{
    struct merge *merge = state;
    struct product *product = &merge->product;
    bool duplicate = false;
    bool admitted = !merge->tracks_groups || admit(merge, entry, product->count + 1, &duplicate);
    if (admitted && entry->context.notes.header.ending == ENDING_UNFINISHED)
        tell_of_unfinished(merge, &entry->context.notes);
    merge->counts->loaded++;
    merge->counts->duplicates += duplicate;
    merge->counts->saved += !duplicate;
    struct identity key;
    merge->counts->without_notes +=
        !entry->context.has_notes && (merge->options->key == NULL || !merge->options->key(&entry->context, &key));
    if (product->count == 0 && merge->options->uncompiled.size > 0 && entry->context.has_notes) {
        struct notes notes = entry->context.notes;
        notes.sections[NOTE_UNCOMPILED] = merge->options->uncompiled;
        context_copy_with_notes(&entry->context, &notes, &merge->copy);
        if (!context_open(&entry->context, merge->copy.bytes, merge->copy.size, CHECK_FRAMING, error))
            return false;
    }
    return !admitted || add_to_product(product, &entry->context, merge->options->thin, error);
}

// A context that was replaced comes before its replacement, so it can still hand on its samples.
static bool settle_context(void *state, struct entry *entry, struct error *error)
{
    struct merge *merge = state;
    struct buffer *copy = &merge->copy;
    struct context *context = &entry->context;
    struct group *group = group_of(merge, context);
    if (group->kept > entry->number) {
        pool_samples(merge, group, context, false);
        return true;
    }
    if (group->samples != 0 && context->has_notes) {
        copy->size = 0;
        sample_pool_store(pool_samples(merge, group, context, true), context, copy);
        if (!context_open(context, copy->bytes, copy->size, CHECK_FRAMING, error))
            return false;
    }
    return add_to_product(&merge->product, context, false, error);
}

// It reads what the first pass wrote rather than the inputs, which may be pipes and are larger.
static bool copy_again(struct merge *merge, struct output *draft, struct error *error)
{
    struct reader_options reading = {.check = CHECK_FRAMING};
    return output_finish(draft, error) &&
           (output_size(draft) == 0 ||
            reader_visit(&INPUTS_OF_FILE(output_draft_path(draft)), reading, settle_context, merge, NULL, error));
}

static bool fill_product(struct merge *merge, const struct inputs *inputs, struct error *error)
{
    const struct merge_options *options = merge->options;
    struct product piped = {0};
    // What has gone down a pipe cannot be amended.
    if (options->dedup != DEDUP_NONE && output_draft_path(merge->product.output) == NULL) {
        piped = merge->product;
        merge->product = (struct product){.output = output_open_scratch(error)};
    }
    struct reader_counts counts = {0};
    struct reader_options reading = {.check = CHECK_EVERYTHING, .selection = options->selection, .warn = options->warn};
    bool filled = merge->product.output != NULL && reader_visit(inputs, reading, take_context, merge, &counts, error);
    merge->counts->damaged = counts.damaged;
    merge->counts->lost = counts.lost;
    merge->counts->passed = counts.passed;
    if (piped.output == NULL && !merge->needs_second_pass)
        return filled;
    struct product draft = merge->product;
    merge->product = piped;
    filled = filled && (piped.output != NULL || open_product(&merge->product, merge, error)) &&
             copy_again(merge, draft.output, error);
    discard_product(&draft);
    return filled;
}

static bool publish(struct merge *merge, const struct inputs *inputs, struct product *product, struct error *error)
{
    merge->counts->bytes = output_size(product->output);
    if (product->count == 0 && merge->options->skip_if_empty)
        return true;
    if (inputs_include(inputs, merge->path)) {
        if (merge->counts->damaged > 0 && !merge->options->salvage)
            return error_set(error,
                             "%s is left as it was, since it is an input and there is damage: "
                             "name another output, or use 'jitrr mcs repair' first",
                             merge->path);
        output_make_durable(product->output);
    }
    if (!commit_product(product, error))
        return false;
    run_tail_remove(merge->path);
    return true;
}

static bool check_inputs(const struct merge *merge, const struct inputs *inputs, struct error *error)
{
    for (size_t i = 0; i < inputs->count; i++) {
        struct inputs one = {.items = &inputs->items[i], .count = 1};
        if (one.items->kind == INPUT_ZIP_MEMBER && inputs_include(&one, merge->path))
            return error_set(error, "cannot replace the zip %s with a collection: name another output", merge->path);
        if (one.items->is_old_output)
            collection_warn(merge->options->warn, "%s is also an input: what only it holds is kept, at the end",
                            merge->path);
    }
    return true;
}

bool merge_collections(const struct inputs *inputs, const char *output_path, const struct merge_options *options,
                       struct merge_counts *counts, struct error *error)
{
    *counts = (struct merge_counts){0};
    struct merge merge = {.path = output_path, .options = options, .counts = counts};
    merge.tracks_groups =
        options->dedup != DEDUP_NONE || (inputs->count > 0 && inputs->items[inputs->count - 1].is_old_output);
    bool merged = check_inputs(&merge, inputs, error) && open_product(&merge.product, &merge, error) &&
                  fill_product(&merge, inputs, error) && publish(&merge, inputs, &merge.product, error);
    discard_product(&merge.product);
    buffer_free(&merge.copy);
    free(merge.groups.slots);
    LIST_EACH (pool, merge.samples)
        sample_pool_free(pool);
    LIST_FREE(merge.samples);
    return merged;
}

#include "shared/collection/reader.h"

#include <errno.h>
#include <inttypes.h>

#include "shared/collection/hottest.h"
#include "shared/collection/walk.h"
#include "shared/support/text.h"

struct reader {
    const struct selection *selection;
    struct walk walk;
    bool walked; // to its end
    struct reader_counts counts;
    uint64_t unfiltered;    // whole contexts that reached the filter
    uint64_t without_notes; // of those
    uint64_t matched;
    struct hottest hottest;
    uint64_t *shard_loads; // the bytes dealt to each shard; NULL unless contexts are dealt
};

static const struct selection everything;

void warning_ignore(const char *text)
{
    (void)text;
}

void collection_warn(warning_handler *warn, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = warn != NULL ? must_vformat(format, arguments) : safe_vformat(format, arguments);
    va_end(arguments);
    if (warn != NULL)
        warn(text);
    else
        fprintf(stderr, "%s: %s\n", program_invocation_short_name, text);
    free(text);
}

struct reader *reader_open(const struct inputs *inputs, const struct reader_options *options)
{
    struct reader *reader = must_allocate(1, sizeof *reader);
    const struct selection *selection = options->selection ? options->selection : &everything;
    struct reader_options walk_options = *options;
    reader->selection = walk_options.selection = selection;
    walk_start(&reader->walk, inputs, &walk_options);
    // How shards are split must never depend on an index, which one machine may have and another lack.
    bool takes_all = !selection->has_numbers && filter_is_empty(&selection->filter) && selection->hottest == 0;
    if (selection->shard_count > 1 && !(takes_all && walk_take_part(&reader->walk)))
        reader->shard_loads = must_allocate(selection->shard_count, sizeof *reader->shard_loads);
    return reader;
}

static bool check_numbers(struct reader *reader, struct error *error)
{
    const struct selection *selection = reader->selection;
    uint64_t count = reader->walk.passed;
    uint64_t absent =
        selection->has_numbers && reader->walk.reached_end ? ranges_next(&selection->numbers, count + 1) : 0;
    if (selection->has_numbers && !selection->inverted && selection->numbers.count == 0)
        collection_warn(reader->walk.options.warn, "the list is empty, so no context is selected");
    if (absent == 0)
        return true;
    error_set(error, "context %" PRIu64 " is past the end: there %s %" PRIu64 " context%s", absent,
              count == 1 ? "is" : "are", count, count == 1 ? "" : "s");
    if (!selection->inverted && count > 0 && absent == ranges_next(&selection->numbers, 1))
        return false;
    collection_warn(reader->walk.options.warn, "%s", error->text);
    return true;
}

static bool check_filter(const struct reader *reader, struct error *error)
{
    const struct filter *filter = &reader->selection->filter;
    if (reader->matched > 0 || filter_is_empty(filter))
        return true;
    char terms[sizeof error->text / 2];
    bool nameless = reader->unfiltered > 0 && reader->without_notes == reader->unfiltered;
    error_set(error, FILTER_NO_MATCH " %s (%s)", filter_describe(filter, terms, sizeof terms),
              nameless ? "only contexts that jitrr recorded have names and tiers"
                       : "'jitrr mcs hash' lists the names, and 'jitrr mcs info' the tiers");
    error->is_no_match = true;
    return false;
}

static bool is_unsampled(void *is_sampled, struct entry *entry, struct error *error)
{
    (void)error;
    return !(*(bool *)is_sampled = samples_section(&entry->context).size > 0);
}

// A selection by number may have stopped early, or jumped.
static bool has_samples(const struct inputs *inputs)
{
    bool is_sampled = false;
    if (inputs_can_be_read_twice(inputs))
        reader_visit(inputs, (struct reader_options){.warn = warning_ignore}, is_unsampled, &is_sampled, NULL,
                     &(struct error){0});
    return is_sampled;
}

static bool check_samples(const struct reader *reader, struct error *error)
{
    const struct selection *selection = reader->selection;
    if (selection->hottest == 0 || reader->hottest.count > 0)
        return true;
    bool is_part = selection->has_numbers || reader->matched < reader->unfiltered;
    if (reader->walk.was_sampled || (selection->has_numbers && has_samples(reader->walk.inputs)))
        return error_set(error, "--hot needs samples, and none fell in %s, though the run was sampled: %s",
                         is_part ? "the selected contexts" : "its contexts",
                         is_part ? "'jitrr hot' shows where they did" : "it was too short, or ran other code");
    return error_set(error, "--hot needs samples, and %s has any: " SAMPLES_ADVICE,
                     is_part ? "no selected context" : "no context");
}

static bool passes_filter(struct reader *reader, const struct context *context)
{
    const struct filter *filter = &reader->selection->filter;
    bool passes = filter_is_empty(filter) || filter_takes(filter, &context->notes);
    reader->unfiltered++;
    reader->without_notes += !context->has_notes;
    reader->matched += passes;
    return passes;
}

// The whole selection but for dealt shards. Damage comes as it is met, so before the hottest contexts.
static enum read_result next_selected(struct reader *reader, struct entry *entry, struct error *error)
{
    uint64_t wanted = reader->selection->hottest;
    while (!reader->walked) {
        enum read_result result = walk_next(&reader->walk, entry, error);
        if (result == READ_END) {
            reader->walked = true;
            if (!check_numbers(reader, error) || !check_filter(reader, error) || !check_samples(reader, error))
                return READ_FAILED;
        } else if (result != READ_CONTEXT) {
            return result;
        } else if (passes_filter(reader, &entry->context)) {
            if (wanted == 0)
                return READ_CONTEXT;
            if (!hottest_add(&reader->hottest, entry, error))
                return READ_FAILED;
        }
    }
    return reader->hottest.taken < wanted ? hottest_next(&reader->hottest, entry, error) : READ_END;
}

// Every shard deals every context to the shard that has the fewest bytes so far, and keeps its own.
static bool is_dealt_here(struct reader *reader, size_t size)
{
    uint64_t *loads = reader->shard_loads;
    if (loads == NULL)
        return true;
    uint32_t lightest = 0;
    for (uint32_t i = 1; i < reader->selection->shard_count; i++)
        if (loads[i] < loads[lightest])
            lightest = i;
    loads[lightest] += size;
    return lightest + 1 == reader->selection->shard;
}

enum read_result reader_next(struct reader *reader, struct entry *entry, struct error *error)
{
    for (;;) {
        enum read_result result = next_selected(reader, entry, error);
        if (result == READ_END || result == READ_FAILED)
            return result;
        size_t size = result == READ_CONTEXT ? entry->context.size : 0;
        if (is_dealt_here(reader, size)) {
            reader->counts.contexts += result == READ_CONTEXT;
            reader->counts.damaged += result == READ_DAMAGED ? entry->count : 0;
            reader->counts.bytes += size;
            return result;
        }
        const struct reader_options *options = &reader->walk.options;
        if (result == READ_CONTEXT && options->dealt_away != NULL)
            options->dealt_away(options->state, entry);
    }
}

bool reader_skip(struct reader *reader, struct entry *entry)
{
    const struct selection *selection = reader->selection;
    if (reader->walked || !filter_is_empty(&selection->filter) || selection->hottest > 0 ||
        reader->shard_loads != NULL || !walk_skip(&reader->walk, entry))
        return false;
    reader->counts.contexts++;
    reader->counts.bytes += entry->context.size;
    return true;
}

struct reader_counts reader_counts(const struct reader *reader)
{
    struct reader_counts counts = reader->counts;
    counts.passed = reader->walk.passed;
    counts.lost = walk_lost(&reader->walk);
    return counts;
}

double reader_progress(const struct reader *reader)
{
    uint64_t wanted = reader->selection->hottest;
    if (wanted == 0)
        return reader->walked ? 1 : walk_progress(&reader->walk);
    uint64_t count = reader->hottest.count < wanted ? reader->hottest.count : wanted;
    return count > 0 ? (double)reader->hottest.taken / (double)count : 0;
}

void reader_close(struct reader *reader)
{
    if (reader == NULL)
        return;
    walk_finish(&reader->walk);
    hottest_free(&reader->hottest);
    free(reader->shard_loads);
    free(reader);
}

bool reader_visit(const struct inputs *inputs, struct reader_options options, entry_visitor *visit, void *state,
                  struct reader_counts *counts, struct error *error)
{
    struct reader *reader = reader_open(inputs, &options);
    struct entry entry;
    enum read_result result;
    while ((result = reader_next(reader, &entry, error)) == READ_DAMAGED ||
           (result == READ_CONTEXT && visit(state, &entry, error)))
        if (result == READ_DAMAGED)
            collection_warn(options.warn, "%s", error->text);
    if (counts != NULL)
        *counts = reader_counts(reader);
    reader_close(reader);
    return result == READ_END;
}

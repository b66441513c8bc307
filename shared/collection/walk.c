#include "shared/collection/walk.h"

#include <inttypes.h>

#include "shared/support/files.h"

#define NO_NUMBER UINT64_MAX

static void close_archive(struct walk *walk)
{
    if (walk->archive != NULL)
        zip_discard(walk->archive);
    walk->archive = NULL;
}

// A zip stays open from one member to the next, since opening it takes a time that grows with their number.
static bool open_archive(struct walk *walk, const struct input *input, struct error *error)
{
    if (input->kind != INPUT_ZIP_MEMBER || (walk->archive != NULL && strcmp(walk->archive_path, input->path) == 0))
        return true;
    close_archive(walk);
    walk->archive_path = input->path;
    walk->archive = archive_open(input->path, error);
    return walk->archive != NULL;
}

static uint64_t stored_size(struct walk *walk, const struct input *input)
{
    struct file_facts facts;
    if (input->kind != INPUT_ZIP_MEMBER)
        return path_examine(input->path, &facts) ? facts.size : 0;
    zip_stat_t member;
    struct error error;
    return open_archive(walk, input, &error) && zip_stat_index(walk->archive, input->zip_index, 0, &member) == 0
               ? member.size
               : 0;
}

void walk_start(struct walk *walk, const struct inputs *inputs, const struct reader_options *options)
{
    *walk = (struct walk){.inputs = inputs, .options = *options, .part_end = UINT64_MAX};
    if (inputs_can_be_read_twice(inputs))
        LIST_EACH (input, *inputs)
            walk->stored_total += stored_size(walk, input);
}

static bool measure(const struct input *input, uint64_t *size)
{
    if (input->kind != INPUT_FILE)
        return false;
    struct scanner scanner;
    struct error error;
    bool measured = scanner_open(&scanner, input, NULL, true, &error) && scanner_measure(&scanner, size);
    scanner_close(&scanner);
    return measured;
}

static uint64_t share_of(uint64_t total, uint32_t parts, uint32_t part_count)
{
    return total / part_count * parts + (total % part_count * parts + part_count - 1) / part_count;
}

bool walk_take_part(struct walk *walk)
{
    uint64_t *sizes = must_allocate(walk->inputs->count, sizeof *sizes);
    uint64_t total = 0;
    for (size_t i = 0; i < walk->inputs->count; i++) {
        if (!measure(&walk->inputs->items[i], &sizes[i])) {
            free(sizes);
            return false;
        }
        total += sizes[i];
    }
    const struct selection *selection = walk->options.selection;
    walk->input_sizes = sizes;
    walk->part_start = share_of(total, selection->shard - 1, selection->shard_count);
    walk->part_end = share_of(total, selection->shard, selection->shard_count);
    // The last part has no end, so that damage at the very end of the inputs is in it.
    if (selection->shard == selection->shard_count)
        walk->part_end = UINT64_MAX;
    return true;
}

// The first number after the last context's that may be wanted.
static uint64_t next_number(const struct walk *walk)
{
    const struct selection *selection = walk->options.selection;
    if (!selection->has_numbers || selection->inverted)
        return walk->passed + 1;
    uint64_t number = ranges_next(&selection->numbers, walk->passed + 1);
    return number ? number : NO_NUMBER;
}

static bool open_input(struct walk *walk, struct error *error)
{
    const struct input *input = &walk->inputs->items[walk->current];
    const struct selection *selection = walk->options.selection;
    if (!open_archive(walk, input, error))
        return false;
    walk->is_open = true;
    walk->numbers_before = walk->passed;
    if (!scanner_open(&walk->scanner, input, walk->archive, walk->options.single_threaded, error))
        return false;
    if ((selection->has_numbers && !selection->inverted) || walk->part_start > walk->bytes_before)
        walk->seeker = index_seeker_open(input, walk->options.warn);
    if (input->kind == INPUT_FILE && path_ends_with(input->path, ".mc") &&
        !side_file_load(&walk->samples, input->path, error))
        collection_warn(walk->options.warn, "ignoring samples: %s", error->text);
    return true;
}

static void close_input(struct walk *walk)
{
    walk->stored_before += walk->scanner.stream.size;
    if (walk->input_sizes != NULL)
        walk->bytes_before += walk->input_sizes[walk->current];
    walk->lost_bytes += walk->losses.bytes;
    if (walk->losses.doubt_number != 0 && walk->doubted == NULL) {
        walk->doubted = &walk->inputs->items[walk->current];
        walk->doubted_number = walk->numbers_before + walk->losses.doubt_number;
    }
    losses_free(&walk->losses);
    walk->at_end = false;
    walk->versions = 0;
    scanner_close(&walk->scanner);
    index_seeker_close(walk->seeker);
    walk->seeker = NULL;
    side_file_free(&walk->samples);
    walk->is_open = false;
    walk->current++;
}

static bool advance_by_offsets(const struct walk *walk, struct place *place, struct place goal)
{
    const struct input *input = &walk->inputs->items[walk->current];
    if (goal.offset != 0 || goal.number > input->offsets.count || !scanner_is_plain_file(&walk->scanner) ||
        input->offsets.items[goal.number - 1] < place->offset + SHORTEST_PLAIN_JUMP)
        return false;
    *place = (struct place){goal.number, input->offsets.items[goal.number - 1]};
    return true;
}

static void jump_ahead(struct walk *walk)
{
    struct place place = {walk->passed - walk->numbers_before + 1, scanner_offset(&walk->scanner)};
    struct place goal = {next_number(walk) - walk->numbers_before, 0};
    if (walk->part_start > walk->bytes_before + place.offset)
        goal = (struct place){1, walk->part_start - walk->bytes_before};
    else if (goal.number == place.number)
        return;
    if (advance_by_offsets(walk, &place, goal) ||
        (walk->seeker != NULL && index_seeker_advance(walk->seeker, &place, goal))) {
        scanner_seek(&walk->scanner, place.offset);
        walk->losses.doubt_number = 0;
        walk->losses.whole += place.number - 1 - (walk->passed - walk->numbers_before);
        walk->passed = walk->numbers_before + place.number - 1;
    }
}

static bool fold_samples(struct walk *walk, struct entry *entry, struct error *error)
{
    walk->folded.size = 0;
    if (!side_file_fold(&walk->samples, &entry->context, &walk->folded))
        return true;
    return context_open(&entry->context, walk->folded.bytes, walk->folded.size, CHECK_FRAMING, error);
}

static void name_damage(const struct entry *entry, struct error *error)
{
    error_prefix(error, "%s: context %" PRIu64 " at offset %" PRIu64 " is damaged", entry->input->name, entry->number,
                 entry->offset);
}

// Reads one context or stretch of damage, which starts at entry->offset.
static enum scan_result scan(struct walk *walk, bool wanted, struct entry *entry, struct error *error)
{
    entry->input = &walk->inputs->items[walk->current];
    entry->number = walk->passed + 1;
    entry->count = 1;
    enum scan_result result =
        scanner_next(&walk->scanner, wanted ? walk->options.check : CHECK_FRAMING, &entry->context, error);
    if (result == SCAN_CONTEXT && wanted && !fold_samples(walk, entry, error))
        result = SCAN_DAMAGED;
    if (result == SCAN_CONTEXT && wanted && !entry->context.has_notes)
        walk_guess_version(walk, &entry->context);
    if (result == SCAN_DAMAGED)
        name_damage(entry, error);
    if (result == SCAN_CONTEXT || result == SCAN_DAMAGED)
        walk->passed++;
    losses_note(&walk->losses, result, entry->number - walk->numbers_before, entry->offset);
    walk->was_sampled |= result == SCAN_CONTEXT && samples_section(&entry->context).size > 0;
    walk->at_end = result == SCAN_END;
    return result;
}

static bool is_selected(const struct walk *walk, uint64_t number)
{
    const struct selection *selection = walk->options.selection;
    return !selection->has_numbers || ranges_contain(&selection->numbers, number) != selection->inverted;
}

// Takes the numbers from the index again after damage. True when `entry` is the wanted contexts that it has hidden.
static bool renumber(struct walk *walk, struct entry *entry, struct error *error)
{
    entry->offset = scanner_offset(&walk->scanner);
    uint64_t next =
        walk->at_end ? losses_end(&walk->losses) : losses_resume(&walk->losses, &walk->scanner, entry->offset);
    if (next == 0)
        return false;
    uint64_t first = walk->passed + 1;
    walk->passed = walk->numbers_before + next - 1;
    entry->input = &walk->inputs->items[walk->current];
    entry->offset = walk->losses.damage_offset;
    entry->count = 0;
    for (uint64_t number = walk->passed; number >= first; number--) {
        entry->count += is_selected(walk, number);
        entry->number = is_selected(walk, number) ? number : entry->number;
    }
    error_set(error, "%s: contexts %" PRIu64 " to %" PRIu64 " were lost in that damage too", entry->input->name, first,
              walk->passed);
    return entry->count > 0 && walk->bytes_before + entry->offset >= walk->part_start;
}

static void end_input(struct walk *walk)
{
    if (walk->passed == walk->numbers_before)
        collection_warn(walk->options.warn, "%s is empty", walk->inputs->items[walk->current].name);
    losses_report(&walk->losses, &walk->scanner, walk->passed - walk->numbers_before, walk->options.warn);
    close_input(walk);
}

// A selected number that comes after damage of an unknown number of contexts would pick some other method.
static bool check_doubt(const struct walk *walk, struct error *error)
{
    const struct selection *selection = walk->options.selection;
    bool is_earlier = walk->doubted != NULL;
    uint64_t since = is_earlier ? walk->doubted_number : walk->numbers_before + walk->losses.doubt_number;
    uint64_t number = is_earlier || walk->losses.doubt_number != 0 ? ranges_next(&selection->numbers, since + 1) : 0;
    return number == 0 ||
           error_set(error,
                     "%s: context %" PRIu64 " cannot be found, since the damage at context %" PRIu64
                     " hides how many were lost; select by name, or number them afresh with 'jitrr mcs repair'",
                     (is_earlier ? walk->doubted : &walk->inputs->items[walk->current])->name, number, since);
}

enum read_result walk_next(struct walk *walk, struct entry *entry, struct error *error)
{
    const struct selection *selection = walk->options.selection;
    walk->has_skipped = false;
    while (walk->current < walk->inputs->count) {
        if (!walk->is_open && !open_input(walk, error))
            return READ_FAILED;
        if (renumber(walk, entry, error))
            return READ_DAMAGED;
        // Even when nothing is selected the first context is read, to refuse a file that is not a collection.
        if (next_number(walk) == NO_NUMBER && walk->passed > 0)
            return check_doubt(walk, error) ? READ_END : READ_FAILED;
        if (walk->at_end) {
            end_input(walk);
            continue;
        }
        if (next_number(walk) != NO_NUMBER)
            jump_ahead(walk);
        entry->offset = scanner_offset(&walk->scanner);
        uint64_t position = walk->bytes_before + entry->offset;
        if (position >= walk->part_end)
            return READ_END;
        bool wanted = position >= walk->part_start && is_selected(walk, walk->passed + 1);
        enum scan_result result = scan(walk, wanted, entry, error);
        if (result == SCAN_FAILED || (result == SCAN_CONTEXT && wanted && !check_doubt(walk, error)))
            return READ_FAILED;
        if (result != SCAN_END && wanted)
            return result == SCAN_CONTEXT ? READ_CONTEXT : READ_DAMAGED;
        if (result == SCAN_DAMAGED && selection->has_numbers)
            collection_warn(walk->options.warn, "%s (it is not selected)", error->text);
    }
    walk->reached_end = true;
    return check_doubt(walk, error) ? READ_END : READ_FAILED;
}

struct lost walk_lost(const struct walk *walk)
{
    return (struct lost){walk->lost_bytes + walk->losses.bytes,
                         walk->doubted != NULL || walk->losses.doubt_number != 0};
}

static double fraction(uint64_t done, uint64_t total)
{
    return done < total ? (double)done / (double)total : 1;
}

double walk_progress(const struct walk *walk)
{
    if (walk->input_sizes != NULL) {
        uint64_t position = walk->bytes_before + (walk->is_open ? walk->scanner.window.offset : 0);
        uint32_t shard = walk->options.selection->shard;
        uint64_t part_size = shard > 1 ? walk->part_start / (shard - 1) : walk->part_end;
        if (part_size != UINT64_MAX)
            return position > walk->part_start ? fraction(position - walk->part_start, part_size) : 0;
    }
    if (walk->stored_total == 0)
        return -1;
    return fraction(walk->stored_before + (walk->is_open ? walk->scanner.stream.position : 0), walk->stored_total);
}

void walk_finish(struct walk *walk)
{
    if (walk->is_open)
        close_input(walk);
    close_archive(walk);
    buffer_free(&walk->folded);
    free(walk->input_sizes);
}

#include "shared/collection/walk.h"

#include <inttypes.h>
#include <stdlib.h>

#include "shared/support/files.h"
#include "shared/support/memory.h"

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
    struct stat status;
    if (input->kind == INPUT_FILE)
        return stat(input->path, &status) == 0 ? (uint64_t)status.st_size : 0;
    zip_stat_t member;
    struct error error;
    return open_archive(walk, input, &error) && zip_stat_index(walk->archive, input->zip_index, 0, &member) == 0
               ? member.size
               : 0;
}

void walk_start(struct walk *walk, const struct inputs *inputs, const struct reader_options *options)
{
    *walk = (struct walk){.inputs = inputs, .options = *options, .part_end = UINT64_MAX};
    for (size_t i = 0; i < inputs->count; i++) {
        if (inputs->items[i].kind == INPUT_PIPE) {
            walk->stored_total = 0;
            break;
        }
        walk->stored_total += stored_size(walk, &inputs->items[i]);
    }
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
        !side_file_load(&walk->samples, input->path, error)) {
        collection_warn(walk->options.warn, "ignoring samples: %s", error->text);
        side_file_free(&walk->samples);
    }
    return true;
}

static void close_input(struct walk *walk)
{
    walk->stored_before += walk->scanner.stream.size;
    if (walk->input_sizes != NULL)
        walk->bytes_before += walk->input_sizes[walk->current];
    scanner_close(&walk->scanner);
    index_seeker_close(walk->seeker);
    walk->seeker = NULL;
    side_file_free(&walk->samples);
    walk->is_open = false;
    walk->current++;
}

static void jump_ahead(struct walk *walk)
{
    struct place place = {walk->passed - walk->numbers_before + 1, scanner_offset(&walk->scanner)};
    struct place goal = {next_number(walk) - walk->numbers_before, 0};
    if (walk->part_start > walk->bytes_before + place.offset)
        goal = (struct place){1, walk->part_start - walk->bytes_before};
    else if (goal.number == place.number)
        return;
    if (index_seeker_advance(walk->seeker, &place, goal)) {
        scanner_seek(&walk->scanner, place.offset);
        walk->passed = walk->numbers_before + place.number - 1;
    }
}

static bool fold_samples(struct walk *walk, struct entry *entry, struct error *error)
{
    walk->folded.size = 0;
    if (!side_file_fold(&walk->samples, &entry->context, &walk->folded))
        return true;
    entry->in_place = false;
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
    entry->in_place = entry->input->kind == INPUT_FILE && walk->scanner.gunzip == NULL;
    enum scan_result result =
        scanner_next(&walk->scanner, wanted ? walk->options.check : CHECK_FRAMING, &entry->context, error);
    if (result == SCAN_CONTEXT && wanted && !fold_samples(walk, entry, error))
        result = SCAN_DAMAGED;
    if (result == SCAN_DAMAGED)
        name_damage(entry, error);
    if (result == SCAN_CONTEXT || result == SCAN_DAMAGED)
        walk->passed++;
    if (result == SCAN_END && walk->passed == walk->numbers_before)
        collection_warn(walk->options.warn, "%s is empty", entry->input->name);
    if (result == SCAN_END)
        close_input(walk);
    return result;
}

enum read_result walk_next(struct walk *walk, struct entry *entry, struct error *error)
{
    const struct selection *selection = walk->options.selection;
    while (walk->current < walk->inputs->count) {
        if (!walk->is_open && !open_input(walk, error))
            return READ_FAILED;
        // Even when nothing is selected the first context is read, to refuse a file that is not a collection.
        if (next_number(walk) == NO_NUMBER && walk->passed > 0)
            return READ_END;
        if (walk->seeker != NULL && next_number(walk) != NO_NUMBER)
            jump_ahead(walk);
        entry->offset = scanner_offset(&walk->scanner);
        uint64_t position = walk->bytes_before + entry->offset;
        if (position >= walk->part_end)
            return READ_END;
        bool wanted =
            position >= walk->part_start &&
            (!selection->has_numbers || ranges_contain(&selection->numbers, walk->passed + 1) != selection->inverted);
        enum scan_result result = scan(walk, wanted, entry, error);
        if (result == SCAN_FAILED)
            return READ_FAILED;
        if (result != SCAN_END && wanted)
            return result == SCAN_CONTEXT ? READ_CONTEXT : READ_DAMAGED;
        // It may have hidden contexts, and so changed the numbers after it.
        if (result == SCAN_DAMAGED && selection->has_numbers)
            collection_warn(walk->options.warn, "%s (it is not selected)", error->text);
    }
    walk->reached_end = true;
    return READ_END;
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
    walk->input_sizes = NULL;
}

#include "shared/collection/samples.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "shared/collection/context_copy.h"
#include "shared/support/memory.h"

// In place of a compile's number.
static const uint64_t RUN_ITSELF = UINT64_MAX;

static size_t entry_count(struct span section)
{
    return section.size / sizeof(struct stored_samples);
}

static struct stored_samples entry_at(struct span section, size_t index)
{
    struct stored_samples entry;
    memcpy(&entry, section.bytes + index * sizeof entry, sizeof entry);
    return entry;
}

// Counts come from other people's files, so they must not wrap.
static uint64_t saturating_add(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

uint64_t samples_count(struct span section)
{
    uint64_t count = 0;
    for (size_t i = 0; i < entry_count(section); i++)
        count = saturating_add(count, entry_at(section, i).samples);
    return count;
}

// A run that was read twice while it was still going gives two entries for one compile. The later one holds.
static void combine_entry(struct buffer *combined, struct stored_samples entry)
{
    struct span section = {combined->bytes, combined->size};
    for (size_t i = 0; i < entry_count(section); i++) {
        struct stored_samples old = entry_at(section, i);
        if (old.run_id == entry.run_id && old.compile_number == entry.compile_number) {
            if (entry.run.samples > old.run.samples)
                memcpy(combined->bytes + i * sizeof entry, &entry, sizeof entry);
            return;
        }
    }
    buffer_append(combined, &entry, sizeof entry);
}

void samples_combine(struct buffer *combined, struct span section)
{
    combined->size -= combined->size % sizeof(struct stored_samples);
    for (size_t i = 0; i < entry_count(section); i++)
        combine_entry(combined, entry_at(section, i));
}

void samples_replace(const struct context *context, struct span section, struct buffer *copy)
{
    struct notes notes = context->notes;
    notes.sections[NOTE_SAMPLES] = section;
    context_copy_with_notes(context, &notes, copy);
}

// The most that was seen of one compile or of one run.
static struct sample_totals *seen_of(struct sample_tally *tally, uint64_t run_id, uint64_t compile_number)
{
    const uint64_t key[] = {run_id, compile_number};
    size_t known = tally->seen.count;
    struct sample_totals *seen = digest_table_at(&tally->seen, hash_128(key, sizeof key), sizeof *seen);
    tally->runs += compile_number == RUN_ITSELF && tally->seen.count > known;
    return seen;
}

// Adds to `sum` what `value` has over `seen`.
static void add_news(uint64_t *sum, uint64_t *seen, uint64_t value)
{
    if (value > *seen) {
        *sum = saturating_add(*sum, value - *seen);
        *seen = value;
    }
}

uint64_t sample_tally_add(struct sample_tally *tally, struct span section)
{
    uint64_t added = 0;
    for (size_t i = 0; i < entry_count(section); i++) {
        struct stored_samples entry = entry_at(section, i);
        add_news(&added, &seen_of(tally, entry.run_id, entry.compile_number)->samples, entry.samples);
        struct sample_totals *run = seen_of(tally, entry.run_id, RUN_ITSELF);
        add_news(&tally->totals.samples, &run->samples, entry.run.samples);
        add_news(&tally->totals.precompiled, &run->precompiled, entry.run.precompiled);
        add_news(&tally->totals.native, &run->native, entry.run.native);
        add_news(&tally->totals.cpu_nanoseconds, &run->cpu_nanoseconds, entry.run.cpu_nanoseconds);
    }
    tally->in_contexts = saturating_add(tally->in_contexts, added);
    return added;
}

void sample_tally_free(struct sample_tally *tally)
{
    free(tally->seen.slots);
    *tally = (struct sample_tally){0};
}

static bool read_side_file(struct side_file *file, FILE *stream, const char *path, struct error *error)
{
    static const struct side_file_header unwritten;
    size_t header_size = fread(&file->header, 1, sizeof file->header, stream);
    uint8_t block[1 << 14];
    while (!feof(stream) && !ferror(stream))
        buffer_append(&file->counts, block, fread(block, 1, sizeof block, stream));
    // The totals are read last, so that those of a process that is still running cover its counts.
    if (ferror(stream) || fseek(stream, 0, SEEK_SET) != 0 ||
        fread(&file->header, 1, header_size, stream) != header_size)
        return error_errno(error, "cannot read %s", path);
    // A process can be killed between making the file and writing its header.
    if (memcmp(&file->header, &unwritten, sizeof unwritten) == 0)
        return true;
    if (header_size < sizeof file->header || memcmp(file->header.magic, SIDE_FILE_OPENING, NOTES_MAGIC_SIZE) != 0)
        return error_set(error, "%s: it is not a file of samples, or it is damaged", path);
    return true;
}

bool side_file_load(struct side_file *file, const char *contexts_path, struct error *error)
{
    *file = (struct side_file){0};
    const char *suffix = strrchr(contexts_path, '.');
    if (suffix == NULL || strcmp(suffix, ".mc") != 0)
        return true;
    char *path = must_format("%.*s" SIDE_FILE_SUFFIX, (int)(suffix - contexts_path), contexts_path);
    FILE *stream = fopen(path, "re");
    bool loaded;
    if (stream == NULL) {
        loaded = errno == ENOENT || errno == ENAMETOOLONG || error_errno(error, "cannot open %s", path);
    } else {
        loaded = read_side_file(file, stream, path, error);
        fclose(stream);
    }
    if (!loaded)
        side_file_free(file);
    free(path);
    return loaded;
}

bool side_file_fold(const struct side_file *file, const struct context *context, struct buffer *copy)
{
    struct stored_samples entry = {.run_id = context->notes.header.run_id,
                                   .compile_number = context->notes.header.compile_number,
                                   .run = file->header.totals};
    if (!context->has_notes || entry.run_id != file->header.run_id ||
        entry.compile_number >= file->counts.size / sizeof(uint64_t))
        return false;
    entry.samples = load_u64(file->counts.bytes + entry.compile_number * sizeof(uint64_t));
    if (entry.samples == 0 && entry.compile_number != file->header.first_recorded)
        return false;
    struct buffer combined = {0};
    samples_combine(&combined, samples_section(context));
    combine_entry(&combined, entry);
    samples_replace(context, (struct span){combined.bytes, combined.size}, copy);
    buffer_free(&combined);
    return true;
}

void side_file_free(struct side_file *file)
{
    buffer_free(&file->counts);
    *file = (struct side_file){0};
}

#include "shared/collection/side_file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "shared/support/files.h"

static int compare_places(const void *left, const void *right)
{
    const struct side_file_place *a = left;
    const struct side_file_place *b = right;
    return a->compile_number != b->compile_number ? ORDER(a->compile_number, b->compile_number)
                                                  : ORDER(a->place, b->place);
}

// An older file has only a count for each compile, like the notes of the contexts beside it.
static void take_places(struct side_file *file, struct span body, bool has_places)
{
    size_t step = has_places ? sizeof(struct side_file_place) : sizeof(uint64_t);
    for (size_t at = 0; at + step <= body.size; at += step) {
        struct side_file_place place = {(uint32_t)(at / step), 0, load_u64(body.bytes + at)};
        if (has_places)
            memcpy(&place, body.bytes + at, sizeof place);
        if (place.samples > 0)
            LIST_ADD(file->places) = place;
    }
    LIST_SORT(file->places, compare_places);
}

static bool read_side_file(struct side_file *file, int descriptor, const char *path, struct error *error)
{
    static const struct side_file_header unwritten;
    struct buffer bytes = {0};
    // The totals are read last, so that those of a process that is still running cover its counts.
    bool is_read = (file_read_rest(descriptor, &bytes, SIZE_MAX) &&
                    pread(descriptor, &file->header, bytes.size > 0 ? sizeof file->header : 0, 0) >= 0) ||
                   error_errno(error, "cannot read %s", path);
    bool has_places = memcmp(file->header.magic, SIDE_FILE_OPENING_2, NOTES_MAGIC_SIZE) == 0;
    if (bytes.size >= sizeof file->header &&
        (has_places || memcmp(file->header.magic, SIDE_FILE_OPENING, NOTES_MAGIC_SIZE) == 0))
        take_places(file, (struct span){bytes.bytes + sizeof file->header, bytes.size - sizeof file->header},
                    has_places);
    // A process can be killed between making the file and writing its header.
    else if (is_read && memcmp(&file->header, &unwritten, sizeof unwritten) != 0)
        is_read = error_set(error, "%s: it is not a file of samples, or it is damaged", path);
    buffer_free(&bytes);
    return is_read;
}

bool side_file_load(struct side_file *file, const char *contexts_path, struct error *error)
{
    *file = (struct side_file){0};
    char *path = path_with_suffix(contexts_path, SIDE_FILE_SUFFIX);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool loaded = descriptor >= 0
                      ? read_side_file(file, descriptor, path, error)
                      : errno == ENOENT || errno == ENAMETOOLONG || error_errno(error, "cannot open %s", path);
    if (descriptor >= 0)
        close(descriptor);
    if (!loaded)
        side_file_free(file);
    free(path);
    return loaded;
}

// Returns the sum of the compile's samples.
static uint64_t append_places(const struct side_file *file, uint32_t compile_number, struct sample_pool *pool)
{
    const struct side_file_place *places = file->places.items;
    size_t count = file->places.count;
    size_t at = 0;
    for (size_t high = count; at < high;) {
        size_t middle = at + (high - at) / 2;
        if (places[middle].compile_number < compile_number)
            at = middle + 1;
        else
            high = middle;
    }
    uint64_t sum = 0;
    for (size_t first = at; at < count && places[at].compile_number == compile_number; at++) {
        if (at == first || places[at].place != places[at - 1].place)
            LIST_ADD(pool->places) = (struct stored_place){file->header.run_id, compile_number, places[at].place, 0};
        pool->places.items[pool->places.count - 1].samples += places[at].samples;
        sum += places[at].samples;
    }
    return sum;
}

bool side_file_fold(const struct side_file *file, const struct context *context, struct buffer *copy)
{
    struct stored_samples entry = {.run_id = context->notes.header.run_id,
                                   .compile_number = context->notes.header.compile_number,
                                   .run = file->header.totals};
    if (!context->has_notes || file->header.magic[0] == '\0' || entry.run_id != file->header.run_id)
        return false;
    struct sample_pool pool = {0};
    entry.samples = append_places(file, entry.compile_number, &pool);
    if (entry.samples == 0 && entry.compile_number != file->header.first_recorded)
        return false;
    append_places(file, 0, &pool);
    sample_pool_add(&pool, context, true);
    samples_combine(&pool.counts, (struct span){(const uint8_t *)&entry, sizeof entry});
    sample_pool_store(&pool, context, copy);
    sample_pool_free(&pool);
    return true;
}

void side_file_free(struct side_file *file)
{
    LIST_FREE(file->places);
    *file = (struct side_file){0};
}

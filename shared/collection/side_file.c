#include "shared/collection/side_file.h"

#include <errno.h>

#include "shared/support/files.h"

static int compare_places(const void *left, const void *right)
{
    const struct side_file_place *a = left;
    const struct side_file_place *b = right;
    return a->compile_number != b->compile_number ? ORDER(a->compile_number, b->compile_number)
                                                  : memcmp(a, b, offsetof(struct side_file_place, samples));
}

// Each ends with its count. The oldest file has nothing else, and one for each compile. 0 for an unknown opening.
static size_t place_size(const char *opening)
{
    return memcmp(opening, SIDE_FILE_OPENING_3, NOTES_MAGIC_SIZE) == 0 ? sizeof(struct side_file_place)
           : memcmp(opening, SIDE_FILE_OPENING_2, NOTES_MAGIC_SIZE) == 0
               ? offsetof(struct side_file_place, callee) + sizeof(uint64_t)
           : memcmp(opening, SIDE_FILE_OPENING, NOTES_MAGIC_SIZE) == 0 ? sizeof(uint64_t)
                                                                       : 0;
}

static void take_places(struct side_file *file, struct span body, size_t step)
{
    size_t key_size = step - sizeof(uint64_t);
    for (size_t at = 0; at + step <= body.size; at += step) {
        struct side_file_place place = {(uint32_t)(at / step), .samples = load_u64(body.bytes + at + key_size)};
        memcpy(&place, body.bytes + at, key_size);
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
                    file_read_some_at(descriptor, &file->header, bytes.size > 0 ? sizeof file->header : 0, 0) >= 0) ||
                   error_errno(error, "cannot read %s", path);
    size_t step = place_size(file->header.magic);
    if (bytes.size >= sizeof file->header && step > 0)
        take_places(file, (struct span){bytes.bytes + sizeof file->header, bytes.size - sizeof file->header}, step);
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
    int descriptor = file_open(path, FILE_TO_READ);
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

// Returns the sum of the samples in the compile's own code.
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
    while (at < count && places[at].compile_number == compile_number) {
        struct side_file_place it = places[at++];
        for (; at < count && compare_places(&it, &places[at]) == 0; at++)
            it.samples += places[at].samples;
        if (it.kind != CALL_NONE) {
            LIST_ADD(pool->calls) = (struct stored_call){file->header.run_id, compile_number,   it.place,
                                                         it.callee,           (uint8_t)it.kind, .samples = it.samples};
        } else {
            LIST_ADD(pool->places) = (struct stored_place){file->header.run_id, compile_number, it.place, it.samples};
            sum += it.samples;
        }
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
    if (entry.samples == 0 && pool.calls.count == 0 && entry.compile_number != file->header.first_recorded)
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

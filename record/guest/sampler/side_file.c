// The side file, mapped so that the signal handler counts straight into it and a killed process loses nothing.
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "record/guest/sampler/parts.h"
#include "shared/base/system.h"

enum {
    GROWTH = 256 << 10, // far more than is added between two looks of the watcher
    // Calls leave this to the places of the samples themselves.
    RESERVE = 32 << 10,
    // Address space for 5 million places. Only what the file has grown to is touched.
    MAPPED_SIZE = 128 << 20,
    INDEX_BITS = 18,
    PROBE_LIMIT = 8,
};

struct mapped_file {
    struct side_file_header header;
    struct side_file_place places[];
};

static struct mapped_file *_Atomic mapped;

// No descriptor is kept, since the program may close it.
static char *file_path;
static atomic_size_t file_size;
static atomic_uint place_count;
// Numbers of places, from 1. A place that is pushed out of here is added to the file again.
static _Atomic uint32_t *place_index;

// Where the file must be mapped anew, the earlier mappings stay and show the same bytes.
static bool grow(file_handle file, size_t size)
{
    errno = EFBIG;
    if (size > MAPPED_SIZE || !system_file_allocate(file, file_size, size - file_size))
        return false;
    struct mapped_file *longer = mapped;
    if (longer == NULL || !MAPS_PAST_THE_END)
        longer = system_file_map_shared(file, MAPS_PAST_THE_END ? MAPPED_SIZE : size);
    if (longer == NULL)
        return false;
    mapped = longer;
    file_size = size;
    return true;
}

struct side_file_header *side_file_create(const char *path, uint64_t run_id, struct error *error)
{
    file_handle file = system_file_open(path, FILE_TO_CREATE);
    if (file == NO_FILE) {
        error_errno(error, "cannot create %s", path);
        return NULL;
    }
    file_path = path_whole(path);
    place_index = calloc(1 << INDEX_BITS, sizeof *place_index);
    if (file_path != NULL && place_index != NULL && grow(file, GROWTH)) {
        memcpy(mapped->header.magic, SIDE_FILE_OPENING_3, NOTES_MAGIC_SIZE);
        mapped->header.run_id = run_id;
    } else {
        error_errno(error, "cannot write %s", path);
        system_file_remove(path);
    }
    system_file_close(file);
    return mapped != NULL ? &mapped->header : NULL;
}

static size_t size_with(size_t places)
{
    return sizeof *mapped + places * sizeof *mapped->places;
}

bool side_file_keep_room(void)
{
    if (size_with(place_count) + GROWTH / 2 <= file_size)
        return true;
    file_handle file = system_file_open(file_path, FILE_TO_CHANGE);
    if (file == NO_FILE)
        return false;
    bool grown = grow(file, size_with(place_count) + GROWTH);
    system_file_close(file);
    return grown;
}

void side_file_count(struct side_file_place place)
{
    uint64_t home =
        ((uint64_t)place.compile_number << 40 ^ (uint64_t)place.callee << 16 ^ place.place) * GOLDEN_RATIO >>
        (64 - INDEX_BITS);
    _Atomic uint32_t *slot = NULL;
    for (unsigned probe = 0; probe < PROBE_LIMIT; probe++) {
        slot = &place_index[(home + probe) % (1 << INDEX_BITS)];
        uint32_t number = *slot;
        if (number == 0)
            break;
        struct side_file_place *known = &mapped->places[number - 1];
        if (memcmp(known, &place, offsetof(struct side_file_place, samples)) == 0) {
            atomic_fetch_add((_Atomic uint64_t *)&known->samples, place.samples);
            return;
        }
    }
    if (place.kind != CALL_NONE && size_with(place_count) + RESERVE > file_size)
        return;
    uint32_t number = ++place_count;
    if (size_with(number) > file_size)
        return;
    struct side_file_place *added = &mapped->places[number - 1];
    memcpy(added, &place, offsetof(struct side_file_place, samples));
    atomic_store((_Atomic uint64_t *)&added->samples, place.samples);
    *slot = number;
}

// The side file, mapped so that the signal handler counts straight into it and a killed process loses nothing.
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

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

static struct mapped_file {
    struct side_file_header header;
    struct side_file_place places[];
} * mapped;

// No descriptor is kept, since the program may close it.
static char *file_path;
static atomic_size_t file_size;
static atomic_uint place_count;
// Numbers of places, from 1. A place that is pushed out of here is added to the file again.
static _Atomic uint32_t *place_index;

static bool grow(int file, size_t size)
{
    errno = EFBIG;
    if (size > MAPPED_SIZE || !system_file_allocate(file, file_size, size - file_size))
        return false;
    file_size = size;
    return true;
}

struct side_file_header *side_file_create(const char *path, uint64_t run_id, struct error *error)
{
    int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) {
        error_errno(error, "cannot create %s", path);
        return NULL;
    }
    mapped = MAP_FAILED;
    file_path = realpath(path, NULL);
    place_index = calloc(1 << INDEX_BITS, sizeof *place_index);
    if (file_path != NULL && place_index != NULL && grow(file, GROWTH))
        mapped = mmap(NULL, MAPPED_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mapped == MAP_FAILED) {
        error_errno(error, "cannot write %s", path);
        unlink(path);
    } else {
        memcpy(mapped->header.magic, SIDE_FILE_OPENING_3, NOTES_MAGIC_SIZE);
        mapped->header.run_id = run_id;
    }
    close(file);
    return mapped != MAP_FAILED ? &mapped->header : NULL;
}

static size_t size_with(size_t places)
{
    return sizeof *mapped + places * sizeof *mapped->places;
}

bool side_file_keep_room(void)
{
    if (size_with(place_count) + GROWTH / 2 <= file_size)
        return true;
    int file = open(file_path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return false;
    bool grown = grow(file, size_with(place_count) + GROWTH);
    close(file);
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

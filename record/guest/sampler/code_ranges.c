// The code that the JIT did not compile, as the memory map last showed it.
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/param.h>

#include "record/guest/sampler/parts.h"
#include "shared/base/hash.h"
#include "shared/base/path.h"
#include "shared/base/system.h"

enum {
    DEFERRED_LIMIT = 1 << 13,
    // In calls of code_count_deferred. A library may take another's place, or be met only in the middle of a stack.
    SHORTEST_PATIENCE = 4,
    LONGEST_PATIENCE = 256,
};

// They do not change once a handler can see them.
struct code_ranges {
    size_t count;
    size_t capacity;
    struct code_range items[];
};

struct reading {
    const struct sampler_settings *settings;
    struct code_ranges *ranges;
    bool has_new_file;
};

static struct code_ranges *_Atomic current;
static struct code_ranges *retired; // which a handler may still hold
static atomic_uint holders;

static _Atomic uint64_t deferred[DEFERRED_LIMIT]; // an address, and above it the samples
static atomic_size_t deferred_count;
static size_t classified_count;
static unsigned patience;
static unsigned waited;

const struct code_ranges *code_ranges_hold(void)
{
    holders++;
    return current;
}

void code_ranges_release(void)
{
    holders--;
}

const struct code_range *code_range_at(const struct code_ranges *ranges, uintptr_t address)
{
    for (size_t low = 0, high = ranges != NULL ? ranges->count : 0; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (address < ranges->items[middle].start)
            high = middle;
        else if (address >= ranges->items[middle].end)
            low = middle + 1;
        else
            return &ranges->items[middle];
    }
    return NULL;
}

void code_defer(uintptr_t address, uint64_t samples)
{
    deferred[deferred_count++ % DEFERRED_LIMIT] = MIN(samples, UINT16_MAX) << ADDRESS_BITS | plain_address(address);
}

// The runtime's stubs are in anonymous memory, which is mapped twice unless write-xor-execute is off.
static bool has_stubs(const struct mapping *mapping)
{
    return mapping->path[0] == '\0' || strstr(mapping->path, "doublemapper") != NULL;
}

// On Windows a library is named as an assembly is. A composite image has no metadata.
static bool is_precompiled(const struct mapping *mapping, const struct unwind_tables *tables)
{
    const char *file = path_file_name(mapping->path);
    if (mapping->is_laid_out)
        return (tables != NULL && tables->has_metadata) || strstr(file, ".r2r.") != NULL;
    return strstr(file, ".dll") != NULL || strstr(file, ".exe") != NULL;
}

static enum code_kind kind_of(const struct mapping *mapping, const struct unwind_tables *tables,
                              const struct sampler_settings *settings)
{
    if (is_precompiled(mapping, tables))
        return CODE_PRECOMPILED;
    if (mapping->start <= settings->jit_code && settings->jit_code < mapping->end)
        return CODE_JIT;
    bool is_runtime = (mapping->start <= settings->runtime_code && settings->runtime_code < mapping->end) ||
                      strstr(path_file_name(mapping->path), LIBRARY_PREFIX "clrgc") != NULL || has_stubs(mapping);
    return is_runtime ? CODE_RUNTIME : CODE_LIBRARY;
}

static struct unwind_tables *copy_tables(const struct mapping *mapping)
{
    size_t size = mapping->end - mapping->start;
    if (strcmp(mapping->path, "[vdso]") == 0) // NOLINTNEXTLINE(performance-no-int-to-ptr)
        return unwind_tables_copy((struct span){(const uint8_t *)mapping->start, size}, size);
    struct span file;
    if (!mapping->is_file || !file_map(mapping->path, &file))
        return NULL;
    struct unwind_tables *tables = unwind_tables_copy(file, mapping->file_offset + size);
    file_unmap(file);
    if (tables != NULL && mapping->is_laid_out)
        tables->shift = 0;
    return tables;
}

// The same range in `ranges`, or NULL.
static const struct code_range *twin_of(const struct code_ranges *ranges, const struct code_range *range)
{
    const struct code_range *twin = code_range_at(ranges, range->start);
    return twin != NULL && twin->start == range->start && twin->source == range->source ? twin : NULL;
}

static bool add_range(const struct mapping *mapping, void *state)
{
    struct reading *reading = state;
    struct code_ranges *ranges = reading->ranges;
    // The map may change between two reads of it. A search of ranges that overlap could miss a twin, and free its
    // tables.
    if (!mapping->executable || (ranges->count > 0 && mapping->start < ranges->items[ranges->count - 1].end))
        return true;
    if (ranges->count == ranges->capacity) {
        if ((ranges = realloc(ranges, sizeof *ranges + (2 * ranges->count + 64) * sizeof *ranges->items)) == NULL)
            return false;
        ranges->capacity = 2 * ranges->count + 64;
        reading->ranges = ranges;
    }
    struct code_range *range = &ranges->items[ranges->count++];
    *range =
        (struct code_range){mapping->start, mapping->end, mapping->file_offset,
                            hash_pair(hash_64(mapping->path, strlen(mapping->path)), mapping->inode + mapping->end),
                            .has_stubs = has_stubs(mapping)};
    const struct code_range *twin = twin_of(current, range);
    range->tables = twin != NULL ? twin->tables : range->has_stubs ? NULL : copy_tables(mapping);
    range->kind = kind_of(mapping, range->tables, reading->settings);
    reading->has_new_file |= twin == NULL && !range->has_stubs;
    return true;
}

// A handler that comes later takes the current ones.
static bool free_retired(void)
{
    if (retired != NULL && holders != 0)
        return false;
    for (size_t i = 0; retired != NULL && i < retired->count; i++)
        if (twin_of(current, &retired->items[i]) == NULL)
            free(retired->items[i].tables);
    free(retired);
    retired = NULL;
    return true;
}

void code_ranges_read(const struct sampler_settings *settings)
{
    struct reading reading = {.settings = settings};
    if (!free_retired() || (reading.ranges = calloc(1, sizeof *reading.ranges)) == NULL)
        return;
    mappings_visit(0, add_range, &reading);
    retired = atomic_exchange(&current, reading.ranges);
    // Files are loaded in bursts.
    patience = reading.has_new_file ? SHORTEST_PATIENCE : patience < LONGEST_PATIENCE ? 4 * patience : patience;
    waited = 0;
}

void code_count_deferred(const struct sampler_settings *settings, uint64_t counts[CODE_KIND_COUNT])
{
    size_t end = deferred_count;
    bool ranges_are_fresh = classified_count != end && ++waited > patience;
    if (ranges_are_fresh)
        code_ranges_read(settings);
    for (; classified_count != end; classified_count++) {
        uint64_t entry = atomic_exchange(&deferred[classified_count % DEFERRED_LIMIT], 0);
        uintptr_t address = plain_address(entry);
        if (address != 0 && code_range_at(current, address) == NULL && !ranges_are_fresh) {
            code_ranges_read(settings);
            ranges_are_fresh = true;
        }
        const struct code_range *range = code_range_at(current, address);
        counts[range != NULL ? range->kind : CODE_LIBRARY] += entry >> ADDRESS_BITS;
    }
}

#include "shared/collection/guide.h"

#include <stdlib.h>
#include <unistd.h>

#include "shared/collection/gzip_member.h"
#include "shared/collection/scanner.h"
#include "shared/support/memory.h"

enum {
    SHORTEST_PLAIN_JUMP = 64 << 10,
    SHORTEST_GZIP_JUMP = 2 * MEMBER_PLAIN_LIMIT,
};

struct guide {
    char *path;
    warning_handler *warn;
    struct index index;
    struct scanner probe;
    struct place end;
    struct place declined; // the last goal that was too near
    bool distrusted;
};

static bool distrust(struct guide *guide, const char *cause)
{
    collection_warn(guide->warn, "ignoring the index %s, which %s: 'mcs toc' writes a new one", guide->path, cause);
    guide->distrusted = true;
    return false;
}

static bool read_entry(struct guide *guide, uint64_t number, struct index_entry *entry)
{
    struct error error;
    return (index_read(&guide->index, (uint32_t)(number - 1), entry, &error) && index_entry_is_sound(entry) &&
            entry->number == number) ||
           distrust(guide, "is damaged or was written by another tool");
}

// Whether the input has the context that the entry names, and that ends where the next is said to start.
static bool confirm(struct guide *guide, uint64_t number)
{
    struct index_entry entry;
    struct index_entry next = {.offset = guide->end.offset};
    if (!read_entry(guide, number, &entry) || (number < guide->index.count && !read_entry(guide, number + 1, &next)))
        return false;
    if (entry.offset < guide->end.offset && (number > 1 || entry.offset == 0)) {
        struct context context;
        struct error error;
        scanner_seek(&guide->probe, entry.offset);
        if (scanner_next(&guide->probe, CHECK_FRAMING, &context, &error) == SCAN_CONTEXT &&
            entry.offset + context.size == next.offset && index_entry_describes(&entry, &context, entry.offset))
            return true;
    }
    return distrust(guide, "is stale");
}

static bool load(struct guide *guide, const struct input *input)
{
    struct error error;
    if (!scanner_open(&guide->probe, input, NULL, true, &error) || !scanner_measure(&guide->probe, &guide->end.offset))
        return false;
    if (!index_open(&guide->index, guide->path, &error))
        return distrust(guide, "is damaged or cannot be read");
    uint32_t count = guide->index.count;
    guide->end.number = (uint64_t)count + 1;
    if (count == 0)
        return guide->end.offset == 0 || distrust(guide, "is stale");
    return confirm(guide, 1) && confirm(guide, count / 2 + 1) && confirm(guide, count);
}

struct guide *guide_open(const struct input *input, warning_handler *warn)
{
    char *path = must_format("%s" INDEX_SUFFIX, input->path);
    if (input->kind != INPUT_FILE || access(path, F_OK) != 0) {
        free(path);
        return NULL;
    }
    struct guide *guide = must_allocate(1, sizeof *guide);
    guide->path = path;
    guide->warn = warn;
    guide->index.file = -1;
    if (load(guide, input))
        return guide;
    guide_close(guide);
    return NULL;
}

static bool find(struct guide *guide, struct place goal, struct place *found)
{
    *found = guide->end;
    for (uint64_t low = goal.number; low < found->number;) {
        // A goal with no offset is met at its own number.
        uint64_t middle = goal.offset == 0 ? low : low + (found->number - low) / 2;
        struct index_entry entry;
        if (!read_entry(guide, middle, &entry))
            return false;
        if (entry.offset >= goal.offset)
            *found = (struct place){middle, entry.offset};
        else
            low = middle + 1;
    }
    return true;
}

bool guide_advance(struct guide *guide, struct place *place, struct place goal)
{
    struct place found;
    if (guide->distrusted || memcmp(&goal, &guide->declined, sizeof goal) == 0 || !find(guide, goal, &found))
        return false;
    uint64_t shortest = guide->probe.gunzip ? SHORTEST_GZIP_JUMP : SHORTEST_PLAIN_JUMP;
    if (found.number <= place->number || found.offset < place->offset + shortest) {
        guide->declined = goal;
        return false;
    }
    if (found.number < guide->end.number && !confirm(guide, found.number))
        return false;
    *place = found;
    return true;
}

void guide_close(struct guide *guide)
{
    if (guide == NULL)
        return;
    scanner_close(&guide->probe);
    index_close(&guide->index);
    free(guide->path);
    free(guide);
}

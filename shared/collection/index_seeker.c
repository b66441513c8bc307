#include "shared/collection/index_seeker.h"

#include "shared/collection/gzip_member.h"
#include "shared/collection/scanner.h"

enum {
    SHORTEST_GZIP_JUMP = 2 * MEMBER_PLAIN_LIMIT,
};

struct index_seeker {
    char *path;
    warning_handler *warn;
    struct index index;
    struct scanner probe;
    struct place end;
    struct place declined; // the last goal that was too near
    bool distrusted;
};

static bool distrust(struct index_seeker *seeker, const char *cause)
{
    collection_warn(seeker->warn, "ignoring the index %s, which %s: 'jitrr mcs toc' writes a new one", seeker->path,
                    cause);
    seeker->distrusted = true;
    return false;
}

static bool read_entry(struct index_seeker *seeker, uint64_t number, struct index_entry *entry)
{
    struct error error;
    return (index_read(&seeker->index, (uint32_t)(number - 1), entry, &error) && index_entry_is_sound(entry) &&
            entry->number == number) ||
           distrust(seeker, "is damaged or was written by another tool");
}

// Whether the input has the context that the entry names, and that ends where the next is said to start.
static bool confirm(struct index_seeker *seeker, uint64_t number)
{
    struct index_entry entry;
    struct index_entry next = {.offset = seeker->end.offset};
    if (!read_entry(seeker, number, &entry) || (number < seeker->index.count && !read_entry(seeker, number + 1, &next)))
        return false;
    if (entry.offset < seeker->end.offset && (number > 1 || entry.offset == 0)) {
        struct context context;
        struct error error;
        scanner_seek(&seeker->probe, entry.offset);
        if (scanner_next(&seeker->probe, CHECK_FRAMING, &context, &error) == SCAN_CONTEXT &&
            entry.offset + context.size == next.offset && index_entry_describes(&entry, &context, entry.offset))
            return true;
    }
    return distrust(seeker, "is stale");
}

static bool load(struct index_seeker *seeker, const struct input *input)
{
    struct error error;
    if (!scanner_open(&seeker->probe, input, NULL, true, &error) ||
        !scanner_measure(&seeker->probe, &seeker->end.offset))
        return false;
    if (!index_open(&seeker->index, seeker->path, &error))
        return distrust(seeker, "is damaged or cannot be read");
    uint32_t count = seeker->index.count;
    seeker->end.number = (uint64_t)count + 1;
    if (count == 0)
        return seeker->end.offset == 0 || distrust(seeker, "is stale");
    return confirm(seeker, 1) && confirm(seeker, count / 2 + 1) && confirm(seeker, count);
}

struct index_seeker *index_seeker_open(const struct input *input, warning_handler *warn)
{
    char *path = input->kind == INPUT_FILE ? index_find(input->path) : NULL;
    if (path == NULL)
        return NULL;
    struct index_seeker *seeker = must_allocate(1, sizeof *seeker);
    *seeker = (struct index_seeker){.path = path, .warn = warn, .index.file = -1};
    if (load(seeker, input))
        return seeker;
    index_seeker_close(seeker);
    return NULL;
}

static bool find(struct index_seeker *seeker, struct place goal, struct place *found)
{
    *found = seeker->end;
    for (uint64_t low = goal.number; low < found->number;) {
        // A goal with no offset is met at its own number.
        uint64_t middle = goal.offset == 0 ? low : low + (found->number - low) / 2;
        struct index_entry entry;
        if (!read_entry(seeker, middle, &entry))
            return false;
        if (entry.offset >= goal.offset)
            *found = (struct place){middle, entry.offset};
        else
            low = middle + 1;
    }
    return true;
}

bool index_seeker_advance(struct index_seeker *seeker, struct place *place, struct place goal)
{
    struct place found;
    if (seeker->distrusted || memcmp(&goal, &seeker->declined, sizeof goal) == 0 || !find(seeker, goal, &found))
        return false;
    uint64_t shortest = seeker->probe.gunzip ? SHORTEST_GZIP_JUMP : SHORTEST_PLAIN_JUMP;
    if (found.number <= place->number || found.offset < place->offset + shortest) {
        seeker->declined = goal;
        return false;
    }
    if (found.number < seeker->end.number && !confirm(seeker, found.number))
        return false;
    *place = found;
    return true;
}

void index_seeker_close(struct index_seeker *seeker)
{
    if (seeker == NULL)
        return;
    scanner_close(&seeker->probe);
    index_close(&seeker->index);
    free(seeker->path);
    free(seeker);
}

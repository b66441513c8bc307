#include "replay/run/cache.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "shared/support/digest_table.h"
#include "shared/support/list.h"
#include "shared/support/program.h"
#include "shared/support/shared_memory.h"

#define RECORD_OPENING "jrr:"

enum {
    // Others may append between a look at the size and a write.
    SPARE_ROOM = 64 << 10,
};

struct PACKED record {
    char opening[sizeof RECORD_OPENING - 1];
    uint32_t size;     // of the value, which follows
    uint64_t checksum; // of the key and the value
    struct identity key;
};

struct cache_counts {
    _Atomic uint64_t found;
    _Atomic uint64_t kept;
    _Atomic int problem; // the errno of a result that could not be kept
};

struct shelf {
    struct shelf *next;
    const struct chosen_jit *chosen;
    int file; // or -1
    struct span bytes;
    struct digest_table values; // of struct span
    struct buffer unwritten;    // whole records
    uint64_t unwritten_count;
};

static uint64_t size_limit(const struct cache *cache)
{
    return (cache->mebibytes > 0 ? cache->mebibytes : DEFAULT_CACHE_MEBIBYTES) << 20;
}

bool cache_key_add_file(struct buffer *parts, const char *path)
{
    struct identity hash;
    bool is_read = file_hash(path, &hash);
    buffer_append(parts, &hash, sizeof hash);
    return is_read;
}

// Otherwise the file's contents are not those that run.
static bool is_as_loaded(const struct chosen_jit *chosen)
{
    struct file_facts now;
    return path_examine(chosen->path, &now) && file_is_same(&now, &chosen->file) && now.changed == chosen->file.changed;
}

// Another build of this program may answer the JIT differently, so it is part of the name too.
static void open_file(const struct cache *cache, struct shelf *shelf, const struct jit_settings *settings)
{
    const struct chosen_jit *chosen = shelf->chosen;
    struct buffer parts = {0};
    bool is_known =
        cache_key_add_file(&parts, program_file()) && cache_key_add_file(&parts, chosen->path) && is_as_loaded(chosen);
    buffer_printf(&parts, "%s %d %d", cache->purpose, settings->ignore_recorded, settings->reports_metrics);
    LIST_EACH (option, settings->options)
        buffer_printf(&parts, "%c%d%s%c%s", 0, option->forced, option->name, 0, option->value);
    struct identity hash = hash_128(parts.bytes, parts.size);
    buffer_free(&parts);
    char name[IDENTITY_TEXT_SIZE];
    identity_format(&hash, name);
    char *path = must_format("%s/%s" CACHE_FILE_ENDING, cache->folder, name);
    shelf->file = is_known ? file_open_growing(path) : -1;
    if (is_known && shelf->file < 0)
        cache->counts->problem = errno;
    if (shelf->file >= 0 && file_map(path, &shelf->bytes))
        file_touch(path);
    else
        shelf->bytes = (struct span){0};
    free(path);
}

static void index_records(struct shelf *shelf)
{
    const uint8_t *end = shelf->bytes.bytes + shelf->bytes.size;
    for (const uint8_t *at = shelf->bytes.bytes; at != NULL && (size_t)(end - at) >= sizeof(struct record);) {
        const struct record *record = (const void *)at;
        if (record->size <= (size_t)(end - at) - sizeof *record &&
            record->checksum == hash_64(&record->key, sizeof record->key + record->size)) {
            struct span value = {at + sizeof *record, record->size};
            *(struct span *)digest_table_at(&shelf->values, record->key, sizeof value) = value;
            at = value.bytes + value.size;
        } else {
            at = memmem(at + 1, (size_t)(end - at) - 1, RECORD_OPENING, sizeof record->opening);
        }
    }
}

static struct shelf *shelf_for(struct cache *cache, const struct chosen_jit *chosen,
                               const struct jit_settings *settings)
{
    struct shelf *shelf = cache->shelves;
    while (shelf != NULL && shelf->chosen != chosen)
        shelf = shelf->next;
    if (shelf != NULL)
        return shelf;
    shelf = must_allocate(1, sizeof *shelf);
    *shelf = (struct shelf){.next = cache->shelves, .chosen = chosen};
    open_file(cache, shelf, settings);
    if (shelf->bytes.size > 0)
        index_records(shelf);
    return cache->shelves = shelf;
}

// The identity alone will not do, since it hides addresses; nor will the checksum as it is stored, whose share of the
// notes covers samples and the run's id.
static struct identity hash_inputs(const struct context *context)
{
    if (!context->has_notes)
        return context_identity(context);
    const struct notes_header *header = &context->notes.header;
    struct origin origin = notes_origin(&context->notes);
    struct {
        struct identity identity;
        uint64_t facts[8];
        uint64_t sections[NOTE_TAG_COUNT];
    } parts = {header->identity,
               {context_answers_checksum(context), header->code_address, header->result_code, header->ending,
                header->tier, origin.system, origin.host, origin.stack_left},
               {0}};
    for (unsigned tag = 0; tag < NOTE_TAG_COUNT; tag++) {
        struct span section = context->notes.sections[tag];
        if (section.size > 0 && tag != NOTE_SAMPLES && tag != NOTE_SAMPLE_PLACES && tag != NOTE_SAMPLED_CALLS &&
            tag != NOTE_ORIGIN)
            parts.sections[tag] = hash_64(section.bytes, section.size);
    }
    return hash_128(&parts, sizeof parts);
}

struct cache_place cache_find(struct cache *cache, const struct chosen_jit *chosen, const struct jit_settings *settings,
                              const struct context *context)
{
    if (cache->counts == NULL || settings->listing != LISTING_NONE || jit_settings_make_output(settings))
        return (struct cache_place){0};
    struct cache_place place = {shelf_for(cache, chosen, settings), hash_inputs(context), {0}};
    place.value = *(struct span *)digest_table_at(&place.shelf->values, place.key, sizeof place.value);
    cache->counts->found += place.value.bytes != NULL;
    return place;
}

void cache_keep(const struct cache_place *place, struct span value)
{
    struct shelf *shelf = place->shelf;
    if (shelf == NULL || shelf->file < 0)
        return;
    struct record *record = buffer_extend(&shelf->unwritten, sizeof *record + value.size);
    *record = (struct record){.size = (uint32_t)value.size, .key = place->key};
    memcpy(record->opening, RECORD_OPENING, sizeof record->opening);
    memcpy(record + 1, value.bytes, value.size);
    record->checksum = hash_64(&record->key, sizeof record->key + value.size);
    shelf->unwritten_count++;
}

static void append_unwritten(const struct cache *cache, const struct shelf *shelf)
{
    if ((uint64_t)lseek(shelf->file, 0, SEEK_END) + shelf->unwritten.size + SPARE_ROOM > size_limit(cache))
        cache->counts->problem = EFBIG;
    else if (!file_write(shelf->file, shelf->unwritten.bytes, shelf->unwritten.size))
        cache->counts->problem = errno;
    else
        cache->counts->kept += shelf->unwritten_count;
}

void cache_write(const struct cache *cache)
{
    for (struct shelf *shelf = cache->shelves; shelf != NULL; shelf = shelf->next) {
        if (shelf->unwritten_count > 0 && is_as_loaded(shelf->chosen))
            append_unwritten(cache, shelf);
        shelf->unwritten.size = shelf->unwritten_count = 0;
    }
}

struct stored_file {
    char *path;
    struct file_facts facts;
};

static int latest_first(const void *left, const void *right)
{
    return ORDER(((const struct stored_file *)right)->facts.modified,
                 ((const struct stored_file *)left)->facts.modified);
}

void cache_trim(const struct cache *cache)
{
    LIST(struct stored_file) found = {0};
    AUTO_FREE_BY(text_list_free) struct text_list names = {0};
    folder_list(cache->folder, &names);
    LIST_EACH (name, names) {
        struct stored_file file = {.path = must_format("%s/%s", cache->folder, *name)};
        if (path_ends_with(*name, CACHE_FILE_ENDING) && path_examine(file.path, &file.facts))
            LIST_ADD(found) = file;
        else
            free(file.path);
    }
    LIST_SORT(found, latest_first);
    uint64_t total = 0;
    LIST_EACH (file, found) {
        total += file->facts.size;
        if (total > size_limit(cache))
            system_file_remove(file->path);
        free(file->path);
    }
    LIST_FREE(found);
}

bool cache_open(struct cache *cache, const char *purpose, struct error *error)
{
    if (cache->folder == NULL)
        return true;
    if (!folder_make_all(cache->folder, error))
        return false;
    if (!path_is_readable(cache->folder) || !system_folder_is_writable(cache->folder))
        return error_errno(error, "cannot keep a cache in %s", cache->folder);
    void *counts = shared_memory_map(sizeof *cache->counts, error);
    if (counts == NULL)
        return false;
    cache->purpose = purpose;
    cache->counts = counts;
    // A run that was killed has not done this.
    cache_trim(cache);
    return true;
}

void cache_carry(struct parcel *parcel, struct cache *cache)
{
    parcel_text(parcel, &cache->folder);
    parcel_text(parcel, &cache->purpose);
    LEAVE_BEHIND(parcel, cache->shelves);
}

void cache_close(struct cache *cache, notify_function *notify)
{
    struct cache_counts *counts = cache->counts;
    if (counts == NULL)
        return;
    notify("the cache had %" PRIu64 " of the base's results, and %" PRIu64 " were added", (uint64_t)counts->found,
           (uint64_t)counts->kept);
    if (counts->problem == EFBIG)
        notify("warning: the cache %s is full: raise --cache-size, or empty it", cache->folder);
    else if (counts->problem != 0)
        notify("warning: cannot write in the cache %s: %s", cache->folder, strerror(counts->problem));
    for (struct shelf *shelf; (shelf = cache->shelves) != NULL; free(shelf)) {
        cache->shelves = shelf->next;
        file_unmap(shelf->bytes);
        if (shelf->file >= 0)
            close(shelf->file);
        free(shelf->values.slots);
        buffer_free(&shelf->unwritten);
    }
    shared_memory_unmap(counts, sizeof *counts);
    cache->counts = NULL;
    cache_trim(cache);
}

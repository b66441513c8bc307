#include "shared/collection/selection.h"

#include <ctype.h>

#include "shared/support/files.h"

enum {
    SHARD_LIMIT = 10000,
    PROBE_COUNT = 16,
    PROBE_SIZE = 16 << 10,
};

bool selection_add_numbers(struct selection *selection, const char *argument, struct error *error)
{
    selection->has_numbers = true;
    return ranges_add_argument(&selection->numbers, argument, error);
}

// 0 unless `text` is a number that is followed by `follower`.
static uint64_t parse_count(const char *text, char follower)
{
    char *end;
    uint64_t count = strtoull(text, &end, 10);
    return isdigit((unsigned char)text[0]) && *end == follower ? count : 0;
}

bool selection_set_hottest(struct selection *selection, const char *argument, struct error *error)
{
    selection->hottest = parse_count(argument, '\0');
    return selection->hottest > 0 || error_set(error, "--hot takes a number from 1, not '%s'", argument);
}

bool selection_set_shard(struct selection *selection, const char *argument, struct error *error)
{
    uint64_t shard = parse_count(argument, '/');
    uint64_t count = shard > 0 ? parse_count(strchr(argument, '/') + 1, '\0') : 0;
    if (shard == 0 || shard > count)
        return error_set(error, "--shard takes I/N with I from 1 to N, such as 2/4, not '%s'", argument);
    if (count > SHARD_LIMIT)
        return error_set(error, "--shard %s: there may be at most %d shards", argument, SHARD_LIMIT);
    selection->shard = (uint32_t)shard;
    selection->shard_count = (uint32_t)count;
    return true;
}

void selection_free(struct selection *selection)
{
    LIST_FREE(selection->numbers);
    filter_free(&selection->filter);
    *selection = (struct selection){0};
}

static void add_hash(struct buffer *facts, const void *bytes, size_t size)
{
    store_u64(buffer_extend(facts, sizeof(uint64_t)), size > 0 ? hash_64(bytes, size) : 0);
}

// Every context holds its process's random run id, so a few samples tell two recordings apart.
static bool add_probes(struct buffer *facts, const char *path)
{
    int file = file_open(path, FILE_TO_READ);
    if (file < 0)
        return input_was_withdrawn(path);
    struct file_facts found = {0};
    bool is_read = file_examine(file, &found);
    uint64_t size = found.size;
    add_hash(facts, &size, sizeof size);
    uint8_t probe[PROBE_SIZE];
    size_t probe_size = size < sizeof probe ? (size_t)size : sizeof probe;
    for (uint64_t i = 0; is_read && i < PROBE_COUNT; i++) {
        is_read = file_read_at(file, probe, probe_size, (size - probe_size) * i / (PROBE_COUNT - 1));
        add_hash(facts, probe, is_read ? probe_size : 0);
    }
    close(file);
    return is_read;
}

bool selection_fingerprint(const struct selection *selection, const struct inputs *inputs,
                           char text[IDENTITY_TEXT_SIZE], struct error *error)
{
    struct buffer facts = {0};
    const uint64_t settings[] = {selection->has_numbers, selection->inverted, selection->hottest};
    add_hash(&facts, settings, sizeof settings);
    add_hash(&facts, selection->numbers.items, selection->numbers.count * sizeof(struct range));
    add_hash(&facts, selection->filter.terms, selection->filter.size);
    bool read = true;
    LIST_EACH (input, *inputs)
        if (read && input->kind != INPUT_PIPE)
            read = add_probes(&facts, input->path) || error_errno(error, "cannot read %s", input->path);
    struct identity fingerprint = hash_128(facts.bytes, facts.size);
    identity_format(&fingerprint, text);
    buffer_free(&facts);
    return read;
}

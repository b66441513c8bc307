// Finds recorded answers, in place.
#include "replay/answers/replay.h"

static _Noreturn void fail_on_malformed(struct replay *replay, unsigned id)
{
    buffer_printf(&replay->compilation->message, "the recorded answers to %s are malformed",
                  replay->layout->packets[id].name);
    replay_abandon(replay, COMPILE_FAILED);
}

static void open_map(struct replay *replay, unsigned id)
{
    struct answer_map *answers = &replay->maps[id];
    struct map *map = &answers->map;
    // The usual case spares a look at the layout, which the JIT has pushed out of the cache.
    struct span payload = id < PACKET_ID_COUNT ? context_payload(replay->context, id) : (struct span){0};
    if (!(payload.bytes != NULL ? map_open(map, payload, map->key_size, map->value_size)
                                : layout_open_map(replay->layout, replay->context, id, map)))
        fail_on_malformed(replay, id);
    answer_map_index(answers, &replay->index_slots);
    answers->opened_in = replay->compile_number;
    answers->counts_calls = replay->compilation->use != NULL;
}

static inline struct answer_map *opened_map(struct replay *replay, unsigned id)
{
    if (replay->maps[id].opened_in != replay->compile_number)
        open_map(replay, id);
    return &replay->maps[id];
}

void replay_begin_answers(struct replay *replay, const struct interface_layout *layout)
{
    for (unsigned id = 0; replay->layout != layout && id < MAP_ID_COUNT; id++)
        map_open(&replay->maps[id].map, (struct span){0}, layout->packets[id].key.size, layout->packets[id].value.size);
    replay->layout = layout;
    replay->compile_number++;
    replay->changed_answers.count = replay->index_slots.count = 0;
    struct span section = replay->context->notes.sections[NOTE_LATER_ANSWERS];
    struct changed_answer changed = {0};
    while (layout_next_later_answer(replay->layout, &section, &changed.from, &changed.key, &changed.value)) {
        LIST_ADD(replay->changed_answers) = changed;
        opened_map(replay, changed.from.map_id)->counts_calls = true;
    }
    if (section.size > 0)
        fail_on_malformed(replay, PACKET_NOTES);
}

const struct map *replay_map(struct replay *replay, unsigned id)
{
    return &opened_map(replay, id)->map;
}

// Counts the call, and returns the later answer that holds for it, if one does.
static const struct changed_answer *count_call(struct replay *replay, unsigned id, const void *key)
{
    size_t key_size = replay->maps[id].map.key_size;
    const struct changed_answer *holding = NULL;
    uint32_t call_number = 0;
    LIST_EACH (answer, replay->changed_answers) {
        if (answer->from.map_id != id || (key_size > 0 && memcmp(answer->key, key, key_size) != 0))
            continue;
        // A listing's questions are not calls, or making one would change the code.
        if (call_number == 0)
            call_number = replay->naming ? answer->call_count + 1 : ++answer->call_count;
        if (answer->from.call_number > call_number)
            break;
        holding = answer;
    }
    return holding;
}

static void note_use(const struct replay *replay, unsigned id, const uint8_t *value)
{
    struct answer_use *use = replay->compilation->use;
    if (use == NULL || replay->naming)
        return;
    use->questions = hash_pair(use->questions, id);
    if (value != NULL)
        use->is_used[value - replay->context->bytes] = 1;
}

const void *replay_find(struct replay *replay, unsigned id, const void *key)
{
    const struct answer_map *answers = opened_map(replay, id);
    if (!answers->counts_calls)
        return answer_map_find(answers, &replay->index_slots, key);
    const struct changed_answer *later = count_call(replay, id, key);
    const void *value = later != NULL ? later->value : answer_map_find(answers, &replay->index_slots, key);
    note_use(replay, id, value);
    if (later != NULL && later->from.threw)
        replay_throw(replay, id);
    return value;
}

const void *replay_answer(struct replay *replay, unsigned id, const void *key)
{
    const void *value = replay_find(replay, id, key);
    if (value == NULL && (value = replay_derive(replay, id, key)) == NULL)
        replay_miss(replay, id, key);
    return value;
}

uint32_t replay_find_blob(struct replay *replay, unsigned pool, const void *bytes, size_t size)
{
    const struct map *map = replay_map(replay, pool);
    for (size_t offset = sizeof(uint32_t); offset + size <= map->pool_size;) {
        size_t stored_size = load_u32(map->pool + offset - sizeof(uint32_t));
        if (stored_size == size && memcmp(map->pool + offset, bytes, size) == 0)
            return (uint32_t)offset;
        offset += stored_size + sizeof(uint32_t);
    }
    return BLOB_UNKNOWN;
}

uint32_t replay_find_handles(struct replay *replay, const class_handle *handles, uint32_t count)
{
    const struct map *map = replay_map(replay, PACKET_INSTANTIATIONS);
    // The JIT nearly always hands back a pointer that it was given.
    size_t distance = (uintptr_t)handles - (uintptr_t)map->values;
    if (distance < map->count * sizeof *handles)
        return (uint32_t)(distance / sizeof *handles);
    for (uint32_t index = 0; count <= map->count && index <= map->count - count; index++)
        if (memcmp(map_value(map, index), handles, count * sizeof *handles) == 0)
            return index;
    return BLOB_UNKNOWN;
}

const uint8_t *replay_decode_blob(struct replay *replay, unsigned pool, uint32_t offset, size_t size)
{
    if (offset == BLOB_NONE || size == 0)
        return NULL;
    struct span blob = map_blob(replay_map(replay, pool), offset);
    if (blob.size < size)
        fail_on_malformed(replay, pool);
    return blob.bytes;
}

const char *replay_decode_string(struct replay *replay, unsigned pool, uint32_t offset)
{
    if (offset == BLOB_NONE)
        return NULL;
    const char *text = map_string(replay_map(replay, pool), offset);
    if (text == NULL)
        fail_on_malformed(replay, pool);
    return text;
}

const class_handle *replay_decode_handles(struct replay *replay, uint32_t index, uint32_t count)
{
    if (count == 0)
        return NULL;
    const struct map *map = replay_map(replay, PACKET_INSTANTIATIONS);
    if (index > map->count || count > map->count - index)
        fail_on_malformed(replay, PACKET_INSTANTIATIONS);
    return map_value(map, index);
}

void replay_copy_blob(struct replay *replay, unsigned pool, uint32_t offset, void *to, size_t size)
{
    const uint8_t *bytes = replay_decode_blob(replay, pool, offset, size);
    if (bytes != NULL && to != NULL)
        memcpy(to, bytes, size);
}

void *replay_allocate(struct replay *replay, size_t size)
{
    if (size < sizeof replay->small_allocations - replay->small_used) {
        void *small = memset(replay->small_allocations + replay->small_used, 0, size);
        replay->small_used += (size + 15) & ~(size_t)15;
        return small;
    }
    return LIST_ADD(replay->allocations) = must_allocate(size, 1);
}

void *replay_clone_blob(struct replay *replay, unsigned pool, uint32_t offset, size_t size)
{
    const uint8_t *bytes = replay_decode_blob(replay, pool, offset, size);
    return bytes != NULL ? memcpy(replay_allocate(replay, size), bytes, size) : NULL;
}

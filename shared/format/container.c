#include "shared/format/container.h"

bool map_open(struct map *map, struct span payload, uint32_t key_size, uint32_t value_size)
{
    *map = (struct map){.key_size = key_size, .value_size = value_size};
    if (payload.bytes == NULL)
        return true;
    if (payload.size < 8 || memcmp(payload.bytes, key_size ? MAP_TAG_KEYED : MAP_TAG_DENSE, 4) != 0)
        return false;
    uint32_t count = load_u32(payload.bytes + 4);
    if (payload.size < MAP_HEADER_SIZE)
        return count == 0 && payload.size == 8;
    uint32_t pool_size = load_u32(payload.bytes + 8);
    if (MAP_HEADER_SIZE + (uint64_t)count * (key_size + value_size) + pool_size != payload.size)
        return false;
    map->count = count;
    map->pool_size = pool_size;
    map->keys = payload.bytes + MAP_HEADER_SIZE;
    map->values = map->keys + (size_t)count * key_size;
    map->pool = map->values + (size_t)count * value_size;
    return true;
}

const void *map_find(const struct map *map, const void *key)
{
    uint32_t low = 0;
    uint32_t high = map->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        int order = map_compare_keys(map_key(map, middle), key, map->key_size);
        if (order == 0)
            return map_value(map, middle);
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

struct span map_blob(const struct map *map, uint32_t offset)
{
    if (offset < sizeof(uint32_t) || offset > map->pool_size)
        return (struct span){0};
    uint32_t size = load_u32(map->pool + offset - sizeof(uint32_t));
    if (size > map->pool_size - offset)
        return (struct span){0};
    return (struct span){map->pool + offset, size};
}

const char *map_string(const struct map *map, uint32_t offset)
{
    struct span blob = map_blob(map, offset);
    return blob.size > 0 && blob.bytes[blob.size - 1] == '\0' ? (const char *)blob.bytes : NULL;
}

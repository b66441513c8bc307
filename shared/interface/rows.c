#include "shared/interface/rows.h"

struct packet packet_numbered(const struct interface_layout *layout, const struct context *context, unsigned id)
{
    struct packet packet = {.layout = &layout->packets[id]};
    if (!layout_open_map(layout, context, id, &packet.map))
        packet.map = (struct map){0};
    if (!layout_open_map(layout, context, packet.layout->pool, &packet.pool))
        packet.pool = (struct map){0};
    return packet;
}

// Most differ at once, and are not worth a call.
static bool names_equal(const char *left, const char *right)
{
    return left[0] == right[0] && strcmp(left, right) == 0;
}

struct packet packet_named(const struct interface_layout *layout, const struct context *context, const char *name)
{
    for (unsigned id = 0; id < MAP_ID_COUNT; id++)
        if (layout->packets[id].name != NULL && names_equal(layout->packets[id].name, name))
            return packet_numbered(layout, context, id);
    return (struct packet){0};
}

struct row packet_key(const struct packet *packet, uint32_t index)
{
    if (index >= packet->map.count)
        return (struct row){0};
    return (struct row){&packet->layout->key, map_key(&packet->map, index), packet->pool};
}

struct row packet_value(const struct packet *packet, uint32_t index)
{
    if (index >= packet->map.count)
        return (struct row){0};
    return (struct row){&packet->layout->value, map_value(&packet->map, index), packet->pool};
}

struct row packet_find(const struct packet *packet, uint64_t handle)
{
    if (packet->map.key_size != sizeof handle)
        return (struct row){0};
    return (struct row){&packet->layout->value, map_find(&packet->map, &handle), packet->pool};
}

static const struct field *find_field(const struct row *row, const char *name)
{
    for (uint32_t i = 0; row->bytes != NULL && i < row->layout->field_count; i++)
        if (names_equal(row->layout->fields[i].name, name))
            return &row->layout->fields[i];
    return NULL;
}

static uint64_t read_field(const struct row *row, const struct field *field, uint64_t absent)
{
    uint64_t number = 0;
    if (field == NULL)
        return absent;
    memcpy(&number, row->bytes + field->offset, field->size);
    return number;
}

uint64_t row_number(const struct row *row, const char *field)
{
    return read_field(row, find_field(row, field), 0);
}

struct span row_blob(const struct row *row, const char *field)
{
    return map_blob(&row->pool, (uint32_t)read_field(row, find_field(row, field), BLOB_NONE));
}

const char *row_string(const struct row *row, const char *field)
{
    return map_string(&row->pool, (uint32_t)read_field(row, find_field(row, field), BLOB_NONE));
}

struct row row_element(const struct row *row, const char *field, size_t index)
{
    const struct field *array = find_field(row, field);
    struct span blob = row_blob(row, field);
    if (array == NULL || array->element == NULL || index >= blob.size / array->element->size)
        return (struct row){0};
    return (struct row){array->element, blob.bytes + index * array->element->size, row->pool};
}

bool row_is(const struct row *row, const char *field, const char *meaning)
{
    const struct field *found = find_field(row, field);
    const struct meanings *meanings = found != NULL ? found->meanings : NULL;
    uint64_t number = read_field(row, found, 0);
    for (uint32_t i = 0; meanings != NULL && i < meanings->count; i++)
        if (names_equal(meanings->items[i].name, meaning))
            return meanings->are_flags ? (number & meanings->items[i].value) != 0 : number == meanings->items[i].value;
    return false;
}

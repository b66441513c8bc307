// Reads the compile results that a context stores. Only --verify comes here, after its compile.
#include "replay/port/port.h"

struct stored {
    const struct context *context;
    struct compilation *compilation;
    struct code_extents extents;
    unsigned malformed_packet;
};

static struct map open_map(struct stored *stored, unsigned id)
{
    struct map map;
    if (!layout_open_map(&port_layout, stored->context, id, &map))
        stored->malformed_packet = id;
    return map;
}

// The value in a map that has one, or NULL.
static const void *only_value(struct stored *stored, unsigned id, struct map *map)
{
    *map = open_map(stored, id);
    return map->count > 0 ? map->values : NULL;
}

static void add_blob(struct stored *stored, enum section section, const struct map *map, uint32_t offset)
{
    struct span blob = map_blob(map, offset);
    buffer_append(&stored->compilation->sections[section], blob.bytes, blob.size);
}

static void load_blocks(struct stored *stored)
{
    struct map map;
    const struct alloc_mem_value *blocks = only_value(stored, PACKET_ALLOC_MEM, &map);
    if (blocks == NULL)
        return;
    stored->extents = (struct code_extents){{blocks->hot_address, blocks->cold_address, blocks->data_address},
                                            {blocks->hot_size, blocks->cold_size, blocks->data_size}};
    add_blob(stored, SECTION_CODE, &map, blocks->hot);
    add_blob(stored, SECTION_CODE, &map, blocks->cold);
    add_blob(stored, SECTION_DATA, &map, blocks->data);
}

// Upstream's collector stores code after the runtime has patched it. The JIT leaves a relative field zero.
static void unpatch(const struct stored *stored, const struct record_relocation_value *relocation)
{
    struct buffer *code = &stored->compilation->sections[SECTION_CODE];
    uint64_t offset = relocation->location - stored->extents.addresses[BLOCK_HOT];
    if (relocation->type == RELOCATION_RELATIVE_32 && offset < code->size && code->size - offset >= sizeof(uint32_t))
        store_u32(code->bytes + offset, 0);
}

static void load_tables(struct stored *stored)
{
    struct map map = open_map(stored, PACKET_RECORD_RELOCATION);
    for (uint32_t i = 0; i < map.count; i++) {
        const struct record_relocation_value *at = map_value(&map, i);
        sections_add_relocation(stored->compilation, &stored->extents,
                                (struct relocation){at->location, at->target, at->type, at->delta});
        if (!stored->context->has_notes)
            unpatch(stored, at);
    }
    map = open_map(stored, PACKET_ALLOC_UNWIND_INFO);
    for (uint32_t i = 0; i < map.count; i++) {
        const struct alloc_unwind_info_value *info = map_value(&map, i);
        struct span block = map_blob(&map, info->block);
        add_unwind_info(stored->compilation, info, block.size >= info->size ? block.bytes : NULL);
    }
    const struct set_ehcount_value *count = only_value(stored, PACKET_SET_EHCOUNT, &map);
    if (count != NULL)
        sections_set_eh_count(stored->compilation, count->count, sizeof(struct eh_clause));
    map = open_map(stored, PACKET_SET_EHINFO);
    for (uint32_t i = 0; i < map.count; i++)
        sections_set_eh_clause(stored->compilation, load_u32(map_key(&map, i)), map_value(&map, i), map.value_size);
}

static void load_blobs(struct stored *stored)
{
    struct map map;
    const struct alloc_gc_info_value *gc_info = only_value(stored, PACKET_ALLOC_GC_INFO, &map);
    if (gc_info != NULL)
        add_blob(stored, SECTION_GC_INFO, &map, gc_info->info);
    const struct set_patchpoint_info_value *patchpoints = only_value(stored, PACKET_SET_PATCHPOINT_INFO, &map);
    if (patchpoints != NULL)
        add_blob(stored, SECTION_PATCHPOINTS, &map, patchpoints->info);

    struct map variables_map;
    const struct set_boundaries_value *boundaries = only_value(stored, PACKET_SET_BOUNDARIES, &map);
    const struct set_vars_value *variables = only_value(stored, PACKET_SET_VARS, &variables_map);
    add_debug_info(stored->compilation, map_blob(&map, boundaries != NULL ? boundaries->mappings : BLOB_NONE),
                   map_blob(&variables_map, variables != NULL ? variables->variables : BLOB_NONE));
}

static enum recorded_ending stored_ending(const struct context *context, uint32_t result_code)
{
    if (context->has_notes)
        return context->notes.header.ending;
    // Upstream writes a compile that threw as an internal error.
    return result_code == RESULT_CODE_INTERNAL_ERROR ? ENDING_THREW : ENDING_RETURNED;
}

bool load_stored(struct compilation *compilation, const struct context *context, struct error *error)
{
    struct stored stored = {.context = context, .compilation = compilation};
    struct map map;
    const struct compile_result_value *result = only_value(&stored, PACKET_COMPILE_RESULT, &map);
    if (result != NULL) {
        load_blocks(&stored);
        load_tables(&stored);
        load_blobs(&stored);
        sections_set_result(compilation, stored_ending(context, result->result), result->result, result->code_size);
    }
    compilation->tier = context->notes.header.tier;
    if (stored.malformed_packet != 0)
        return error_set(error, "its stored results of %s are malformed",
                         port_layout.packets[stored.malformed_packet].name);
    return result != NULL || error_set(error, "it has no stored compile results");
}

#include "shared/collection/old_identity.h"

#include "shared/format/method_name.h"
#include "shared/interface/rows.h"

// Where the kernel puts a program's heaps. Format 1 took any such word of a static for a handle.
static bool looks_like_address(uint64_t word)
{
    return word >> 46 == 1;
}

// The JIT asks about a handle, so one shows up among the keys. Anything else is a number, on whose bits it may fold.
static bool is_handle(const struct interface_layout *layout, const struct context *context, uint64_t word)
{
    struct map map;
    for (unsigned id = 0; id < PACKET_ID_COUNT; id++)
        if (context->packet_offsets[id] != 0 && !packet_is_result(id) && layout_open_map(layout, context, id, &map) &&
            map.keys != NULL && memmem(map.keys, (size_t)map.count * map.key_size, &word, sizeof word) != NULL)
            return true;
    return false;
}

static uint64_t hash_numbers(const struct interface_layout *layout, const struct context *context, unsigned id,
                             const struct field *field)
{
    uint64_t sum = 0;
    struct map map;
    uint32_t count = layout_open_map(layout, context, id, &map) ? map.count : 0;
    for (uint32_t i = 0; i < count; i++) {
        struct span blob = map_blob(&map, load_u32((const uint8_t *)map_value(&map, i) + field->offset));
        for (size_t at = 0; at + sizeof(uint64_t) <= blob.size; at += sizeof(uint64_t))
            if (looks_like_address(load_u64(blob.bytes + at)) && !is_handle(layout, context, load_u64(blob.bytes + at)))
                sum += hash_64(blob.bytes + at, sizeof(uint64_t));
    }
    return sum;
}

// The code and its data, without addresses. Format 1 is always x64.
static uint64_t hash_code(const struct interface_layout *layout, const struct context *context)
{
    static const char *const blocks[] = {"hot", "cold", "data"};
    struct packet packet = packet_named(layout, context, "allocMem");
    struct row code = packet_value(&packet, 0);
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        struct span block = row_blob(&code, blocks[i]);
        for (size_t at = 0; at < block.size;) {
            // An address is loaded by "mov r64, imm64".
            bool is_address = at >= 2 && (block.bytes[at - 2] & 0xfe) == 0x48 && (block.bytes[at - 1] & 0xf8) == 0xb8 &&
                              block.size - at >= sizeof(uint64_t) && looks_like_address(load_u64(block.bytes + at));
            hash = (hash + 1 + (is_address ? 256 : block.bytes[at])) * UINT64_C(0x100000001b3);
            at += is_address ? sizeof(uint64_t) : 1;
        }
    }
    return hash;
}

uint64_t identity_omissions(const struct context *context)
{
    if (!notes_predate(&context->notes, FEATURE_WHOLE_IDENTITY))
        return 0;
    uint64_t hash = 0;
    struct span names = context->notes.sections[NOTE_METHOD_NAMES];
    struct method_name name;
    for (uint64_t method; method_names_next(&names, &method, &name);)
        hash = hash * 31 + hash_64(name.text, name.parts.length);
    uint64_t numbers = 0;
    const struct interface_layout *layout = layout_for_guid(&context->notes.header.interface_guid);
    for (unsigned id = 0; layout != NULL && id < PACKET_ID_COUNT; id++) {
        const struct record_layout *value = &layout->packets[id].value;
        for (uint32_t i = 0; context->packet_offsets[id] != 0 && !packet_is_result(id) && i < value->field_count; i++)
            if (value->fields[i].kind == FIELD_MEMORY)
                numbers += hash_numbers(layout, context, id, &value->fields[i]);
    }
    // Only the code tells whether the JIT made anything of their bits.
    return hash + (numbers != 0 && context->has_results ? hash_code(layout, context) : numbers);
}

#include "replay/explain/code/moving_numbers.h"

#include "shared/interface/rows.h"

// Where Linux maps programs, libraries and heaps on x64.
#define LOWEST_ADDRESS UINT64_C(0x500000000000)
#define HIGHEST_ADDRESS UINT64_C(0x7FFFFFFFF000)

enum {
    LEAST_DRAW = 1 << 20
};

// The code has a half as a signed or an unsigned number.
static void add_draw(struct draws *draws, uint64_t number)
{
    const uint64_t parts[] = {number, (uint32_t)number, (uint64_t)(int32_t)number, number >> 32,
                              (uint64_t)(int32_t)(number >> 32)};
    for (size_t i = 0; i < COUNT_OF(parts) && draws->count < DRAW_LIMIT; i++) {
        if (parts[i] > LEAST_DRAW && -parts[i] > LEAST_DRAW)
            draws->numbers[draws->count++] = parts[i];
    }
}

void find_draws(struct draws *draws, const struct context *context)
{
    const struct interface_layout *layout = layout_for_guid(&context->notes.header.interface_guid);
    struct packet packet = packet_named(layout, context, "getGSCookie");
    struct row value = packet_value(&packet, 0);
    draws->numbers[0] = steady_stack_guard(row_number(&value, "cookie"));
    draws->count = draws->numbers[0] != 0;
    packet = packet_named(layout, context, "getStaticFieldContent");
    for (uint32_t i = 0; i < packet.map.count; i++) {
        value = packet_value(&packet, i);
        struct span content = row_blob(&value, "content");
        if (content.size == sizeof(uint32_t) || content.size == sizeof(uint64_t))
            add_draw(draws, content.size == sizeof(uint32_t) ? load_u32(content.bytes) : load_u64(content.bytes));
    }
}

bool number_moves(const struct draws *draws, uint64_t number)
{
    for (size_t i = 0; i < draws->count; i++) {
        if (draws->numbers[i] == number)
            return true;
    }
    return number >= LOWEST_ADDRESS && number < HIGHEST_ADDRESS;
}

static bool has_size_of_address(uint64_t number)
{
    return number > UINT32_MAX && number >> 48 == 0;
}

bool is_answered_address(const struct context *context, uint64_t number)
{
    const struct interface_layout *layout = layout_for_guid(&context->notes.header.interface_guid);
    for (unsigned id = 0; has_size_of_address(number) && id < MAP_ID_COUNT; id++) {
        struct packet packet = packet_numbered(layout, context, id);
        for (uint32_t i = 0; i < packet.map.count; i++) {
            struct row value = packet_value(&packet, i);
            for (uint32_t k = 0; value.bytes != NULL && k < value.layout->varying_count; k++) {
                struct varying_field field = value.layout->varying[k];
                if (field.kind <= FIELD_CLASS && load_u64(value.bytes + field.offset) == number)
                    return true;
            }
        }
    }
    return false;
}

// Kernels give an arm64 process 39 to 48 bits, and map the runtime and its heaps near the top of them.
bool could_be_arm64_address(uint64_t number, uint64_t method)
{
    return has_size_of_address(number) && number > method / 4 && number / 4 < method;
}

// Shared generic code looks up the cell of an interface call, so the call has no name. But the slow way of that lookup
// says which cell it wants.
#include "replay/explain/analysis.h"
#include "shared/interface/rows.h"

enum {
    REGISTER_SIZE = 8
};

static bool has_first_operand(const struct machine_instruction *it, const char *name)
{
    return starts_with(it->operands, name) && it->operands[strlen(name)] == ',';
}

// Goes back from `end` through one block, and keeps in `holder` the register that has the value. Returns the call whose
// result it is, `end` if it came into the block, and otherwise NONE.
static uint32_t trace_back(const struct listing *listing, uint32_t first, uint32_t end, char holder[REGISTER_SIZE])
{
    for (uint32_t at = end; at-- > first;) {
        const struct machine_instruction *it = &listing->instructions.items[at];
        if (instruction_calls(it) && strcmp(holder, listing->is_arm ? "x0" : "rax") == 0)
            return at;
        if (!has_first_operand(it, holder))
            continue;
        const char *source = second_operand(it);
        size_t length = strcspn(source, " \n");
        if (!instruction_is(it, "mov") || length >= REGISTER_SIZE || !strchr("rx", source[0]))
            return NONE;
        *(char *)mempcpy(holder, source, length) = '\0';
    }
    return end;
}

static uint64_t method_with_signature(const struct handles *handles, uint64_t signature)
{
    struct packet packet = packet_named(handles->layout, handles->context, "getCallInfo");
    for (uint32_t i = 0; signature != 0 && i < packet.map.count; i++) {
        struct row value = packet_value(&packet, i);
        if (row_is(&value, "info.kind", "STUB") &&
            row_number(&value, "info.stub_lookup.runtime.signature") == signature)
            return row_number(&value, "info.method");
    }
    return 0;
}

uint64_t analysis_looked_up_callee(const struct analysis *analysis, uint32_t call)
{
    const struct listing *listing = &analysis->listing;
    uint32_t block = listing->instructions.items[call].block;
    char cell[REGISTER_SIZE];
    memcpy(cell, listing->is_arm ? "x11" : "r11", sizeof "r11");
    if (trace_back(listing, listing->blocks.items[block].first, call, cell) != call)
        return 0;
    for (uint32_t i = 0; i < listing->blocks.items[block].edge_count[BACKWARD]; i++) {
        const struct flow_block *before = &listing->blocks.items[listing_edge(listing, block, BACKWARD, i)];
        char holder[REGISTER_SIZE];
        uint32_t lookup = trace_back(listing, before->first, before->end, memcpy(holder, cell, sizeof holder));
        if (lookup < before->end && starts_with(analysis->helpers.items[lookup], "RUNTIMEHANDLE_"))
            return method_with_signature(&analysis->handles, listing_second_argument(listing, lookup));
    }
    return 0;
}

#include "replay/compare/changes/osr.h"

#include "shared/interface/rows.h"
#include "shared/metadata/opcodes.h"

// A `leave` counts as going on too, since the handler comes after it.
static bool goes_on(const struct instruction *it)
{
    static const char *const ends[] = {"br", "br.s", "ret", "jmp", "throw", "rethrow", "endfinally"};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (strcmp(it->name, ends[i]) == 0)
            return false;
    return true;
}

void osr_find_reach(struct buffer *reach, const struct interface_layout *layout, const struct context *context)
{
    struct packet requests = packet_named(layout, context, "compileMethod");
    struct packet entries = packet_named(layout, context, "getOSRInfo");
    struct row request = packet_value(&requests, 0), entry = packet_value(&entries, 0);
    struct span il = row_blob(&request, "info.il");
    reach->size = 0;
    memset(buffer_extend(reach, il.size), 0, il.size);
    LIST(uint32_t) starts = {0};
    LIST_ADD(starts) = (uint32_t)row_number(&entry, "il_offset");
    while (starts.count > 0) {
        uint32_t at = starts.items[--starts.count];
        struct instruction it;
        if (!il_decode(il, at, &it) || reach->bytes[at])
            continue;
        reach->bytes[at] = true;
        for (uint32_t i = 0, target; il_branch_target(il, &it, i, &target); i++)
            LIST_ADD(starts) = target;
        if (goes_on(&it))
            LIST_ADD(starts) = (uint32_t)it.end;
    }
    LIST_FREE(starts);
}

struct osr_entry osr_find_entry(const struct interface_layout *layout, const struct context *context)
{
    struct packet requests = packet_named(layout, context, "compileMethod");
    struct row request = packet_value(&requests, 0);
    struct span il = row_blob(&request, "info.il");
    struct buffer reach = {0};
    osr_find_reach(&reach, layout, context);
    struct osr_entry entry = {0};
    struct instruction it;
    for (size_t at = 0; at < il.size && il_decode(il, at, &it); at = it.end)
        for (uint32_t i = 0, target; il_branch_target(il, &it, i, &target); i++)
            entry.loops[reach.bytes[at]] += target <= at;
    buffer_free(&reach);
    return entry;
}

// Nothing is inlined there, so every offset is the method's own.
static bool is_left_out(const struct change *change, const struct explanation *unoptimized, struct span reach)
{
    for (const struct site *site = unoptimized->sites; site < unoptimized->sites + unoptimized->site_count; site++) {
        uint32_t offset = site->place.within.first;
        if (site->instruction == change->instruction)
            return site->in_prolog || (offset < reach.size && reach.bytes[offset]);
    }
    return false;
}

void osr_leave_out(struct change_list *changes, const struct explanation *unoptimized, struct span reach)
{
    uint32_t kept = 0;
    LIST_EACH (change, *changes) {
        if (reach.size > 0 && is_left_out(change, unoptimized, reach))
            LIST_FREE(change->through);
        else
            changes->items[kept++] = *change;
    }
    changes->count = kept;
}

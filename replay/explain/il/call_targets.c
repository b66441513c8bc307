// Gives each virtual call the methods that the recorder found it may lead to.
#include "replay/explain/analysis.h"
#include "shared/interface/rows.h"

// The one field that the receiver is read from, or 0.
static uint64_t receiver_field(const struct values *values, uint32_t step)
{
    uint64_t field = 0;
    struct origins origins = value_own_origins(values, value_operand(values, &values->all.items[step], 0));
    LIST_EACH (origin, origins) {
        if ((*origin)->action == DOES_JOIN || (*origin)->is_inlined)
            continue;
        if ((*origin)->action != DOES_LOAD_FIELD || field != 0)
            return 0;
        field = step_op(values->statements, value_number(values, *origin))->field;
    }
    return origins.count < ORIGIN_LIMIT ? field : 0;
}

// The method that the receiver's declared class has for the call, or 0. The JIT asks for it before any guess.
static uint64_t inherited_method(const struct trace *trace, const struct il_site *call)
{
    uint64_t earliest = 0;
    for (uint32_t at = call->first_callee; at != NONE; at = trace->callees.items[at].next)
        earliest = trace->callees.items[at].was_found ? trace->callees.items[at].method : earliest;
    return earliest;
}

static int by_key(const void *left, const void *right)
{
    return ORDER(((const struct seen_target *)left)->key, ((const struct seen_target *)right)->key);
}

// None unless all are known. Their order does not depend on their handles.
static struct profile gather(struct analysis *analysis, const struct packet *packet, uint64_t method, uint64_t field)
{
    struct profile found = {analysis->targets.count, 0};
    for (uint32_t i = 0; i < packet->map.count; i++) {
        struct row key = packet_key(packet, i), value = packet_value(packet, i);
        if (row_number(&key, "method") != method || row_number(&key, "receiver") != field)
            continue;
        uint64_t target = row_number(&value, "target");
        LIST_ADD(analysis->targets) =
            (struct seen_target){handles_name(&analysis->handles, target), .key = analysis_key_of(analysis, target)};
        found.count++;
        if (analysis->targets.items[analysis->targets.count - 1].key == 0) {
            analysis->targets.count = found.first;
            return (struct profile){0};
        }
    }
    if (found.count > 0)
        qsort(analysis->targets.items + found.first, found.count, sizeof *analysis->targets.items, by_key);
    return found;
}

void analysis_find_targets(struct analysis *analysis)
{
    struct packet packet = packet_named(analysis->handles.layout, analysis->handles.context, "callTargets");
    const struct values *values = &analysis->paths.values;
    for (uint32_t i = 0, end; packet.map.count > 0 && i < analysis->origins.count; i = end) {
        const struct site_origin *origins = analysis->origins.items;
        struct site *site = &analysis->sites.items[origins[i].site];
        for (end = i + 1; end < analysis->origins.count && origins[end].site == origins[i].site;)
            end++;
        if (site->kind != SITE_CALL || site->dispatch == DISPATCH_DIRECT || site->handle == 0)
            continue;
        // The operations that the site may be must agree.
        uint64_t field = receiver_field(values, origins[i].step);
        uint64_t inherited = inherited_method(&analysis->trace, values->all.items[origins[i].step].site);
        for (uint32_t k = i + 1; k < end; k++) {
            field = receiver_field(values, origins[k].step) == field ? field : 0;
            inherited = inherited_method(&analysis->trace, values->all.items[origins[k].step].site) == inherited
                            ? inherited
                            : 0;
        }
        if (field != 0)
            site->targets = gather(analysis, &packet, site->handle, field);
        site->has_sure_target = site->targets.count > 0;
        if (!site->has_sure_target)
            site->targets = gather(analysis, &packet, inherited, 0);
    }
}

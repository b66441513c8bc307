#include "mcs/packets.h"
#include "mcs/verb.h"

// Upstream's oldest rule: equal IL, an equal shape of signature and locals, and as many entries in every map.
static bool legacy_key(const struct context *context, struct identity *key)
{
    struct packets packets;
    struct compiled_method method;
    struct error ignored;
    if (!packets_open(&packets, context, &ignored) || !packets_compiled_method(&packets, &method, &ignored))
        return false;
    static const char *const fields[] = {
        "info.max_stack",
        "info.eh_count",
        "info.options",
        "info.region_kind",
        "os",
        "info.arguments.call_conv",
        "info.arguments.flags",
        "info.arguments.result_type",
        "info.arguments.argument_count",
        "info.arguments.signature_size",
        "info.locals.argument_count",
        "info.locals.signature_size",
    };
    uint64_t shape[COUNT_OF(fields)];
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        shape[i] = row_number(&method.request, fields[i]);
    uint32_t counts[PACKET_ID_COUNT];
    for (unsigned id = 0; id < PACKET_ID_COUNT; id++)
        counts[id] = packets_map(&packets, id).count;
    const struct identity parts[] = {hash_128(method.il.bytes, method.il.size), hash_128(shape, sizeof shape),
                                     hash_128(counts, sizeof counts)};
    *key = hash_128(parts, sizeof parts);
    return true;
}

static bool run(struct request *request, struct error *error)
{
    if ((request->options & OPTION_LOOSE) && (request->options & OPTION_LEGACY))
        return error_set(error, "-loose and -legacy are two rules; choose one");
    request->options |= OPTION_DEDUP;
    return rewrite_inputs(request, request->operands.items[1],
                          (struct merge_options){.key = request->options & OPTION_LEGACY ? legacy_key : NULL}, error);
}

const struct verb remove_dup_verb = {
    .name = "removeDup",
    .usage = "INPUT OUTPUT [-loose | -legacy] [-thin]",
    .summary = "Keep one context of each identity",
    .details = "Contexts of one identity compile to the same code, apart from addresses.\n"
               "-loose and -legacy also drop contexts whose code differs.",
    .example = "all.mch unique.mch",
    .options = OPTION_LOOSE | OPTION_LEGACY | OPTION_THIN,
    .operands = OPERANDS_INPUT_OUTPUT,
    .run = run,
};

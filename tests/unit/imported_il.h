// Plays the JIT's part for any bytes as IL, and works out the path to each newarr.
#pragma once

#include "replay/explain/analysis.h"

// A token's low byte is its handle. A call's next byte is its number of arguments and these bits.
enum {
    IMPORTED_INLINEE = 2,
    IMPORTED_ROOT = 0x100,
    IMPORTED_ARGUMENTS = 7,
    IMPORTED_HAS_THIS = 0x10,
    IMPORTED_RETURNS_VOID = 0x20,
    IMPORTED_INLINE_LIMIT = 8,
};

// Returns how many calls of the inlinee it met.
static inline uint32_t import_il(struct trace *trace, uint64_t method, struct span il)
{
    struct observer *observer = &trace->observer;
    const uint8_t *copy = observer->il(observer, method, il.bytes, (uint32_t)il.size);
    const struct il_body *body = &trace->il.bodies.items[trace_method(trace, method)->body];
    uint32_t candidates = 0;
    for (uint32_t i = 0; i < body->op_count; i++) {
        const struct op *op = &trace->il.ops.items[body->first_op + i];
        if ((op->kind < OP_CALL && !op->names_field) || op->kind == OP_CONSTRAINED)
            continue;
        uint32_t token = observer->token(observer, load_u32(copy + op->offset + 1));
        uint8_t handle = (uint8_t)token, signature = (uint8_t)(token >> 8);
        observer->resolved(observer, 0, op->names_field ? handle : 0);
        if (op->kind != OP_CALL && op->kind != OP_NEW_OBJECT)
            continue;
        observer->call(observer, &(struct observed_call){handle, .returns_void = signature & IMPORTED_RETURNS_VOID,
                                                         .has_this = signature & IMPORTED_HAS_THIS,
                                                         .argument_count = signature & IMPORTED_ARGUMENTS});
        if (handle == IMPORTED_INLINEE && method == IMPORTED_ROOT && candidates < IMPORTED_INLINE_LIMIT) {
            observer->inline_decision(observer, handle, VERDICT_CANDIDATE, "");
            candidates++;
        }
    }
    return candidates;
}

// The inlinee is of another assembly.
static inline void find_paths_in_il(struct analysis *it, const char *name, struct span il, struct span inlinee)
{
    static const struct context context;
    struct observer *observer = &it->trace.observer;
    trace_begin(&it->trace, false);
    it->frames.count = it->sites.count = it->origins.count = 0;
    LIST_ADD(it->frames) = (struct frame){.name = name, .assembly = "Own"};
    for (uint32_t left = import_il(&it->trace, IMPORTED_ROOT, il); left > 0; left--) {
        observer->begin_inline(observer, IMPORTED_INLINEE);
        import_il(&it->trace, IMPORTED_INLINEE, inlinee);
        observer->inline_decision(observer, IMPORTED_INLINEE, VERDICT_INLINED, "");
        LIST_ADD(it->frames) = (struct frame){.name = "B:Inlinee()", .assembly = "Other"};
    }
    statements_build(&it->statements, &it->trace, &it->listing);
    handles_open(&it->handles, layout_default(), &context);
    for (uint32_t site = 0; site < it->trace.sites.count; site++) {
        if (trace_op(&it->trace, site)->kind != OP_NEW_ARRAY)
            continue;
        LIST_ADD(it->origins) = (struct site_origin){it->sites.count, statements_step_of_site(&it->statements, site)};
        LIST_ADD(it->sites) = (struct site){SITE_ALLOCATION, .how_often = RUNS_EVERY_CALL};
    }
    paths_find(&it->paths, &it->statements, &it->handles, it->origins, it->frames.items, it->sites.items,
               it->sites.count);
}

// The JIT first imports a method, and checks each call as it meets it. Then it tries the calls that passed, depth first
// and in the order of the IL, and imports each in the same way.
#include "replay/explain/il/trace.h"

static struct trace *trace_of(struct observer *observer)
{
    return (struct trace *)observer;
}

const struct method_body *trace_method(const struct trace *trace, uint64_t method)
{
    LIST_EACH (entry, trace->methods)
        if (entry->method == method)
            return entry;
    return NULL;
}

struct target *trace_target(const struct trace *trace, uint32_t site, uint64_t method)
{
    for (uint32_t at = trace->sites.items[site].first_target; at != NONE; at = trace->targets.items[at].next)
        if (trace->targets.items[at].method == method)
            return &trace->targets.items[at];
    return NULL;
}

static struct target *add_target(struct trace *trace, uint32_t site, uint64_t method)
{
    if (trace_target(trace, site, method) == NULL) {
        uint32_t *first = &trace->sites.items[site].first_target;
        LIST_ADD(trace->targets) = (struct target){site, *first, method, TARGET_FOUND, false, ""};
        *first = trace->targets.count - 1;
    }
    return trace_target(trace, site, method);
}

static const uint8_t *on_il(struct observer *observer, uint64_t method, const uint8_t *il, uint32_t size)
{
    struct trace *trace = trace_of(observer);
    uint32_t body = il_bodies_add(&trace->il, il, size);
    if (trace->nodes.count == 0)
        LIST_ADD(trace->nodes) = (struct node){method, body, NONE, NONE, ""};
    if (trace_method(trace, method) == NULL)
        LIST_ADD(trace->methods) = (struct method_body){method, body};
    return il != NULL ? trace->il.bodies.items[body].copy : NULL;
}

static uint32_t on_token(struct observer *observer, uint32_t token)
{
    struct trace *trace = trace_of(observer);
    trace->current_op = il_bodies_op_of_token(&trace->il, token);
    return trace->current_op != NONE ? trace->il.ops.items[trace->current_op].token : token;
}

// A block may be imported twice.
static struct il_site *open_site(struct trace *trace)
{
    bool in_inlinee = trace->open_decisions.count > 0;
    uint32_t site = in_inlinee ? trace->open_decisions.items[0].first_site : 0;
    while (site < trace->sites.count && trace->sites.items[site].op != trace->current_op)
        site++;
    if (site == trace->sites.count)
        LIST_ADD(trace->sites) =
            (struct il_site){trace->current_op, in_inlinee ? NONE : 0, trace->current_class, .first_target = NONE};
    trace->current_site = site;
    trace->current_op = NONE;
    return &trace->sites.items[site];
}

// A call's token is also resolved when the JIT only sizes a method up, so a call counts from its next question.
static void on_resolved(struct observer *observer, uint64_t cls)
{
    struct trace *trace = trace_of(observer);
    trace->current_class = cls;
    if (trace->current_op != NONE && trace->il.ops.items[trace->current_op].kind > OP_NEW_OBJECT) {
        open_site(trace);
        trace->current_site = NONE;
    }
}

static void on_call(struct observer *observer, const struct observed_call *call)
{
    struct trace *trace = trace_of(observer);
    if (trace->current_op != NONE)
        open_site(trace)->call = *call;
}

// After the import, nothing says which call is meant, unless only one can be.
static void on_devirtualized(struct observer *observer, uint64_t virtual_method, uint64_t method)
{
    struct trace *trace = trace_of(observer);
    if (trace->current_site != NONE && trace->sites.items[trace->current_site].call.method == virtual_method) {
        add_target(trace, trace->current_site, method)->was_found = true;
        return;
    }
    uint32_t found = 0;
    for (uint32_t site = 0; site < trace->sites.count; site++) {
        if (trace->sites.items[site].node != NONE && trace->sites.items[site].call.method == virtual_method) {
            add_target(trace, site, method);
            trace->current_site = found++ == 0 ? site : NONE;
        }
    }
    if (found == 0)
        trace->current_site = NONE;
}

static void on_begin_inline(struct observer *observer, uint64_t inlinee)
{
    struct trace *trace = trace_of(observer);
    LIST_ADD(trace->open_decisions) = (struct open_decision){inlinee, trace->sites.count};
}

static bool is_indirect(const struct il_site *site)
{
    return site->call.route != ROUTE_DIRECT || site->call.is_delegate_invoke;
}

// A guess may be inlined under another handle than it was checked under, such as a struct's unboxed entry.
static struct target *next_candidate(const struct trace *trace, uint64_t method, bool takes_any_guess)
{
    const struct il_site *sites = trace->sites.items;
    for (uint32_t node = trace->nodes.count - 1; node != NONE; node = trace->nodes.items[node].parent) {
        struct target *first = NULL;
        LIST_EACH (target, trace->targets)
            if (target->state == TARGET_CANDIDATE && sites[target->site].node == node &&
                (takes_any_guess ? is_indirect(&sites[target->site]) : target->method == method) &&
                (first == NULL || sites[target->site].op < sites[first->site].op))
                first = target;
        if (first != NULL)
            return first;
    }
    return takes_any_guess ? NULL : next_candidate(trace, method, true);
}

// The checks of a guarded call name the virtual method, and come in the order of the guesses.
static struct target *unchecked_guess(const struct trace *trace, uint64_t method)
{
    const struct il_site *site = &trace->sites.items[trace->current_site];
    struct target *oldest = NULL;
    for (uint32_t at = site->first_target; at != NONE; at = trace->targets.items[at].next)
        if (trace->targets.items[at].state == TARGET_FOUND &&
            (method == site->call.method || method == trace->targets.items[at].method))
            oldest = &trace->targets.items[at];
    return oldest;
}

static bool awaits_check(const struct trace *trace, uint64_t method)
{
    if (trace->current_site == NONE)
        return false;
    const struct il_site *site = &trace->sites.items[trace->current_site];
    bool is_its_own =
        method == 0 || method == site->call.method || trace_op(trace, trace->current_site)->kind == OP_NEW_OBJECT;
    return unchecked_guess(trace, method) != NULL || (site->first_target == NONE && is_its_own);
}

static void end_attempt(struct trace *trace, struct open_decision attempt, bool inlined, const char *reason)
{
    struct target *target = next_candidate(trace, attempt.method, false);
    if (target != NULL) {
        target->method = attempt.method;
        target->state = inlined ? TARGET_INLINED : TARGET_REFUSED;
        target->reason = reason;
    }
    trace->current_op = trace->current_site = NONE;
    trace->open_decisions.count = 0;
    const struct method_body *method = trace_method(trace, attempt.method);
    if (!inlined || method == NULL)
        return;
    for (uint32_t site = attempt.first_site; site < trace->sites.count; site++)
        trace->sites.items[site].node = trace->nodes.count;
    uint32_t site = target != NULL ? target->site : NONE;
    LIST_ADD(trace->nodes) =
        (struct node){attempt.method, method->body, site != NONE ? trace->sites.items[site].node : 0, site, reason};
}

static void on_decision(struct observer *observer, uint64_t inlinee, enum inline_verdict verdict, const char *reason)
{
    struct trace *trace = trace_of(observer);
    struct open_decision opened = {inlinee, trace->sites.count};
    for (uint32_t i = trace->open_decisions.count; i-- > 0;) {
        if (trace->open_decisions.items[i].method == inlinee) {
            opened = trace->open_decisions.items[i];
            trace->open_decisions.count = i;
            break;
        }
    }
    bool may_be_attempt = verdict == VERDICT_REFUSED && trace->open_decisions.count == 0;
    if (verdict == VERDICT_INLINED || (may_be_attempt && opened.first_site < trace->sites.count) ||
        (may_be_attempt && !awaits_check(trace, inlinee) && next_candidate(trace, inlinee, false) != NULL)) {
        end_attempt(trace, opened, verdict == VERDICT_INLINED, reason);
    } else if (trace->current_site != NONE) {
        uint64_t method = inlinee != 0 ? inlinee : trace->sites.items[trace->current_site].call.method;
        struct target *target = unchecked_guess(trace, method);
        target = target != NULL ? target : add_target(trace, trace->current_site, method);
        target->state = verdict == VERDICT_CANDIDATE ? TARGET_CANDIDATE : TARGET_REFUSED;
        target->reason = verdict == VERDICT_CANDIDATE ? "" : reason;
    }
}

// Unless told otherwise, the JIT maps only the first piece of each statement.
static uint32_t on_boundaries(struct observer *observer, uint32_t **offsets)
{
    struct trace *trace = trace_of(observer);
    trace->boundaries.count = 0;
    for (uint32_t i = 0; trace->wants_boundaries && i < trace->il.bodies.items[0].op_count; i++)
        LIST_ADD(trace->boundaries) = trace->il.ops.items[i].offset;
    *offsets = trace->boundaries.items;
    return trace->boundaries.count;
}

// The JIT's own tree has the last word on parents. A tree of other methods is from a second try, without inlining.
static void on_rich_mappings(struct observer *observer, const struct inline_node *nodes, uint32_t node_count,
                             const struct rich_mapping *mappings, uint32_t mapping_count)
{
    struct trace *trace = trace_of(observer);
    bool is_same_tree = node_count == trace->nodes.count;
    for (uint32_t i = 1; is_same_tree && i < node_count; i++)
        is_same_tree = nodes[i].method == trace->nodes.items[i].method;
    if (node_count == 1 && !is_same_tree) {
        trace->nodes.count = 1;
        trace->targets.count = 0;
    }
    LIST_EACH (site, trace->sites) {
        site->node = site->node < trace->nodes.count ? site->node : NONE;
        site->first_target = site->first_target < trace->targets.count ? site->first_target : NONE;
    }
    for (uint32_t parent = 0; is_same_tree && parent < node_count; parent++) {
        uint32_t child = nodes[parent].first_child;
        for (uint32_t left = node_count; left-- > 0 && child > parent && child < node_count;) {
            struct node *node = &trace->nodes.items[child];
            node->site = node->parent == parent ? node->site : NONE;
            node->parent = parent;
            child = nodes[child].next_sibling;
        }
    }
    for (uint32_t i = 0; i < mapping_count; i++)
        if (mappings[i].node < (is_same_tree ? node_count : 1))
            LIST_ADD(trace->mappings) = mappings[i];
}

void trace_begin(struct trace *trace, bool wants_boundaries)
{
    trace->observer = (struct observer){
        .il = on_il,
        .token = on_token,
        .resolved = on_resolved,
        .call = on_call,
        .devirtualized = on_devirtualized,
        .begin_inline = on_begin_inline,
        .inline_decision = on_decision,
        .boundaries = on_boundaries,
        .rich_mappings = on_rich_mappings,
    };
    il_bodies_clear(&trace->il);
    trace->methods.count = trace->sites.count = trace->targets.count = trace->nodes.count = 0;
    trace->mappings.count = 0;
    trace->open_decisions.count = 0;
    trace->wants_boundaries = wants_boundaries;
    trace->current_op = trace->current_site = NONE;
}

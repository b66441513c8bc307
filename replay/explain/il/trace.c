// The JIT first imports a method, and checks each call as it meets it. Then it tries the calls that passed, depth first
// and in the order of the IL, and imports each in the same way.
#include "replay/explain/il/trace.h"

const struct method_body *trace_method(const struct trace *trace, uint64_t method)
{
    LIST_EACH (entry, trace->methods)
        if (entry->method == method)
            return entry;
    return NULL;
}

// Unless the site has it already.
static struct considered_callee *add_callee(struct trace *trace, uint32_t site, uint64_t method)
{
    uint32_t *first = &trace->sites.items[site].first_callee;
    for (uint32_t at = *first; at != NONE; at = trace->callees.items[at].next)
        if (trace->callees.items[at].method == method)
            return &trace->callees.items[at];
    LIST_ADD(trace->callees) = (struct considered_callee){site, *first, method, CALLEE_FOUND, false, ""};
    *first = trace->callees.count - 1;
    return &trace->callees.items[*first];
}

static const uint8_t *on_il(struct observer *observer, uint64_t method, const uint8_t *il, uint32_t size)
{
    struct trace *trace = (struct trace *)observer;
    uint32_t body = il_bodies_add(&trace->il, il, size);
    if (trace->nodes.count == 0)
        LIST_ADD(trace->nodes) = (struct node){method, body, NONE, NONE, ""};
    if (trace_method(trace, method) == NULL)
        LIST_ADD(trace->methods) = (struct method_body){method, body};
    return il != NULL ? trace->il.bodies.items[body].copy : NULL;
}

static uint32_t on_token(struct observer *observer, uint32_t token)
{
    struct trace *trace = (struct trace *)observer;
    trace->current_op = il_bodies_op_of_token(&trace->il, token);
    return trace->current_op != NONE ? trace->il.ops.items[trace->current_op].token : token;
}

// A block may be imported twice.
static struct il_site *open_site(struct trace *trace)
{
    bool in_inlinee = trace->open_decisions.count > 0;
    struct op *op = &trace->il.ops.items[trace->current_op];
    uint32_t site = in_inlinee ? op->last_site : op->first_site;
    if (site == NONE || (in_inlinee && site < trace->open_decisions.items[0].first_site)) {
        op->last_site = site = trace->sites.count;
        op->first_site = op->first_site != NONE ? op->first_site : site;
        LIST_ADD(trace->sites) =
            (struct il_site){trace->current_op, in_inlinee ? NONE : 0, trace->current_class, .first_callee = NONE};
    }
    trace->current_site = site;
    trace->current_op = NONE;
    return &trace->sites.items[site];
}

// A call's token is also resolved when the JIT only sizes a method up, so a call counts from its next question.
static void on_resolved(struct observer *observer, uint64_t cls, uint64_t field)
{
    struct trace *trace = (struct trace *)observer;
    trace->current_class = cls;
    if (trace->current_op != NONE && trace->il.ops.items[trace->current_op].names_field) {
        trace->il.ops.items[trace->current_op].field = field;
        trace->current_op = NONE;
    }
    if (trace->current_op != NONE && trace->il.ops.items[trace->current_op].kind > OP_NEW_OBJECT) {
        open_site(trace);
        trace->current_site = NONE;
    }
}

static void on_call(struct observer *observer, const struct observed_call *call)
{
    struct trace *trace = (struct trace *)observer;
    if (trace->current_op != NONE)
        open_site(trace)->call = *call;
}

// After the import, nothing says which call is meant, unless only one can be.
static void on_devirtualized(struct observer *observer, uint64_t virtual_method, uint64_t method)
{
    struct trace *trace = (struct trace *)observer;
    if (trace->current_site != NONE && trace->sites.items[trace->current_site].call.method == virtual_method) {
        add_callee(trace, trace->current_site, method)->was_found = true;
        return;
    }
    uint32_t found = 0;
    for (uint32_t site = 0; site < trace->sites.count; site++) {
        if (trace->sites.items[site].node != NONE && trace->sites.items[site].call.method == virtual_method) {
            add_callee(trace, site, method);
            trace->current_site = found++ == 0 ? site : NONE;
        }
    }
    if (found == 0)
        trace->current_site = NONE;
}

static void on_begin_inline(struct observer *observer, uint64_t inlinee)
{
    struct trace *trace = (struct trace *)observer;
    LIST_ADD(trace->open_decisions) = (struct open_decision){inlinee, trace->sites.count};
}

enum dispatch dispatch_of(const struct observed_call *call)
{
    return call->is_delegate_invoke       ? DISPATCH_DELEGATE
           : call->route == ROUTE_DIRECT  ? DISPATCH_DIRECT
           : call->of_interface           ? DISPATCH_INTERFACE
           : call->route == ROUTE_POINTER ? DISPATCH_POINTER
                                          : DISPATCH_VIRTUAL;
}

// A guess may be inlined under another handle than it was checked under, such as a struct's unboxed entry.
static struct considered_callee *next_candidate(const struct trace *trace, uint64_t method, bool takes_any_guess)
{
    const struct il_site *sites = trace->sites.items;
    for (uint32_t node = trace->nodes.count - 1; node != NONE; node = trace->nodes.items[node].parent) {
        struct considered_callee *first = NULL;
        LIST_EACH (callee, trace->callees)
            if (callee->state == CALLEE_CANDIDATE && sites[callee->site].node == node &&
                (takes_any_guess ? dispatch_of(&sites[callee->site].call) != DISPATCH_DIRECT
                                 : callee->method == method) &&
                (first == NULL || sites[callee->site].op < sites[first->site].op))
                first = callee;
        if (first != NULL)
            return first;
    }
    return takes_any_guess ? NULL : next_candidate(trace, method, true);
}

// The checks of a guarded call name the virtual method, and come in the order of the guesses.
static struct considered_callee *unchecked_guess(const struct trace *trace, uint64_t method)
{
    const struct il_site *site = &trace->sites.items[trace->current_site];
    struct considered_callee *oldest = NULL;
    for (uint32_t at = site->first_callee; at != NONE; at = trace->callees.items[at].next)
        if (trace->callees.items[at].state == CALLEE_FOUND &&
            (method == site->call.method || method == trace->callees.items[at].method))
            oldest = &trace->callees.items[at];
    return oldest;
}

static bool awaits_check(const struct trace *trace, uint64_t method)
{
    if (trace->current_site == NONE)
        return false;
    const struct il_site *site = &trace->sites.items[trace->current_site];
    bool is_its_own =
        method == 0 || method == site->call.method || trace_op(trace, trace->current_site)->kind == OP_NEW_OBJECT;
    return unchecked_guess(trace, method) != NULL || (site->first_callee == NONE && is_its_own);
}

static void end_attempt(struct trace *trace, struct open_decision attempt, bool inlined, const char *reason)
{
    struct considered_callee *callee = next_candidate(trace, attempt.method, false);
    if (callee != NULL) {
        callee->method = attempt.method;
        callee->state = inlined ? CALLEE_INLINED : CALLEE_REFUSED;
        callee->reason = reason;
    }
    trace->current_op = trace->current_site = NONE;
    trace->open_decisions.count = 0;
    const struct method_body *method = trace_method(trace, attempt.method);
    if (!inlined || method == NULL)
        return;
    for (uint32_t site = attempt.first_site; site < trace->sites.count; site++)
        trace->sites.items[site].node = trace->nodes.count;
    uint32_t site = callee != NULL ? callee->site : NONE;
    LIST_ADD(trace->nodes) =
        (struct node){attempt.method, method->body, site != NONE ? trace->sites.items[site].node : 0, site, reason};
}

static void on_decision(struct observer *observer, uint64_t inlinee, enum inline_verdict verdict, const char *reason)
{
    struct trace *trace = (struct trace *)observer;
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
        struct considered_callee *callee = unchecked_guess(trace, method);
        callee = callee != NULL ? callee : add_callee(trace, trace->current_site, method);
        callee->state = verdict == VERDICT_CANDIDATE ? CALLEE_CANDIDATE : CALLEE_REFUSED;
        callee->reason = verdict == VERDICT_CANDIDATE ? "" : reason;
    }
}

// Unless told otherwise, the JIT maps only the first piece of each statement.
static uint32_t on_boundaries(struct observer *observer, uint32_t **offsets)
{
    struct trace *trace = (struct trace *)observer;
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
    struct trace *trace = (struct trace *)observer;
    bool is_same_tree = node_count == trace->nodes.count;
    for (uint32_t i = 1; is_same_tree && i < node_count; i++)
        is_same_tree = nodes[i].method == trace->nodes.items[i].method;
    if (node_count == 1 && !is_same_tree) {
        trace->nodes.count = 1;
        trace->callees.count = 0;
    }
    LIST_EACH (site, trace->sites) {
        site->node = site->node < trace->nodes.count ? site->node : NONE;
        site->first_callee = site->first_callee < trace->callees.count ? site->first_callee : NONE;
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
    trace->methods.count = trace->sites.count = trace->callees.count = trace->nodes.count = 0;
    trace->mappings.count = trace->open_decisions.count = 0;
    trace->wants_boundaries = wants_boundaries;
    trace->current_op = trace->current_site = NONE;
}

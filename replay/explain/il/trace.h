// What the JIT asked and told during one compile, tied to the IL that it was reading.
#pragma once

#include "replay/answers/observer.h"
#include "replay/explain/explanation.h"
#include "replay/explain/il/il_bodies.h"

// A call or an allocation that the JIT imported. Each inlined copy of a method has its own.
struct il_site {
    uint32_t op;
    uint32_t node; // NONE in an inlinee that was given up
    uint64_t cls;
    struct observed_call call; // its method is 0 unless it calls
    uint32_t first_callee;     // or NONE
};

enum callee_state {
    CALLEE_FOUND, // by devirtualisation
    CALLEE_CANDIDATE,
    CALLEE_REFUSED,
    CALLEE_INLINED,
};

// A method that the JIT considered for a call. A guarded call may have several.
struct considered_callee {
    uint32_t site;
    uint32_t next; // of the site, or NONE
    uint64_t method;
    enum callee_state state;
    bool was_found;
    const char *reason; // in the JIT's own memory
};

// The compiled method, and then each inline in the order in which they were made.
struct node {
    uint64_t method;
    uint32_t body;
    uint32_t parent; // NONE for the first
    uint32_t site;   // the call, or NONE
    const char *reason;
};

struct method_body {
    uint64_t method;
    uint32_t body;
};

struct open_decision {
    uint64_t method;
    uint32_t first_site;
};

// Zero it once and reuse it.
struct trace {
    struct observer observer; // first, so that a callback finds the rest
    struct il_bodies il;
    LIST(struct method_body) methods;
    LIST(struct il_site) sites;
    LIST(struct considered_callee) callees;
    LIST(struct node) nodes;
    LIST(struct rich_mapping) mappings; // by offset in the code

    bool wants_boundaries;
    LIST(uint32_t) boundaries;
    LIST(struct open_decision) open_decisions;
    uint32_t current_op;
    uint64_t current_class;
    uint32_t current_site;
};

// More boundaries make the mappings finer. They would change debuggable code, and unoptimised code needs none.
void trace_begin(struct trace *trace, bool wants_boundaries);
// NULL for a method whose IL the JIT did not get.
const struct method_body *trace_method(const struct trace *trace, uint64_t method);
enum dispatch dispatch_of(const struct observed_call *call);

static inline const struct op *trace_op(const struct trace *trace, uint32_t site)
{
    return &trace->il.ops.items[trace->sites.items[site].op];
}

// The call that a node was inlined at, or NONE.
static inline uint32_t trace_call_op(const struct trace *trace, uint32_t node)
{
    uint32_t site = trace->nodes.items[node].site;
    return site != NONE ? trace->sites.items[site].op : NONE;
}

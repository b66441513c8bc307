// Lets a caller watch one replayed compile as it happens, whatever the version.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum call_route {
    ROUTE_DIRECT,
    ROUTE_VTABLE,
    ROUTE_STUB,
    ROUTE_POINTER,
};

enum inline_verdict {
    VERDICT_INLINED,
    VERDICT_CANDIDATE, // it passed a check
    VERDICT_REFUSED,
};

struct observed_call {
    uint64_t method;
    enum call_route route;
    bool is_delegate_invoke;
    bool of_value_class;
    bool of_interface;
    bool returns_void;
    bool is_intrinsic;
    bool has_this;
    uint16_t argument_count; // without `this`
};

// These two are laid out as the JIT reports them.
struct inline_node {
    uint64_t method;
    uint32_t il_offset;    // release builds leave it 0
    uint32_t first_child;  // 0 for none
    uint32_t next_sibling; // likewise
};

struct rich_mapping {
    uint32_t native_offset;
    uint32_t node;
    uint32_t il_offset;
    uint32_t source;
};

// No member is NULL. Nothing is reported while the JIT only looks for names.
struct observer {
    // Each method's IL on its way to the JIT, which gets the result instead. That has the same size.
    const uint8_t *(*il)(struct observer *observer, uint64_t method, const uint8_t *il, uint32_t size);
    // Each token that the JIT wants resolved. The result takes its place.
    uint32_t (*token)(struct observer *observer, uint32_t token);
    void (*resolved)(struct observer *observer, uint64_t cls, uint64_t field);
    void (*call)(struct observer *observer, const struct observed_call *call);
    void (*devirtualized)(struct observer *observer, uint64_t declared, uint64_t found);
    void (*begin_inline)(struct observer *observer, uint64_t inlinee);
    void (*inline_decision)(struct observer *observer, uint64_t inlinee, enum inline_verdict verdict,
                            const char *reason);
    // Unless it returns 0, the JIT maps these IL offsets of the compiled method in place of the recorded ones.
    uint32_t (*boundaries)(struct observer *observer, uint32_t **offsets);
    // Under RichDebugInfo=1.
    void (*rich_mappings)(struct observer *observer, const struct inline_node *nodes, uint32_t node_count,
                          const struct rich_mapping *mappings, uint32_t mapping_count);
};

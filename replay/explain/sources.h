// Source lines for an explanation. `symbols` may be NULL.
#pragma once

#include "replay/explain/explanation.h"
#include "shared/symbols/symbols.h"

struct line_time {
    struct source_place source;
    uint64_t samples; // with those in callees
    uint64_t callee_samples;
};

// False unless all of the range lies on one line.
bool sources_find(struct symbols *symbols, const struct explanation *explanation, struct il_range range,
                  struct source_place *source);
// The innermost line that is known: the owner's, or else that of a call which leads to it. Code that the compiler
// added, such as the allocation of a closure, has no line and gets the next one.
bool sources_find_nearest(struct symbols *symbols, const struct explanation *explanation, const struct place *place,
                          struct source_place *source);
// The same, or else the one line that sources_statements gives in the compiled method.
bool sources_find_site(struct symbols *symbols, const struct explanation *explanation, const struct site *site,
                       struct source_place *source);
// From the frame's first line to its last.
bool sources_find_frame(struct symbols *symbols, const struct frame *frame, struct source_place *source);
// The samples of the explanation's lines by their nearest source line, hottest first. The caller frees them.
struct line_time *sources_time_by_line(struct symbols *symbols, const struct explanation *explanation, size_t *count);

// NULL when the frame's method has no symbols.
struct module_symbols *sources_module(struct symbols *symbols, const struct frame *frame);
// Where the compiled method has the site, or the call of the inlinee that has it.
struct il_range sources_root_range(const struct explanation *explanation, const struct site *site);

struct nearby_statement {
    struct sequence_point point;
    bool is_beside; // the site is no part of it, but has no nearer line
};

struct nearby_statements {
    LIST_OF(struct nearby_statement);
};

// Those that the site may belong to, when it lies in this range. Hidden code is the rest of the statement before it, as
// after `await`, but for a closure and the end of a `using` or a `lock`. The caller frees the list.
struct nearby_statements sources_statements(struct module_symbols *module, const struct explanation *explanation,
                                            struct il_range range, const struct site *site);

// Whether the site lies in the base's constructor, as one that the compiler wrote calls it after the fields'
// initialisers.
bool sources_calls_base(const struct module_symbols *module, const struct explanation *explanation,
                        struct il_range range, const struct site *site);

static inline bool sources_are_same(const struct source_place *left, const struct source_place *right)
{
    return left->line == right->line && left->source == right->source;
}

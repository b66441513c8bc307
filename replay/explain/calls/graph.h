// The calls between the methods of one recording, with a summary of each method's sites.
#pragma once

#include "replay/explain/calls/framework.h"
#include "replay/explain/run.h"

enum {
    FILL_DEPTH = 4, // calls between a test and the store that fills what it tested
};

// A site without its place. Its name is the graph's.
struct summary_site {
    const char *name;
    struct summary *callee; // of a direct call; NULL when the recording does not say which it is
    struct profile targets; // of a virtual one, in call_graph.targets
    bool has_sure_target;
    uint64_t id;
    struct path path;
    struct turn turn;
    float share;
    struct remarks remarks;
    uint32_t bytes;
    uint8_t kind;     // enum site_kind
    uint8_t form;     // enum allocation_form
    uint8_t dispatch; // enum dispatch
    bool is_followed; // even outside the user's own assemblies
};

struct walk_marks {
    uint32_t walk;                     // the last that came to a method
    uint8_t seen[HOW_OFTEN_COUNT][4];  // in it: the fresh arguments and a bit more, by how it was visited
    uint8_t passes[TRACKED_ARGUMENTS]; // the constants that all those visits had
};

struct call_target {
    const char *name;
    struct summary *method;
};

// What a call of a method costs. Ask summary_has_code before reading its name or its sites.
struct summary {
    struct call_graph *graph;
    uint64_t key;
    const char *name;
    const char *assembly;
    struct summary_site *sites; // but for those that only throw
    struct guard *guards;
    spot *filled;
    uint32_t site_count, guard_count, filled_count;
    uint64_t zeroed_bytes; // by its prolog and its sites
    struct emptied_fields emptied;
    bool only_throws;
    uint8_t heeded_arguments; // a bit for each that it compares with a constant, or passes on

    uint64_t context;         // that holds its best code, or 0
    int merit;                // of that
    bool is_callee;           // it was recorded only because it is called
    struct identity likeness; // of that context; zeros if it has none
    bool was_named;           // by a call, which tells the next
    bool is_known_method;     // so its code is not read
    bool is_needed;
    bool was_sought;
    bool is_suspect;         // see find_suspects
    bool is_settled;         // its guards know what its callees fill
    struct summary *partner; // that diff compares it with, in the other side's graph

    struct walk_marks marks[2]; // of a walk, and of the probe within it
    uint32_t search, depth;     // the last search for what fills a field that came here, and how far it had come
};

// A zeroed one is empty.
struct call_graph {
    LIST(struct summary *) methods;
    struct digest_table by_key;
    LIST(struct call_target) targets;
    struct string_table iterators; // the MoveNext of each class that the compiler made for one
    struct string_table texts;
    struct string_table own_assemblies; // of the methods that were asked about, and any that the caller adds
    bool joins_own_assemblies;          // each of those counts as a part of the others
    LIST(struct summary *) needed;
    uint32_t needs_met;
    bool has_offers;
    bool is_lazy;    // a method is needed once its code is asked for, and what was found meanwhile is void
    uint32_t misses; // how often that was so
    uint32_t walks, searches;
    struct rulebook *rules;  // may be NULL
    struct call_graph *twin; // likewise; what is explained here serves there too, for a method that is alike in both
    struct framework *framework; // likewise; it has the callees that the recording lacks
};

// Adds it if it is new.
struct summary *call_graph_method(struct call_graph *graph, uint64_t key);
// NULL unless the site is a direct call of a method that the recording names.
struct summary *call_graph_callee(struct call_graph *graph, const struct site *site);
// `method` may be NULL.
bool summary_has_code(struct summary *method);
bool summary_fills(const struct summary *method, spot field);
// The same, with its callees. `method` may be NULL.
bool summary_leads_to_fill(struct summary *method, spot field);
// Whether the JIT was told the same of both, so that their code is the same.
bool summaries_are_alike(const struct summary *left, const struct summary *right);
// Marks it as met by the graph's latest search. False if that had met it already, no further from its start.
bool summary_is_met(struct summary *method, uint32_t depth);
// The MoveNext of a class that the compiler made for an iterator, if it has code, or NULL.
struct summary *call_graph_iterator_body(const struct call_graph *graph, const char *type);
// Notes where the context's method has code, unless it has better code elsewhere.
void call_graph_offer(struct call_graph *graph, const struct context *context, uint64_t number);
// Keeps the summary of a context, likewise.
void call_graph_add(struct call_graph *graph, const struct explanation *explanation, const struct work_result *work);
struct summary_site call_graph_summarize(struct call_graph *graph, const struct explanation *explanation,
                                         const struct site *site);
// These lower how often the sites run that lie behind a test of something that a callee fills.
void call_graph_settle(struct call_graph *graph, struct explanation *explanation);
void call_graph_settle_summary(struct call_graph *graph, struct summary *summary);
void call_graph_free(struct call_graph *graph);

// emptied.c

struct linked_path {
    struct path *path;
    struct summary *callee; // or NULL
};

struct linked_paths {
    LIST_OF(struct linked_path);
};

// Sets the `emptied` of the paths of the method's sites.
void call_graph_find_refills(const struct summary *method, const struct linked_paths *paths);

// completion.c

void call_graph_need(struct summary *method);
// Its callees are to be followed.
void call_graph_ask_about(struct call_graph *graph, const struct explanation *explanation);
// Offers every context, once. A pipe cannot be read again, so it gives no more than the graph has.
bool call_graph_read_offers(struct call_graph *graph, const struct inputs *inputs, struct error *error);
// Explains the methods that are needed, and then their callees, for so many rounds at most. `job` gives the inputs, the
// limits and the JIT.
enum pool_ending call_graph_complete(struct call_graph *graph, const struct explain_job *job, uint32_t rounds,
                                     struct error *error);

static inline bool call_graph_follows(const struct call_graph *graph, const struct summary *method,
                                      const struct summary_site *call)
{
    return call->is_followed || string_table_find(&graph->own_assemblies, method->assembly) != NULL;
}

// Replays the callees that a question needs, and no others.
#include "replay/explain/calls/graph.h"
#include "replay/explain/paths/known_methods.h"

static void need(struct call_graph *graph, struct summary *method, const char *name)
{
    if (method == NULL || method->is_needed || known_method(name) != NULL)
        return;
    method->is_needed = true;
    LIST_ADD(graph->needed) = method;
}

void call_graph_ask_about(struct call_graph *graph, const struct explanation *explanation)
{
    string_table_add(&graph->own_assemblies, explanation->frames->assembly);
    for (const struct site *site = explanation->sites; site < explanation->sites + explanation->site_count; site++)
        if (site->callee_key != 0 && !site->only_throws)
            need(graph, call_graph_method(graph, site->callee_key), site->name);
}

static bool offer(void *graph, struct entry *entry, struct error *error)
{
    (void)error;
    call_graph_offer(graph, &entry->context, entry->number);
    return true;
}

static bool receive(void *graph, const struct explained *it, struct error *error)
{
    (void)error;
    call_graph_add(graph, &it->explanation, it->work);
    return true;
}

static enum pool_ending explain_needed(struct call_graph *graph, uint32_t first, const struct explain_job *job,
                                       struct error *error)
{
    LIST(uint64_t) numbers = {0};
    for (uint32_t i = first; i < graph->needed.count; i++)
        if (graph->needed.items[i]->name == NULL && graph->needed.items[i]->context != 0)
            LIST_ADD(numbers) = graph->needed.items[i]->context;
    LIST_SORT(numbers, compare_u64);
    struct pool_options options = {job->pool->inputs, .selection.has_numbers = true, .workers = job->pool->workers,
                                   .timeout_seconds = job->pool->timeout_seconds};
    LIST_EACH (number, numbers)
        ranges_add(&options.selection.numbers, *number, *number);
    struct explain_job round = {
        &options, job->jit, job->settings, DETAIL_SITES, receive, graph, .activity = "Following calls"};
    enum pool_ending ending = numbers.count > 0 ? explain_run(&round, error) : POOL_FINISHED;
    result_free(&round.result);
    selection_free(&options.selection);
    LIST_FREE(numbers);
    return ending;
}

enum pool_ending call_graph_complete(struct call_graph *graph, const struct explain_job *job, struct error *error)
{
    const struct inputs *inputs = &job->pool->inputs;
    if (graph->needed.count > 0 && inputs_can_be_read_twice(inputs) &&
        !reader_visit(inputs, (struct reader_options){.warn = warning_ignore}, offer, graph, NULL, error))
        return POOL_FAILED;
    for (uint32_t done = 0; done < graph->needed.count;) {
        enum pool_ending ending = explain_needed(graph, done, job, error);
        if (ending != POOL_FINISHED)
            return ending;
        for (uint32_t end = graph->needed.count; done < end; done++) {
            const struct summary *method = graph->needed.items[done];
            for (uint32_t i = 0; method->name != NULL && i < method->site_count; i++)
                if (method->sites[i].callee != NULL && call_graph_follows(graph, method, &method->sites[i]))
                    need(graph, method->sites[i].callee, method->sites[i].name);
        }
    }
    return POOL_FINISHED;
}

// Replays the callees that a question needs, and seldom others.
#include "replay/explain/calls/graph.h"

void call_graph_need(struct summary *method)
{
    if (method == NULL || method->is_needed || method->is_known_method)
        return;
    method->is_needed = true;
    LIST_ADD(method->graph->needed) = method;
}

static void need_callees(struct call_graph *graph, const struct summary_site *call)
{
    call_graph_need(call->callee);
    for (uint32_t i = 0; i < call->targets.count; i++)
        call_graph_need(graph->targets.items[call->targets.first + i].method);
}

void call_graph_ask_about(struct call_graph *graph, const struct explanation *explanation)
{
    string_table_add(&graph->own_assemblies, explanation->frames->assembly);
    for (const struct site *site = explanation->sites; site < explanation->sites + explanation->site_count; site++) {
        if (site->kind != SITE_CALL || site->only_throws)
            continue;
        struct summary_site call = call_graph_summarize(graph, explanation, site);
        need_callees(graph, &call);
    }
}

static bool offer(void *graph, struct entry *entry, struct error *error)
{
    (void)error;
    call_graph_offer(graph, &entry->context, entry->number);
    return true;
}

bool call_graph_read_offers(struct call_graph *graph, const struct inputs *inputs, struct error *error)
{
    bool had_offers = graph->has_offers;
    graph->has_offers = true;
    return had_offers || !inputs_can_be_read_twice(inputs) ||
           reader_visit(inputs, (struct reader_options){.warn = warning_ignore}, offer, graph, NULL, error);
}

static bool receive(void *graph, const struct explained *it, struct error *error)
{
    (void)error;
    call_graph_add(graph, &it->explanation, it->work);
    return true;
}

// Each round starts workers, so along a very long chain of calls it is cheaper to take all that is left at once.
static bool is_time_for_all(const struct call_graph *graph, uint32_t rounds_done)
{
    enum {
        ORDINARY_DEPTH = 48,
        METHODS_FOR_A_ROUND = 128,
    };
    return rounds_done >= ORDINARY_DEPTH && rounds_done >= graph->methods.count / METHODS_FOR_A_ROUND;
}

static enum pool_ending explain_methods(struct call_graph *graph, struct summary *const *methods, uint32_t count,
                                        const struct explain_job *job, struct error *error)
{
    LIST(uint64_t) numbers = {0};
    for (uint32_t i = 0; i < count; i++)
        if (methods[i]->name == NULL && methods[i]->context != 0)
            LIST_ADD(numbers) = methods[i]->context;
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

enum pool_ending call_graph_complete(struct call_graph *graph, const struct explain_job *job, uint32_t rounds,
                                     struct error *error)
{
    if (graph->needed.count > 0 && !call_graph_read_offers(graph, &job->pool->inputs, error))
        return POOL_FAILED;
    bool has_taken_all = false;
    for (uint32_t done = 0; graph->needs_met < graph->needed.count; done++) {
        bool takes_all = !has_taken_all && is_time_for_all(graph, done);
        has_taken_all |= takes_all;
        enum pool_ending ending = takes_all
                                      ? explain_methods(graph, graph->methods.items, graph->methods.count, job, error)
                                      : explain_methods(graph, graph->needed.items + graph->needs_met,
                                                        graph->needed.count - graph->needs_met, job, error);
        if (ending != POOL_FINISHED)
            return ending;
        rounds--;
        for (uint32_t end = graph->needed.count; graph->needs_met < end; graph->needs_met++) {
            struct summary *method = graph->needed.items[graph->needs_met];
            method->was_sought |= method->context != 0;
            for (uint32_t i = 0; rounds > 0 && method->name != NULL && i < method->site_count; i++)
                if (call_graph_follows(graph, method, &method->sites[i]))
                    need_callees(graph, &method->sites[i]);
        }
    }
    return POOL_FINISHED;
}

#include "shared/collection/hot_methods.h"

#include <sys/param.h>

#include "shared/support/text.h"

static uint64_t *number_of(struct hot_ranking *ranking, uint64_t first, uint64_t second, uint64_t third)
{
    const uint64_t key[] = {first, second, third};
    return digest_table_at(&ranking->numbers, hash_128(key, sizeof key), sizeof(uint64_t));
}

static uint64_t *number_of_compile(struct hot_ranking *ranking, uint64_t run_id, uint32_t compile_number)
{
    return number_of(ranking, run_id, compile_number, UINT64_MAX);
}

static uint32_t method_for(struct hot_ranking *ranking, const struct notes *notes, uint64_t context, bool matches)
{
    const char *name = notes_text(notes, NOTE_METHOD_NAME);
    uint64_t *number = number_of(ranking, ranking->keeps_contexts_apart ? context : hash_64(name, strlen(name)),
                                 notes->header.tier, matches);
    if (*number == 0) {
        LIST_ADD(ranking->methods) =
            (struct hot_method){safe_copy(name), notes->header.tier, matches, .context = context};
        *number = ranking->methods.count;
    }
    return (uint32_t)*number - 1;
}

uint32_t hot_ranking_add(struct hot_ranking *ranking, const struct context *context, uint64_t number)
{
    const struct notes *notes = &context->notes;
    bool matches = filter_takes(&ranking->filter, notes);
    ranking->matched += matches;
    uint64_t samples = sample_tally_add(&ranking->tally, samples_section(context)), total = samples;
    sample_tally_add_native(&ranking->tally, notes);
    uint64_t outside_before = ranking->tally.outside;
    uint32_t first_call = ranking->calls.count;
    struct span rest = notes->sections[NOTE_SAMPLED_CALLS];
    for (struct stored_call call; sampled_calls_next(&rest, &call);) {
        total = saturating_add(total, sample_tally_add_call(&ranking->tally, &call));
        if (call.samples > 0)
            LIST_ADD(ranking->calls) = (struct hot_call){call, .callee = NONE};
    }
    if (samples == 0 && first_call == ranking->calls.count)
        return NONE;
    uint32_t place = method_for(ranking, notes, number, matches);
    for (uint32_t i = first_call; i < ranking->calls.count; i++)
        ranking->calls.items[i].caller = place;
    rest = samples_section(context);
    for (const struct stored_samples *entry; (entry = samples_next(&rest)) != NULL;)
        *number_of_compile(ranking, entry->run_id, entry->compile_number) = place + 1;
    struct hot_method *method = &ranking->methods.items[place];
    method->samples = saturating_add(method->samples, samples);
    method->outside = saturating_add(method->outside, ranking->tally.outside - outside_before);
    // Two bodies of one name may be on one stack.
    method->total = MAX(method->samples, MIN(saturating_add(method->total, total), ranking->tally.totals.samples));
    if (samples > method->heat) {
        method->heat = samples;
        method->context = number;
    }
    return place;
}

static bool add_context(void *ranking, struct entry *entry, struct error *error)
{
    (void)error;
    hot_ranking_add(ranking, &entry->context, entry->number);
    return true;
}

bool hot_ranking_read(struct hot_ranking *ranking, const struct inputs *inputs, struct reader_options options,
                      struct error *error)
{
    return reader_visit(inputs, options, add_context, ranking, &ranking->counts, error);
}

static int compare_heat(const void *left, const void *right, void *methods)
{
    const struct hot_method *a = (const struct hot_method *)methods + *(const uint32_t *)left;
    const struct hot_method *b = (const struct hot_method *)methods + *(const uint32_t *)right;
    return a->samples != b->samples ? ORDER(b->samples, a->samples)
           : a->total != b->total   ? ORDER(b->total, a->total)
                                    : ORDER(a->context, b->context);
}

static int compare_by_caller(const void *left, const void *right)
{
    return ORDER(((const struct hot_call *)left)->caller, ((const struct hot_call *)right)->caller);
}

static int compare_callers(const void *left, const void *right)
{
    const struct hot_caller *a = left, *b = right;
    return a->samples != b->samples ? ORDER(b->samples, a->samples) : ORDER(a->method, b->method);
}

static void add_caller(struct hot_method *method, const struct hot_call *call)
{
    if (method->callers.count == 0 || method->callers.items[method->callers.count - 1].method != call->caller)
        LIST_ADD(method->callers) = (struct hot_caller){call->caller, 0};
    struct hot_caller *caller = &method->callers.items[method->callers.count - 1];
    caller->samples = MIN(saturating_add(caller->samples, call->stored.samples), method->total);
}

void hot_ranking_finish(struct hot_ranking *ranking)
{
    LIST_SORT(ranking->calls, compare_by_caller);
    LIST_EACH (call, ranking->calls) {
        call->callee = (uint32_t)*number_of_compile(ranking, call->stored.run_id, call->stored.callee) - 1;
        if (call->callee != NONE && call->callee != call->caller)
            add_caller(&ranking->methods.items[call->callee], call);
    }
    LIST_EACH (method, ranking->methods) {
        LIST_SORT(method->callers, compare_callers);
        if (method->matches)
            LIST_ADD(ranking->order) = (uint32_t)(method - ranking->methods.items);
    }
    LIST_SORT_WITH(ranking->order, compare_heat, ranking->methods.items);
}

void hot_ranking_free(struct hot_ranking *ranking)
{
    LIST_EACH (method, ranking->methods) {
        free(method->name);
        LIST_FREE(method->callers);
    }
    LIST_FREE(ranking->methods);
    LIST_FREE(ranking->order);
    LIST_FREE(ranking->calls);
    free(ranking->numbers.slots);
    sample_tally_free(&ranking->tally);
    filter_free(&ranking->filter);
}

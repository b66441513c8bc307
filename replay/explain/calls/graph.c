#include "replay/explain/calls/graph.h"

#include <inttypes.h>
#include <sys/param.h>

#include "replay/explain/rules/rules.h"
#include "shared/format/origin.h"

enum {
    FILL_DEPTH = 4, // calls between a test and the store that fills what it tested
};

struct summary *call_graph_method(struct call_graph *graph, uint64_t key)
{
    char text[2 * sizeof key + 1];
    snprintf(text, sizeof text, "%" PRIx64, key);
    struct summary *method = string_row_value(string_table_add(&graph->methods, text), sizeof *method);
    method->key = key;
    return method;
}

struct summary *call_graph_iterator_body(const struct call_graph *graph, const char *type)
{
    size_t length = strcspn(type, "[");
    if (memmem(type, length, ">d__", strlen(">d__")) == NULL)
        return NULL;
    for (size_t i = 0; i < graph->methods.count; i++) {
        struct summary *method = graph->methods.rows[i]->value;
        if (method->name != NULL && strncmp(method->name, type, length) == 0 && strcspn(method->name, "[:") == length &&
            strstr(method->name, ":MoveNext(") != NULL)
            return method;
    }
    return NULL;
}

static bool take_context(struct summary *method, const struct context *context, uint64_t number)
{
    int merit =
        context->notes.header.ending == ENDING_RETURNED ? tier_merit((enum tier)context->notes.header.tier) : -1;
    if (method->context == 0 || merit > method->merit) {
        method->context = number;
        method->merit = merit;
        method->name = NULL;
        method->is_callee = notes_following(&context->notes) == FOLLOWING_CALLEE;
    }
    return merit == method->merit;
}

void call_graph_offer(struct call_graph *graph, const struct context *context, uint64_t number)
{
    struct method_definition definition;
    if (definition_of_compiled(&context->notes, &definition))
        take_context(call_graph_method(graph, method_key(&definition)), context, number);
}

static const char *kept_text(struct call_graph *graph, const char *text)
{
    return string_table_add(&graph->texts, text)->text;
}

struct summary_site call_graph_summarize(struct call_graph *graph, const struct site *site)
{
    return (struct summary_site){
        .name = kept_text(graph, site->name),
        .callee = site->callee_key != 0 ? call_graph_method(graph, site->callee_key) : NULL,
        .id = site->id,
        .path = site->path,
        .turn = site->turn,
        .share = site->share,
        .remarks = site->remarks,
        .bytes = site->bytes,
        .kind = (uint8_t)site->kind,
        .form = (uint8_t)site->form,
        .dispatch = (uint8_t)site->dispatch,
    };
}

// Most of the framework can be reached through its side paths and its initialisers, and neither counts. But a call
// behind a test may be what fills the tested field.
static bool is_worth_following(const struct guard *guards, const struct path *path)
{
    bool may_fill = path->may_fill & 1;
    for (uint32_t at = path->guard; at != NONE; at = guards[at].parent) {
        if (guards[at].how_often == RUNS_ONCE && guards[at].owner == OWNER_LASTING)
            return false;
        may_fill |= guards[at].how_often == RUNS_SOMETIMES;
    }
    return may_fill || (path->roles[SEEN_AS_FOREIGN] != ROLE_ASIDE && runs_often(path->limit));
}

static void *copy_of(void *old, const void *items, size_t count, size_t size)
{
    free(old);
    return count > 0 ? memcpy(must_allocate(count, size), items, count * size) : NULL;
}

void call_graph_add(struct call_graph *graph, const struct explanation *explanation, const struct work_result *work)
{
    struct summary *method = call_graph_method(graph, explanation->key);
    if (explanation->key == 0 || !take_context(method, work->context, work->number) || method->name != NULL)
        return;
    rulebook_remark(graph->rules, explanation);
    bool keeps_costs = !method->is_callee || (graph->rules != NULL && graph->rules->is_for_check);
    struct distinct_sites sites = explanation_distinct_sites(explanation, true);
    method->sites = must_resize(method->sites, sites.count, sizeof *method->sites);
    method->site_count = 0;
    method->zeroed_bytes = explanation->prolog_zeroed_bytes;
    LIST_EACH (site, sites) {
        method->zeroed_bytes += (*site)->kind == SITE_ZEROING && !(*site)->in_prolog ? (*site)->bytes : 0;
        if (!keeps_costs && (*site)->kind > SITE_ALLOCATION)
            continue;
        struct summary_site *own = &method->sites[method->site_count++];
        *own = call_graph_summarize(graph, *site);
        own->is_followed = is_worth_following(explanation->guards, &own->path);
    }
    LIST_FREE(sites);
    method->name = kept_text(graph, explanation->frames->name);
    method->assembly = kept_text(graph, explanation->frames->assembly);
    method->guards = copy_of(method->guards, explanation->guards, explanation->guard_count, sizeof(struct guard));
    method->filled = copy_of(method->filled, explanation->filled, explanation->filled_count, sizeof(spot));
    method->only_throws = explanation->only_throws;
    method->filled_count = explanation->filled_count;
}

// It keeps to the calls that are followed, so that the answer does not depend on what else has been explained.
static void fill_by(struct call_graph *graph, struct guard *guard, struct summary *method, uint32_t depth)
{
    if (method == NULL || method->name == NULL || (method->search == graph->searches && method->depth <= depth))
        return;
    method->search = graph->searches;
    method->depth = depth;
    for (uint32_t i = 0; i < guard->spot_count && method->filled_count > 0; i++)
        if (bsearch(&guard->spots[i].spot, method->filled, method->filled_count, sizeof(spot), compare_u64) != NULL)
            guard_fill(guard, guard->spots[i].spot);
    for (uint32_t i = 0; depth < FILL_DEPTH && i < method->site_count; i++)
        if (method->sites[i].callee != NULL && call_graph_follows(graph, method, &method->sites[i]))
            fill_by(graph, guard, method->sites[i].callee, depth + 1);
}

static void settle_call(struct call_graph *graph, struct guard *guards, const struct path *path, struct summary *callee)
{
    if (path->ends_guarded_code && callee != NULL && callee->only_throws)
        guards[path->guard].how_often = MIN(guards[path->guard].how_often, RUNS_SOMETIMES);
    for (uint32_t at = path->guard, bits = path->may_fill; bits != 0; at = guards[at].parent, bits >>= 1) {
        graph->searches++;
        if ((bits & 1) && guards[at].how_often == RUNS_IN_LOOP)
            fill_by(graph, &guards[at], callee, 1);
    }
}

void call_graph_settle(struct call_graph *graph, struct explanation *explanation)
{
    struct site *sites = explanation->sites, *end = sites + explanation->site_count;
    rulebook_remark(graph->rules, explanation);
    for (const struct site *site = sites; site < end; site++)
        if (site->callee_key != 0 && !site->only_throws)
            settle_call(graph, explanation->guards, &site->path, call_graph_method(graph, site->callee_key));
    for (struct site *site = sites; site < end; site++)
        site->how_often = path_how_often(&site->path, explanation->guards, SEEN_AS_OWN, 0);
}

void call_graph_settle_summary(struct call_graph *graph, struct summary *summary)
{
    for (uint32_t i = 0; !summary->is_settled && i < summary->site_count; i++)
        if (call_graph_follows(graph, summary, &summary->sites[i]))
            settle_call(graph, summary->guards, &summary->sites[i].path, summary->sites[i].callee);
    summary->is_settled = true;
}

void call_graph_free(struct call_graph *graph)
{
    for (size_t i = 0; i < graph->methods.count; i++) {
        struct summary *method = graph->methods.rows[i]->value;
        free(method->sites);
        free(method->guards);
        free(method->filled);
    }
    string_table_free(&graph->methods);
    LIST_FREE(graph->needed);
    string_table_free(&graph->texts);
    string_table_free(&graph->own_assemblies);
    *graph = (struct call_graph){0};
}

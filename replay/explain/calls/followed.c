#include "replay/explain/calls/followed.h"

static void add_site(struct reached_sites *sites, const struct reach *reach, const struct explanation *explanation,
                     const struct site *call, const struct sight *sight)
{
    struct reached_site reached = {0};
    reached.site = sight_as_site(reach, explanation, call, sight, &reached.through);
    LIST_ADD(*sites) = reached;
}

static void add_unfollowed(struct followed *followed, const struct reach *reach, const struct explanation *explanation,
                           const struct site *call)
{
    struct string_table listed = {0};
    LIST_EACH (sight, reach->unfollowed) {
        if (sight->visit > 0 && !runs_often(sight->how_often))
            followed->side_paths++;
        else if (string_table_add(&listed, sight->site.name)->count == 1)
            add_site(&followed->unfollowed, reach, explanation, call, sight);
    }
    followed->side_paths += reach->side_paths;
    string_table_free(&listed);
}

void followed_find(struct followed *followed, struct call_graph *graph, struct explanation *explanation,
                   uint32_t most_types)
{
    followed_free(followed);
    call_graph_settle(graph, explanation);
    struct reach reach = {0};
    struct distinct_sites sites = explanation_distinct_sites(explanation, false);
    LIST_EACH (each, sites) {
        const struct site *call = *each;
        if (call->kind != SITE_CALL)
            continue;
        reach_begin(&reach, graph, explanation);
        reach_follow(&reach, reach_see(&reach, 0, call_graph_summarize(graph, explanation, call)),
                     (struct following_rules){.most_types = most_types});
        for (uint32_t i = 0; i < reach.allocations.count && i < most_types; i++)
            add_site(&followed->allocations, &reach, explanation, call, &reach.allocations.items[i]);
        add_unfollowed(followed, &reach, explanation, call);
    }
    LIST_FREE(sites);
    reach_free(&reach);
}

static void free_sites(struct reached_sites *sites)
{
    LIST_EACH (each, *sites)
        LIST_FREE(each->through);
    LIST_FREE(*sites);
}

void followed_free(struct followed *followed)
{
    free_sites(&followed->allocations);
    free_sites(&followed->unfollowed);
    followed->side_paths = 0;
}

#include "replay/compare/changes/ways.h"

// Returns whether it is made of arguments, and all of those are constants.
static bool put_in_arguments(struct term *term, const struct path *call, bool is_constant)
{
    uint8_t arguments = term->arguments;
    term->arguments = 0;
    for (unsigned i = 0; i < TRACKED_ARGUMENTS; i++) {
        if (arguments >> i & 1) {
            term->sum += call->given[i].sum;
            term->arguments |= call->given[i].arguments;
            is_constant &= call->passes[i] < PASSES_ARGUMENT;
        }
    }
    return is_constant;
}

// A test of nothing but a constant argument always has one answer.
static void pass_call(struct way *way, const struct path *call)
{
    uint32_t kept = 0;
    LIST_EACH (condition, *way) {
        bool is_constant = (condition->left.arguments | condition->right.arguments) != 0;
        is_constant = put_in_arguments(&condition->left, call, is_constant);
        if (!put_in_arguments(&condition->right, call, is_constant))
            way->items[kept++] = *condition;
    }
    way->count = kept;
}

struct way way_to(const struct reach *reach, const struct sight *sight)
{
    struct way way = {.is_sure = true, .share = 1, .rounds = 1};
    for (; sight->visit != NONE; sight = &reach->visits.items[sight->visit].call) {
        const struct summary *method = reach->visits.items[sight->visit].method;
        const struct path *path = &sight->site.path;
        if (method == NULL)
            continue;
        way.rounds *= path->rounds;
        way.open_loops += path->has_open_loop || (path->limit == RUNS_IN_LOOP && path->rounds == 1);
        pass_call(&way, path);
        if (!reach_is_own(reach, method))
            continue;
        way.share *= sight->site.share;
        way.is_sure &= path->has_sure_conditions;
        for (uint32_t i = 0; i < path->condition_count && way.count < WAY_LIMIT; i++)
            way.items[way.count++] = path->conditions[i];
    }
    return way;
}

uint64_t way_hash(const struct way *way)
{
    uint64_t sum = hash_pair((uint64_t)way->open_loops, hash_64(&way->rounds, sizeof way->rounds));
    LIST_EACH (each, *way)
        sum += hash_pair((uint16_t)(each->left.sum - each->right.sum),
                         hash_pair(each->left.arguments, each->right.arguments));
    return sum;
}

bool way_has(const struct way *way, struct condition condition)
{
    return conditions_include(way->items, way->count, condition);
}

bool way_includes(const struct way *all, const struct way *some)
{
    LIST_EACH (condition, *some)
        if (!way_has(all, *condition))
            return false;
    return true;
}

bool way_lacks_test(const struct way *way, const struct way *other)
{
    LIST_EACH (condition, *other)
        if (condition->sort != CONDITION_IS_IDLE && !way_has(way, *condition))
            return true;
    return false;
}

bool way_may_have_left_test(const struct way *earlier, const struct way *now)
{
    return earlier->is_sure && now->is_sure && way_includes(earlier, now) && way_lacks_test(now, earlier);
}

// A callee is visited after its caller.
bool sights_exclude(const struct reach *reach, const struct sight *a, const struct sight *b)
{
    while (a->visit != b->visit) {
        const struct sight **later = a->visit > b->visit ? &a : &b;
        *later = &reach->visits.items[(*later)->visit].call;
    }
    return turns_exclude(a->site.turn, b->site.turn);
}

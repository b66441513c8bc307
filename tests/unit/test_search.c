#include <stdint.h>
#include <stdlib.h>

#include "bisect/search.h"
#include "shared/base/hash.h"
#include "shared/support/memory.h"
#include "tests/unit/suite.h"

enum {
    MOST_ITEMS = 10000,
    MOST_CULPRITS = 4,
    MOST_QUESTIONS = 512,
    SEEDS = 400,
};

struct world {
    bool (*fails)(const struct world *world, const struct item_set *set);
    uint64_t seed;
    size_t item_count;
    size_t groups[2][MOST_CULPRITS];
    size_t group_size;
    size_t stop_after; // 0 for never

    size_t questions;
    uint64_t asked[MOST_QUESTIONS];
    size_t smallest_failure;
};

static size_t draw(struct world *world, size_t limit)
{
    world->seed = hash_64(&world->seed, sizeof world->seed);
    return world->seed % limit;
}

static bool holds_group(const struct world *world, const struct item_set *set, size_t group)
{
    for (size_t i = 0; i < world->group_size; i++) {
        if (!item_set_contains(set, world->groups[group][i]))
            return false;
    }
    return true;
}

static bool one_cause(const struct world *world, const struct item_set *set)
{
    return holds_group(world, set, 0);
}

static bool two_causes(const struct world *world, const struct item_set *set)
{
    return holds_group(world, set, 0) || holds_group(world, set, 1);
}

// A third of the sets that hold the cause hide it.
static bool hidden_cause(const struct world *world, const struct item_set *set)
{
    bool hidden = set->count < world->item_count && hash_64(set->items, set->count * sizeof(size_t)) % 3 == 0;
    return one_cause(world, set) && !hidden;
}

static enum answer answer(void *user, const struct item_set *set, struct search_progress progress)
{
    struct world *world = user;
    if (world->stop_after > 0 && world->questions >= world->stop_after) {
        ck_assert_uint_eq(world->questions++, world->stop_after);
        return ANSWER_STOP;
    }
    uint64_t hash = hash_64(set->items, set->count * sizeof(size_t));
    bool sound = set->count > 0 && set->count < world->item_count && progress.candidates <= world->item_count;
    for (size_t i = 1; i < set->count; i++)
        sound &= set->items[i - 1] < set->items[i];
    for (size_t i = 0; i < world->questions && i < MOST_QUESTIONS; i++)
        sound &= world->asked[i] != hash;
    ck_assert(sound);
    world->asked[world->questions++ % MOST_QUESTIONS] = hash;
    if (!world->fails(world, set))
        return ANSWER_PASSES;
    if (set->count < world->smallest_failure)
        world->smallest_failure = set->count;
    return ANSWER_FAILS;
}

static struct world make_world(int seed, size_t most_items, size_t culprits)
{
    struct world world = {.fails = one_cause, .seed = (uint64_t)seed, .group_size = culprits};
    // Small searches have the edge cases.
    size_t limit = seed % 2 ? 16 : most_items;
    world.item_count = seed % 10 == 0 ? most_items : culprits + draw(&world, limit - culprits);
    world.smallest_failure = world.item_count;
    for (size_t group = 0; group < 2; group++) {
        for (size_t chosen = 0; chosen < culprits;) {
            size_t item = draw(&world, world.item_count);
            bool is_new = true;
            for (size_t i = 0; i < chosen; i++)
                is_new &= world.groups[group][i] != item;
            if (is_new)
                world.groups[group][chosen++] = item;
        }
    }
    return world;
}

static struct item_set search(struct world *world, bool expect_finished)
{
    struct item_set set = {must_allocate(world->item_count, sizeof(size_t)), world->item_count};
    for (size_t i = 0; i < set.count; i++)
        set.items[i] = i;
    ck_assert_int_eq(search_minimize(&set, answer, world), expect_finished);
    ck_assert(world->fails(world, &set));
    return set;
}

static void assert_minimal(const struct world *world, struct item_set *set)
{
    for (size_t left_out = 0; left_out < set->count; left_out++) {
        struct item_set rest = item_set_copy(set);
        for (size_t i = left_out + 1; i < set->count; i++)
            rest.items[i - 1] = set->items[i];
        rest.count--;
        ck_assert(!world->fails(world, &rest));
        item_set_free(&rest);
    }
    item_set_free(set);
}

static size_t halvings(size_t count)
{
    size_t steps = 0;
    while (((size_t)1 << steps) < count)
        steps++;
    return steps;
}

START_TEST(finds_exactly_the_culprits_in_few_questions)
{
    size_t culprits = 1 + (size_t)_i / (SEEDS / MOST_CULPRITS);
    struct world world = make_world(_i, MOST_ITEMS, culprits);
    struct item_set set = search(&world, true);
    ck_assert_uint_eq(set.count, culprits);
    size_t one_search = halvings(world.item_count) + 1;
    ck_assert_uint_le(world.questions, culprits == 1 ? one_search : (culprits + 1) * one_search + culprits);
    assert_minimal(&world, &set);
}
END_TEST

START_TEST(ends_on_one_of_two_independent_causes)
{
    struct world world = make_world(_i, MOST_ITEMS, 1 + (size_t)_i / 2 % MOST_CULPRITS);
    world.fails = two_causes;
    struct item_set set = search(&world, true);
    ck_assert_uint_eq(set.count, world.group_size);
    assert_minimal(&world, &set);
}
END_TEST

START_TEST(is_minimal_even_when_more_items_can_hide_the_failure)
{
    struct world world = make_world(_i, 500, 1 + (size_t)_i / 2 % MOST_CULPRITS);
    world.fails = hidden_cause;
    struct item_set set = search(&world, true);
    assert_minimal(&world, &set);
}
END_TEST

START_TEST(a_stopped_search_keeps_the_smallest_failure)
{
    struct world world = make_world(_i * 10, MOST_ITEMS, 1 + (size_t)_i % MOST_CULPRITS);
    world.stop_after = 1 + draw(&world, 12);
    struct item_set set = search(&world, false);
    ck_assert_uint_eq(set.count, world.smallest_failure);
    item_set_free(&set);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("search");
    TCase *properties = tcase_create("properties");
    tcase_add_loop_test(properties, finds_exactly_the_culprits_in_few_questions, 0, SEEDS);
    tcase_add_loop_test(properties, ends_on_one_of_two_independent_causes, 0, SEEDS / 4);
    tcase_add_loop_test(properties, is_minimal_even_when_more_items_can_hide_the_failure, 0, SEEDS / 4);
    tcase_add_loop_test(properties, a_stopped_search_keeps_the_smallest_failure, 0, SEEDS / 10);
    suite_add_tcase(suite, properties);
    return suite;
}

#include "bisect/search.h"

#include <string.h>

#include "shared/support/list.h"

struct known_answer {
    struct item_set set;
    bool fails;
};

struct search {
    search_oracle *oracle;
    void *user;
    LIST(struct known_answer) answers;
    struct item_set smallest; // that has failed; it belongs to `answers`
    bool stopped;
};

static struct item_set slice(const struct item_set *set, size_t start, size_t end)
{
    return (struct item_set){set->items + start, end - start};
}

static struct item_set join(struct item_set low, struct item_set high)
{
    struct item_set joined = {must_allocate(low.count + high.count + 1, sizeof(size_t)), 0};
    for (size_t i = 0; i < low.count; i++)
        joined.items[joined.count++] = low.items[i];
    for (size_t i = 0; i < high.count; i++)
        joined.items[joined.count++] = high.items[i];
    return joined;
}

struct item_set item_set_copy(const struct item_set *set)
{
    return join(*set, (struct item_set){0});
}

static int compare_items(const void *left, const void *right)
{
    return ORDER(*(const size_t *)left, *(const size_t *)right);
}

bool item_set_contains(const struct item_set *set, size_t item)
{
    return set->count > 0 && bsearch(&item, set->items, set->count, sizeof item, compare_items);
}

bool item_set_includes(const struct item_set *whole, const struct item_set *part)
{
    for (size_t i = 0; i < part->count; i++) {
        if (!item_set_contains(whole, part->items[i]))
            return false;
    }
    return true;
}

void item_set_free(struct item_set *set)
{
    free(set->items);
    *set = (struct item_set){0};
}

// Takes the set.
static void remember(struct search *search, struct item_set set, bool fails)
{
    LIST_ADD(search->answers) = (struct known_answer){set, fails};
    if (fails && (!search->smallest.items || set.count < search->smallest.count))
        search->smallest = set;
}

static const struct known_answer *recall(const struct search *search, const struct item_set *set)
{
    LIST_EACH (answer, search->answers)
        if (answer->set.count == set->count && memcmp(answer->set.items, set->items, set->count * sizeof(size_t)) == 0)
            return answer;
    return NULL;
}

// Whether the two parts fail together. Once the search is stopped nothing new fails, so every loop runs out.
static bool fails(struct search *search, struct item_set low, struct item_set high, struct search_progress progress)
{
    struct item_set set = join(low, high);
    const struct known_answer *known = recall(search, &set);
    if (known || search->stopped || set.count == 0) {
        item_set_free(&set);
        return known && known->fails;
    }
    enum answer answer = search->oracle(search->user, &set, progress);
    search->stopped = answer == ANSWER_STOP;
    remember(search, set, answer == ANSWER_FAILS);
    return answer == ANSWER_FAILS;
}

// Supposes that there is one culprit, so a half that passes puts it in the other half. When that is wrong, the halves
// that failed on the way have still narrowed the search.
static void halve(struct search *search)
{
    const struct item_set nothing = {0};
    struct item_set window = search->smallest;
    while (window.count > 1) {
        struct item_set low = slice(&window, 0, window.count / 2);
        struct item_set high = slice(&window, low.count, window.count);
        window = fails(search, high, nothing, (struct search_progress){window.count, 0}) ? high : low;
    }
    fails(search, window, nothing, (struct search_progress){1, 0});
}

// The length of the shortest start of `rest` that fails with `found`. All of it does, and none of it does not.
static size_t shortest_failing_start(struct search *search, struct item_set rest, struct item_set found)
{
    size_t passing = 0;
    size_t failing = rest.count;
    while (failing - passing > 1) {
        size_t middle = passing + (failing - passing) / 2;
        if (fails(search, slice(&rest, 0, middle), found, (struct search_progress){failing - passing, found.count}))
            failing = middle;
        else
            passing = middle;
    }
    return failing;
}

// The last item of the shortest start that fails is needed, and nothing after it is.
static void find_one_by_one(struct search *search)
{
    struct item_set rest = search->smallest;
    struct item_set found = {0};
    while (rest.count > 0 &&
           !fails(search, (struct item_set){0}, found, (struct search_progress){rest.count, found.count})) {
        size_t length = shortest_failing_start(search, rest, found);
        struct item_set more = join(slice(&rest, length - 1, length), found);
        item_set_free(&found);
        found = more;
        rest.count = length - 1;
    }
    item_set_free(&found);
}

// Allowing more can also hide a failure, so an item that was needed among many may not be needed among few.
static bool drop_one(struct search *search)
{
    struct item_set set = search->smallest;
    for (size_t i = 0; i < set.count; i++) {
        if (fails(search, slice(&set, 0, i), slice(&set, i + 1, set.count), (struct search_progress){0, set.count}))
            return true;
    }
    return false;
}

bool search_minimize(struct item_set *set, search_oracle *oracle, void *user)
{
    struct search search = {.oracle = oracle, .user = user};
    remember(&search, item_set_copy(set), true);
    halve(&search);
    if (!search.stopped)
        find_one_by_one(&search);
    while (!search.stopped && drop_one(&search))
        continue;

    item_set_free(set);
    *set = item_set_copy(&search.smallest);
    LIST_EACH (answer, search.answers)
        item_set_free(&answer->set);
    LIST_FREE(search.answers);
    return !search.stopped;
}

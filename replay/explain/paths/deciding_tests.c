// Names the tests that lead to each block by what they read, so that they are known again in an edited method.
#include "replay/explain/paths/paths.h"

struct test_set tests_of_either(struct test_set a, struct test_set b)
{
    for (unsigned i = 0; i < TEST_SET_WORDS; i++)
        a.words[i] |= b.words[i];
    return a;
}

struct test_set tests_of_both(struct test_set a, struct test_set b)
{
    for (unsigned i = 0; i < TEST_SET_WORDS; i++)
        a.words[i] &= b.words[i];
    return a;
}

bool tests_include(struct test_set all, struct test_set some)
{
    struct test_set both = tests_of_both(all, some);
    return memcmp(&both, &some, sizeof both) == 0;
}

bool path_has_left_test(const struct path *earlier, const struct path *now)
{
    return earlier->has_sure_tests && now->has_sure_tests && tests_include(earlier->tests, now->tests) &&
           !tests_include(now->tests, earlier->tests);
}

// `left` counts the values that it may still look at.
static uint64_t hash_of_value(const struct memory *memory, uint32_t value, unsigned *left)
{
    uint64_t sum = 0;
    struct origins origins = value_own_origins(memory->values, *left > 0 ? value : NONE);
    LIST_EACH (each, origins) {
        const struct value *origin = *each;
        if (origin->action == DOES_JOIN || *left == 0)
            continue;
        --*left;
        bool has_member = origin->action == DOES_CALL || origin->action == DOES_LOAD_FIELD;
        const char *member = has_member ? memory_member_name(memory, origin) : "";
        uint64_t hash = hash_pair(hash_pair(origin->action, (uint64_t)origin->number), hash_64(member, strlen(member)));
        for (uint32_t i = 0; i < origin->operand_count; i++)
            hash = hash_pair(hash, hash_of_value(memory, value_operand(memory->values, origin, i), left));
        sum += hash;
    }
    return sum;
}

// 0 if it decides nothing.
static uint64_t hash_of_edge(const struct paths *paths, const struct il_edge *edge)
{
    enum {
        VALUE_LIMIT = 8
    };
    const struct il_blocks *blocks = &paths->blocks;
    struct test test = test_on_edge(blocks, &paths->values, edge);
    if (test.value == NONE)
        return 0;
    // The cases of a switch were added one after the other, and the way past it last.
    const struct il_edge *past = il_edge_at(blocks, blocks->all.items[edge->ends[BACKWARD]].first_edge[FORWARD]);
    uint64_t way = test.relation != IS_UNRELATED || edge == past
                       ? 0
                       : (uint64_t)(il_edge_at(blocks, past->next[FORWARD]) - edge) + 1;
    const uint64_t parts[] = {test.relation, way, hash_of_value(&paths->memory, test.value, &(unsigned){VALUE_LIMIT}),
                              hash_of_value(&paths->memory, test.other, &(unsigned){VALUE_LIMIT})};
    return hash_64(parts, sizeof parts);
}

void paths_find_tests(struct paths *paths, const struct frame *frames)
{
    const struct il_blocks *blocks = &paths->blocks;
    const struct statements *statements = paths->values.statements;
    LIST_EACH (number, blocks->order) {
        struct il_block *block = &blocks->all.items[*number];
        if (block->dominator != NONE)
            block->tests = blocks->all.items[block->dominator].tests;
        const struct frame *frame = &frames[statements->nodes.items[statements->steps.items[block->first].node].frame];
        if (block->arm != *number || strcmp(frame->assembly, frames->assembly) != 0)
            continue;
        uint64_t sum = 0;
        EACH_EDGE (edge, blocks, block, BACKWARD)
            sum += hash_of_edge(paths, edge);
        // Tests of one value for several types look alike, and only those before them tell them apart.
        uint64_t hash = hash_pair(sum, hash_64(&block->tests, sizeof block->tests));
        for (unsigned i = 0; sum != 0 && i < TEST_SET_WORDS; i++)
            block->tests.words[i] |= (uint64_t)1 << (hash >> 8 * i) % 64;
    }
}

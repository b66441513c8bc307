#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "shared/collection/index.h"
#include "tests/unit/collections.h"

static struct selection selection;
static struct error error;

static struct reading *read_numbers(const char *paths, const char *numbers)
{
    selection_free(&selection);
    ck_assert_msg(selection_add_numbers(&selection, numbers, &error), "%s", error.text);
    return read_selected(paths, &selection);
}

static void build_index(const char *path)
{
    uint64_t count;
    ck_assert_msg(index_build(path, NULL, &count, &error), "%s", error.text);
}

// By this process, with any kind of read.
static uint64_t bytes_read(void)
{
    FILE *file = fopen("/proc/self/io", "r");
    char line[100];
    ck_assert(file != NULL && fgets(line, sizeof line, file) != NULL);
    fclose(file);
    return strtoull(line + strlen("rchar:"), NULL, 10);
}

START_TEST(numbers_run_across_inputs)
{
    struct span all = made_collection(9, 10);
    save("a.mc", contexts_of(all, 1, 4));
    save("b.mc", contexts_of(all, 5, 9));
    struct reading *reading = read_numbers("a.mc b.mc", "6,4-5");
    ck_assert_str_eq(summary_of(reading), "4 5 6");
    assert_same_bytes(reading->bytes, contexts_of(all, 4, 6));
    selection.inverted = true;
    ck_assert_str_eq(summary_of(read_selected("a.mc b.mc", &selection)), "1 2 3 7 8 9");
    ck_assert_str_eq(summary_of(read_numbers("a.mc b.mc", "/dev/null")), "");
}
END_TEST

START_TEST(a_number_past_the_end_is_reported)
{
    save("a.mc", made_collection(3, 10));
    struct reading *reading = read_numbers("a.mc", "3-5");
    ck_assert_str_eq(summary_of(reading), "3");
    ck_assert_str_eq(warnings(), "context 4 is past the end: there are 3 contexts\n");
    ck_assert(read_numbers("a.mc", "7")->failed);
    selection.inverted = true;
    ck_assert_str_eq(summary_of(read_selected("a.mc", &selection)), "1 2 3");
    assert_mentions(warnings(), "context 7 is past the end");
}
END_TEST

START_TEST(damage_that_is_not_selected_is_only_a_warning)
{
    struct span all = made_collection(3, 10);
    save("a.mc", all);
    struct span changed = load("a.mc");
    ((uint8_t *)changed.bytes)[contexts_of(all, 1, 1).size] = 'x';
    save("a.mc", changed);
    ck_assert_str_eq(summary_of(read_numbers("a.mc", "3")), "3");
    assert_mentions(warnings(), "context 2 at offset");
    ck_assert_str_eq(summary_of(read_numbers("a.mc", "2")), "!2");
}
END_TEST

static void save_named(void)
{
    struct buffer all = {0};
    append_context(&all, (struct recipe){.seed = 1, .name = "A:Run()", .tier = TIER_0, .samples = 5});
    append_context(&all, (struct recipe){.seed = 2, .name = "A:Run()", .tier = TIER_1, .samples = 70});
    append_context(&all, (struct recipe){.seed = 3, .name = "B:Idle()", .tier = TIER_1});
    append_context(&all, (struct recipe){.seed = 4, .name = "B:Run()", .tier = TIER_1, .samples = 90});
    append_context(&all, (struct recipe){.seed = 5, .name = "C:Run()", .tier = TIER_0, .samples = 5});
    save("a.mc", span_of(&all));
    buffer_free(&all);
}

START_TEST(a_filter_must_match)
{
    save_named();
    ck_assert(filter_add(&selection.filter, FILTER_METHOD, "*:Run", &error));
    ck_assert(filter_add(&selection.filter, FILTER_TIER, "optimized", &error));
    ck_assert_str_eq(summary_of(read_selected("a.mc", &selection)), "2 4");
    ck_assert(filter_add(&selection.filter, FILTER_ASSEMBLY, "Absent", &error));
    struct reading *reading = read_selected("a.mc", &selection);
    ck_assert(reading->failed);
    assert_mentions(reading->error.text, "no context matches --method '*:Run' --tier 'optimized' --assembly 'Absent'");
}
END_TEST

START_TEST(the_hottest_come_first)
{
    save_named();
    ck_assert(selection_set_hottest(&selection, "1", &error));
    struct reading *reading = read_selected("a.mc", &selection);
    assert_same_bytes(reading->bytes, contexts_of(load("a.mc"), 4, 4));
    ck_assert(selection_set_hottest(&selection, "100", &error));
    feed_standard_input(load("a.mc"));
    ck_assert_str_eq(summary_of(read_selected("-", &selection)), "4 2 1 5");
    ck_assert(filter_add(&selection.filter, FILTER_METHOD, "Idle", &error));
    reading = read_selected("a.mc", &selection);
    ck_assert(reading->failed);
    assert_mentions(reading->error.text, "though the run was sampled");
    ck_assert_ptr_null(strstr(reading->error.text, "--sample"));
    filter_free(&selection.filter);
    ck_assert(selection_add_numbers(&selection, "3", &error));
    assert_mentions(read_selected("a.mc", &selection)->error.text, "though the run was sampled");
    save("b.mc", made_collection(3, 10));
    assert_mentions(read_selected("b.mc", &selection)->error.text, "--sample");
}
END_TEST

START_TEST(bad_arguments_are_refused)
{
    static const char *const shards[] = {"", "1", "0/4", "5/4", "1/0", "-1/4", "1/4x", "1/-4", "/4", "1/99999999999"};
    for (size_t i = 0; i < COUNT_OF(shards); i++)
        ck_assert_msg(!selection_set_shard(&selection, shards[i], &error), "%s", shards[i]);
    static const char *const counts[] = {"", "0", "-1", "2x"};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        ck_assert_msg(!selection_set_hottest(&selection, counts[i], &error), "%s", counts[i]);
}
END_TEST

START_TEST(an_index_spares_reading_the_rest)
{
    struct span all = made_collection(2000, 6000);
    const char *path = _i ? "a.mch.gz" : "a.mch";
    save_contexts(path, all);
    build_index(path);
    save("b.mc", contexts_of(all, 1, 2));
    uint64_t before = bytes_read();
    struct reading *reading = read_numbers(_i ? "a.mch.gz b.mc" : "a.mch b.mc", "1500,2002");
    ck_assert_uint_lt(bytes_read() - before, _i ? all.size / 2 : all.size / 50);
    ck_assert_str_eq(summary_of(reading), "1500 2002");
    assert_same_bytes(contexts_of(span_of(&reading->bytes), 1, 1), contexts_of(all, 1500, 1500));
    ck_assert_str_eq(warnings(), "");
    ck_assert_msg(index_verify(path, &error), "%s", error.text);
}
END_TEST

START_TEST(a_stale_index_is_never_trusted)
{
    // All are of one size, so every offset in the index still leads to a context.
    struct buffer old = {0};
    struct buffer new = {0};
    for (uint32_t i = 1; i <= 40; i++) {
        append_context(&old, (struct recipe){.seed = i, .size = 10000});
        uint32_t seeds[] = {i + 100, i == 30 ? 31 : i == 31 ? 30 : i, i, i};
        if (_i != 2 || i != 3)
            append_context(&new, (struct recipe){.seed = seeds[_i], .size = 10000});
    }
    if (_i == 3)
        append_context(&new, (struct recipe){0});
    save("a.mch", span_of(&old));
    build_index("a.mch");
    save("a.mch", span_of(&new));
    struct reading *reading = read_numbers("a.mch", "30");
    assert_same_bytes(reading->bytes, contexts_of(span_of(&new), 30, 30));
    assert_mentions(warnings(), "a.mch.mct, which is stale");
    ck_assert(!index_verify("a.mch", &error));
    buffer_free(&old);
    buffer_free(&new);
}
END_TEST

START_TEST(no_damage_to_an_index_changes_what_is_read)
{
    struct span all = made_collection(6, 20000);
    struct span wanted = contexts_of(all, 5, 5);
    save("a.mch", all);
    build_index("a.mch");
    struct span index = load("a.mch.mct");
    bool cuts = _i;
    for (size_t at = 0; at < index.size; at++) {
        ((uint8_t *)index.bytes)[at] ^= 1U << at % 8;
        save("a.mch.mct", (struct span){index.bytes, cuts ? at : index.size});
        ((uint8_t *)index.bytes)[at] ^= 1U << at % 8;
        struct reading *reading = read_numbers("a.mch", "5");
        assert_same_bytes(reading->bytes, wanted);
        ck_assert(!index_verify("a.mch", &error));
    }
}
END_TEST

START_TEST(a_damaged_collection_gets_no_index)
{
    save("a.mch", (struct span){made_collection(3, 100).bytes, 600});
    uint64_t count;
    ck_assert(!index_build("a.mch", keep_warning, &count, &error));
    assert_mentions(warnings(), "cut short");
    ck_assert_uint_eq(count_files("."), 1);
}
END_TEST

enum {
    SHARD_COUNT = 4,
    SHARDED_COUNT = 400
};

// Returns a hash of which shard has which context.
static uint64_t assert_even_shards(const char *paths, struct span all, size_t selected)
{
    uint8_t owners[SHARDED_COUNT + 1] = {0};
    size_t count = 0;
    selection.shard_count = SHARD_COUNT;
    for (selection.shard = 1; selection.shard <= SHARD_COUNT; selection.shard++) {
        struct reading *reading = read_selected(paths, &selection);
        size_t at = 0;
        for (char *text = (char *)summary_of(reading); *text != '\0'; count++) {
            size_t number = strtoul(text, &text, 10);
            ck_assert(number >= 1 && number <= selected && owners[number] == 0);
            owners[number] = (uint8_t)selection.shard;
            struct span context = contexts_of(all, number, number);
            ck_assert_mem_eq(reading->bytes.bytes + at, context.bytes, context.size);
            at += context.size;
        }
        size_t largest = contexts_of(all, 6, 6).size;
        ck_assert_int_le(labs((long)at - (long)contexts_of(all, 1, selected).size / SHARD_COUNT), largest);
    }
    ck_assert_uint_eq(count, selected);
    return hash_64(owners, sizeof owners);
}

START_TEST(shards_split_the_inputs_evenly)
{
    struct span all = made_collection(SHARDED_COUNT, 20000);
    save("a.mch", contexts_of(all, 1, 130));
    save("empty.mch", (struct span){0});
    save_contexts("b.mch.gz", contexts_of(all, 131, SHARDED_COUNT));
    uint64_t unindexed = assert_even_shards("a.mch empty.mch b.mch.gz", all, SHARDED_COUNT);
    build_index("a.mch");
    build_index("b.mch.gz");
    ck_assert_uint_eq(assert_even_shards("a.mch empty.mch b.mch.gz", all, SHARDED_COUNT), unindexed);

    append_foreign_gzip("unmeasured.gz", contexts_of(all, 1, 50));
    assert_even_shards("unmeasured.gz", all, 50);
    ck_assert(selection_add_numbers(&selection, "1-40", &error));
    assert_even_shards("a.mch", all, 40);
}
END_TEST

START_TEST(a_shard_reads_only_its_part)
{
    struct span all = made_collection(1000, 6000);
    save("a.mch", all);
    build_index("a.mch");
    ck_assert(selection_set_shard(&selection, "7/10", &error));
    uint64_t before = bytes_read();
    ck_assert_uint_gt(read_selected("a.mch", &selection)->counts.contexts, 90);
    ck_assert_uint_lt(bytes_read() - before, all.size / 7);
}
END_TEST

START_TEST(damage_falls_to_exactly_one_shard)
{
    struct span all = made_collection(5, 100);
    save("a.mch", (struct span){all.bytes, all.size - 1});
    selection.shard_count = (uint32_t)_i;
    struct reader_counts total = {0};
    for (selection.shard = 1; selection.shard <= selection.shard_count; selection.shard++) {
        struct reader_counts counts = read_selected("a.mch", &selection)->counts;
        total.contexts += counts.contexts;
        total.damaged += counts.damaged;
    }
    ck_assert_uint_eq(total.contexts, 4);
    ck_assert_uint_eq(total.damaged, 1);
}
END_TEST

static uint64_t fingerprint_of(const char *paths)
{
    struct inputs inputs = inputs_of(paths);
    char text[IDENTITY_TEXT_SIZE];
    ck_assert(selection_fingerprint(&selection, &inputs, text, &error));
    inputs_free(&inputs);
    return hash_64(text, sizeof text);
}

START_TEST(a_fingerprint_follows_contents_and_selection)
{
    struct span all = made_collection(8, 100);
    save("a.mch", contexts_of(all, 1, 1));
    save("copy.mch", contexts_of(all, 1, 1));
    save("same-size.mch", contexts_of(all, 8, 8));
    uint64_t original = fingerprint_of("a.mch");
    ck_assert(selection_set_shard(&selection, "2/3", &error));
    ck_assert_uint_eq(fingerprint_of("copy.mch"), original);
    ck_assert_uint_ne(fingerprint_of("same-size.mch"), original);
    ck_assert_uint_ne(fingerprint_of("a.mch copy.mch"), original);
    ck_assert(filter_add(&selection.filter, FILTER_TIER, "Tier1", &error));
    ck_assert_uint_ne(fingerprint_of("a.mch"), original);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("selection");
    TCase *tests = add_case_in_folder(suite, "selection");
    tcase_add_test(tests, numbers_run_across_inputs);
    tcase_add_test(tests, a_number_past_the_end_is_reported);
    tcase_add_test(tests, damage_that_is_not_selected_is_only_a_warning);
    tcase_add_test(tests, a_filter_must_match);
    tcase_add_test(tests, the_hottest_come_first);
    tcase_add_test(tests, bad_arguments_are_refused);
    tests = add_case_in_folder(suite, "index");
    tcase_add_loop_test(tests, an_index_spares_reading_the_rest, 0, 2);
    tcase_add_loop_test(tests, a_stale_index_is_never_trusted, 0, 4);
    tcase_add_loop_test(tests, no_damage_to_an_index_changes_what_is_read, 0, 2);
    tcase_add_test(tests, a_damaged_collection_gets_no_index);
    tests = add_case_in_folder(suite, "shards");
    tcase_add_test(tests, shards_split_the_inputs_evenly);
    tcase_add_test(tests, a_shard_reads_only_its_part);
    tcase_add_loop_test(tests, damage_falls_to_exactly_one_shard, 1, 12);
    tcase_add_test(tests, a_fingerprint_follows_contents_and_selection);
    return suite;
}

#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "record/launch/lone_file.h"
#include "shared/collection/index.h"
#include "shared/collection/merge.h"
#include "shared/collection/samples.h"
#include "shared/format/context_list.h"
#include "tests/unit/collections.h"

static struct merge_counts counts;
static struct error error;

static void add(const char *path, struct recipe recipe)
{
    struct buffer context = {0};
    append_context(&context, recipe);
    append_to_file(path, span_of(&context));
    buffer_free(&context);
}

static bool try_merge(const char *paths, const char *output, struct merge_options options)
{
    struct inputs inputs = inputs_of(paths);
    options.warn = keep_warning;
    bool merged = merge_collections(&inputs, output, &options, &counts, &error);
    inputs_free(&inputs);
    return merged;
}

static void merge(const char *paths, const char *output, struct merge_options options)
{
    ck_assert_msg(try_merge(paths, output, options), "%s", error.text);
}

// Each context as its seed, "t" if it is thin, and its samples after a colon.
static void assert_holds(const char *path, const char *expected)
{
    struct reading *reading = read_selected(path, NULL);
    ck_assert(!reading->failed && reading->counts.damaged == 0);
    struct buffer text = {0};
    for (size_t number = 1; number <= reading->counts.contexts; number++) {
        struct span bytes = contexts_of(span_of(&reading->bytes), number, number);
        struct context context;
        ck_assert(context_open(&context, bytes.bytes, bytes.size, CHECK_EVERYTHING, &error));
        buffer_printf(&text, "%s%u%s", number > 1 ? " " : "", context.notes.header.compile_number,
                      context.has_results ? "" : "t");
        if (samples_section(&context).size > 0)
            buffer_printf(&text, ":%u", (unsigned)samples_count(samples_section(&context)));
    }
    ck_assert_str_eq(buffer_text(&text), expected);
    buffer_free(&text);
}

START_TEST(a_plain_merge_joins_the_bytes_and_can_index_them)
{
    struct span all = made_collection(3000, 500);
    save("a.mc", contexts_of(all, 1, 1000));
    save("b.mc", contexts_of(all, 1001, 3000));
    merge("a.mc b.mc", "out.mch", (struct merge_options){.index = true});
    struct span merged = load("out.mch");
    assert_same_bytes(merged, all);
    ck_assert(counts.saved == 3000 && counts.bytes == all.size);
    ck_assert(load("out.mch.mct").size > 0 && index_verify("out.mch", &error));

    merge("b.mc out.mch a.mc", "out.mch", (struct merge_options){.thin = true, .dedup = DEDUP_IDENTITY});
    ck_assert(counts.loaded == 6000 && counts.saved == 3000 && counts.duplicates == 3000);
    ck_assert_msg(index_verify("out.mch", &error), "%s", error.text);
}
END_TEST

START_TEST(dedup_keeps_crashes_and_prefers_results)
{
    add("a.mc", (struct recipe){.seed = 1, .thin = true, .samples = 2});
    add("a.mc", (struct recipe){.seed = 2});
    add("a.mc", (struct recipe){.seed = 2, .ending = ENDING_CRASHED, .thin = true});
    add("a.mc", (struct recipe){.seed = 1, .run_id = 2, .samples = 3});
    add("a.mc", (struct recipe){.seed = 2, .run_id = 2, .thin = true});
    merge("a.mc", "out.mch", (struct merge_options){.dedup = DEDUP_IDENTITY});
    assert_holds("out.mch", "2 2t 1:5");
    ck_assert(counts.saved == 3 && counts.duplicates == 2);
    merge("a.mc", "out.mch", (struct merge_options){.dedup = DEDUP_IDENTITY, .thin = true});
    assert_holds("out.mch", "1t:5 2t 2t");
}
END_TEST

START_TEST(loose_keeps_one_for_each_method_and_tier)
{
    add("a.mc", (struct recipe){.seed = 1, .name = "A:M()", .tier = TIER_0});
    add("a.mc", (struct recipe){.seed = 2, .name = "A:M()", .tier = TIER_1});
    add("a.mc", (struct recipe){.seed = 3, .name = "A:M()", .tier = TIER_1, .samples = 4});
    add("a.mc", (struct recipe){.seed = 4, .name = "B:M()", .tier = TIER_1});
    add("a.mc", (struct recipe){.seed = 5, .name = "B:M()", .tier = TIER_1, .ending = ENDING_CRASHED});
    add("a.mc", (struct recipe){.seed = 6, .name = "B:M()", .tier = TIER_1, .ending = ENDING_CRASHED});
    merge("a.mc", "out.mch", (struct merge_options){.dedup = DEDUP_IDENTITY});
    assert_holds("out.mch", "1 2 3:4 4 5 6");
    merge("a.mc", "out.mch", (struct merge_options){.dedup = DEDUP_LOOSE});
    assert_holds("out.mch", "1 2:4 4 5 6");
}
END_TEST

// The samples of the only context, as "OFFSET:COUNT" and "native:COUNT".
static void assert_places(const char *path, const char *expected)
{
    struct span bytes = load(path);
    struct context context;
    ck_assert(context_open(&context, bytes.bytes, bytes.size, CHECK_EVERYTHING, &error));
    struct buffer text = {0};
    struct span rest = context.notes.sections[NOTE_SAMPLE_PLACES];
    for (struct stored_place place; sample_places_next(&rest, &place);)
        buffer_printf(&text, "%s%u:%u ", place.compile_number ? "" : "native", place.place, (unsigned)place.samples);
    ck_assert_str_eq(buffer_text(&text), expected);
    buffer_free(&text);
}

START_TEST(places_are_joined_only_in_the_same_code)
{
    for (uint32_t run = 1; run <= 3; run++) {
        uint32_t seed = run < 3 ? 1 : 2;
        struct side_file_header header = {SIDE_FILE_OPENING_2, run, seed, {.samples = 100}};
        const struct {
            uint32_t compile_number, place;
            uint64_t samples;
        } places[] = {{seed, 8 * run, 1}, {0, NATIVE_IN_JIT, 5}, {0}, {seed, 8 * run, run}};
        char path[32];
        snprintf(path, sizeof path, "%u.mc", run);
        add(path, (struct recipe){.seed = seed, .run_id = run});
        snprintf(path, sizeof path, "%u" SIDE_FILE_SUFFIX, run);
        save(path, (struct span){(const uint8_t *)&header, sizeof header});
        append_to_file(path, (struct span){(const uint8_t *)places, sizeof places});
    }
    merge("1.mc 2.mc 1.mc", "out.mch", (struct merge_options){.dedup = DEDUP_IDENTITY});
    assert_holds("out.mch", "1:5");
    assert_places("out.mch", "native0:5 8:2 native0:5 16:3 ");
    merge("1.mc 3.mc", "out.mch", (struct merge_options){.dedup = DEDUP_LOOSE});
    assert_holds("out.mch", "1:6");
    assert_places("out.mch", "native0:5 8:2 native0:5 ");
}
END_TEST

// The file holds no context at all, so reading it would fail.
START_TEST(a_lone_file_is_moved_unread_if_its_list_is_whole)
{
    static const struct listed_context lists[][2] = {
        {{0, 3, {{1}}}, {3, 2, {{4}}}},
        {{0, 3, {{1}}}, {3, 1, {{4}}}},
        {{0, 2, {{1}}}, {3, 2, {{4}}}},
        {{0, 3, {{1}}}, {3, 2, {{1}}}},
    };
    save("a.mc", (struct span){(const uint8_t *)"12345", 5});
    save("a" CONTEXT_LIST_SUFFIX, (struct span){(const uint8_t *)lists[_i], sizeof lists[_i]});
    struct inputs inputs = inputs_of("a.mc");
    ck_assert_int_eq(lone_file_move(&inputs, "out.mch", &counts, &error), _i == 0 ? MOVE_DONE : MOVE_UNSUITABLE);
    ck_assert_uint_eq(count_files("."), _i == 0 ? 3 : 2);
    inputs_free(&inputs);
}
END_TEST

START_TEST(without_notes_only_copies_are_dropped)
{
    for (uint32_t i = 0; i < 5; i++)
        add("a.mc", (struct recipe){.seed = i % 3, .foreign = true});
    merge("a.mc", "out.mch", (struct merge_options){.dedup = DEDUP_LOOSE});
    ck_assert(counts.saved == 3 && counts.without_notes == 5);
}
END_TEST

START_TEST(samples_add_up_whatever_the_output)
{
    add("a.mc", (struct recipe){.seed = 1, .run_id = 1});
    add("a.mc", (struct recipe){.seed = 2, .run_id = 1, .samples = 10});
    add("b.mc", (struct recipe){.seed = 2, .run_id = 2, .samples = 20});
    add("b.mc", (struct recipe){.seed = 1, .run_id = 2, .samples = 3});
    static const char *const outputs[] = {"out.mch", "out.mch.gz", "-"};
    fflush(stdout);
    ck_assert_int_eq(dup2(open("piped", O_CREAT | O_WRONLY, 0600), STDOUT_FILENO), STDOUT_FILENO);
    feed_standard_input(load("b.mc"));
    merge("a.mc - b.mc", outputs[_i], (struct merge_options){.dedup = DEDUP_IDENTITY, .index = true});
    const char *written = _i == 2 ? "piped" : outputs[_i];
    assert_holds(written, "1:3 2:30");
    ck_assert_msg(index_verify(written, &error), "%s", error.text);
}
END_TEST

START_TEST(two_versions_are_joined_and_never_duplicates)
{
    add("a.mc", (struct recipe){.seed = 1, .guid = 0xaa});
    add("b.mc", (struct recipe){.seed = 2, .guid = 0xbb});
    add("b.mc", (struct recipe){.seed = 1, .guid = 0xbb});
    merge("a.mc b.mc", "out.mch", (struct merge_options){.dedup = DEDUP_IDENTITY});
    assert_holds("out.mch", "1 2 1");
}
END_TEST

START_TEST(a_damaged_input_is_replaced_only_on_request)
{
    struct span all = made_collection(3, 10);
    save("a.mc", (struct span){all.bytes, all.size - 1});
    merge("a.mc", "out.mch", (struct merge_options){0});
    ck_assert_uint_eq(counts.damaged, 1);
    assert_mentions(warnings(), "a.mc: context 3 at offset");
    assert_holds("out.mch", "1 2");
    ck_assert(!try_merge("a.mc", "./a.mc", (struct merge_options){0}));
    ck_assert_uint_eq(load("a.mc").size, all.size - 1);
    merge("a.mc", "a.mc", (struct merge_options){.salvage = true});
    assert_holds("a.mc", "1 2");
}
END_TEST

START_TEST(an_output_that_a_search_finds_is_neither_doubled_nor_lost)
{
    add("a.mch", (struct recipe){.seed = 1});
    add("b.mch", (struct recipe){.seed = 2});
    add("b.mch", (struct recipe){.seed = 2});
    for (int round = 0; round < 2; round++) {
        struct inputs inputs = {0};
        ck_assert(inputs_add_pattern(&inputs, "*.mch", false, "a.mch", &error));
        ck_assert(merge_collections(&inputs, "a.mch", &(struct merge_options){.warn = keep_warning}, &counts, &error));
        assert_mentions(warnings(), "a.mch is also an input");
        assert_holds("a.mch", "2 2 1");
        inputs_free(&inputs);
    }
}
END_TEST

START_TEST(an_empty_result_is_written_unless_it_is_unwanted)
{
    save("a.mc", (struct span){0});
    merge("a.mc", "out.mch", (struct merge_options){.index = true, .skip_if_empty = true});
    ck_assert_uint_eq(count_files("."), 1);
    merge("a.mc", "out.mch", (struct merge_options){.index = true, .dedup = DEDUP_IDENTITY});
    ck_assert_uint_eq(load("out.mch").size, 0);
    ck_assert_uint_eq(load("out.mch.mct").size, 12);
}
END_TEST

static long peak_kilobytes(void)
{
    struct rusage usage;
    ck_assert_int_eq(getrusage(RUSAGE_SELF, &usage), 0);
    return usage.ru_maxrss;
}

START_TEST(memory_does_not_grow_with_the_input)
{
    struct span piece = made_collection(100, 10000);
    for (size_t size = 0; size < 100 << 20; size += piece.size)
        append_to_file("a.mc", piece);
    long before = peak_kilobytes();
    merge("a.mc", "out.mch", (struct merge_options){.index = true});
    ck_assert_int_lt(peak_kilobytes() - before, 25 << 10);
    ck_assert(unlink("a.mc") == 0 && unlink("out.mch") == 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("merge");
    TCase *tests = add_case_in_folder(suite, "merge");
    tcase_add_test(tests, a_plain_merge_joins_the_bytes_and_can_index_them);
    tcase_add_test(tests, dedup_keeps_crashes_and_prefers_results);
    tcase_add_test(tests, loose_keeps_one_for_each_method_and_tier);
    tcase_add_test(tests, places_are_joined_only_in_the_same_code);
    tcase_add_loop_test(tests, a_lone_file_is_moved_unread_if_its_list_is_whole, 0, 4);
    tcase_add_test(tests, without_notes_only_copies_are_dropped);
    tcase_add_loop_test(tests, samples_add_up_whatever_the_output, 0, 3);
    tcase_add_test(tests, two_versions_are_joined_and_never_duplicates);
    tcase_add_test(tests, a_damaged_input_is_replaced_only_on_request);
    tcase_add_test(tests, an_output_that_a_search_finds_is_neither_doubled_nor_lost);
    tcase_add_test(tests, an_empty_result_is_written_unless_it_is_unwanted);
    tcase_add_test(tests, memory_does_not_grow_with_the_input);
    return suite;
}

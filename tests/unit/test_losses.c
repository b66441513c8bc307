// Damage that may hide several contexts: what is said of it, and what a number selects after it.
#include <unistd.h>

#include "shared/collection/gzip_member.h"
#include "shared/collection/index.h"
#include "tests/unit/collections.h"

static struct span all;

// Contexts 4 to 7 of 10 are lost to a run of zeros, or with a gzip member.
static void save_damaged(bool packed, bool indexed)
{
    all = made_collection(10, 300);
    size_t start = contexts_of(all, 1, 3).size;
    size_t size = contexts_of(all, 4, 7).size;
    if (packed) {
        static const size_t members[][2] = {{1, 3}, {4, 7}, {8, 10}};
        for (size_t i = 0; i < COUNT_OF(members); i++) {
            save_contexts("member.gz", contexts_of(all, members[i][0], members[i][1]));
            append_to_file("a.mch", load("member.gz"));
            start = i == 0 ? load("a.mch").size + MEMBER_HEADER_SIZE : start;
        }
        size = 8;
    } else {
        save("a.mch", all);
    }
    ck_assert(!indexed || index_build("a.mch", NULL, &(uint64_t){0}, &(struct error){0}));
    struct span file = load("a.mch");
    memset((uint8_t *)file.bytes + start, 0, size);
    save("a.mch", file);
}

static struct reading *read_numbers(const char *paths, const char *numbers, bool inverted)
{
    struct selection selection = {.inverted = inverted};
    ck_assert(selection_add_numbers(&selection, numbers, &(struct error){0}));
    struct reading *reading = read_selected(paths, &selection);
    selection_free(&selection);
    return reading;
}

START_TEST(without_an_index_the_bytes_are_told_and_later_numbers_refused)
{
    save_damaged(_i, false);
    struct reading *reading = read_selected("a.mch", NULL);
    ck_assert_uint_eq(reading->counts.contexts, 6);
    ck_assert_uint_eq(reading->counts.lost.bytes, contexts_of(all, 4, 7).size);
    ck_assert(reading->counts.lost.may_be_more);
    assert_mentions(warnings(), "how many contexts that was is not known");

    ck_assert_str_eq(summary_of(read_numbers("a.mch", "3", false)), "3");
    save("b.mch", all);
    static const char *const later[] = {"5", "9", "2,6", "12"};
    for (size_t i = 0; i < 2 * COUNT_OF(later); i++) {
        reading = read_numbers("a.mch b.mch", later[i / 2], i % 2);
        ck_assert_msg(reading->failed, "%s gave %s", later[i / 2], summary_of(reading));
        assert_mentions(reading->error.text, "a.mch: context");
        assert_mentions(reading->error.text, "hides how many were lost");
    }
}
END_TEST

START_TEST(an_index_gives_the_count_and_keeps_the_numbers)
{
    save_damaged(_i, true);
    struct reading *reading = read_selected("a.mch", NULL);
    ck_assert_str_eq(summary_of(reading), "1 2 3 !4 !5 8 9 10");
    ck_assert(reading->counts.damaged == 4 && !reading->counts.lost.may_be_more);
    assert_mentions(warnings(), "4 of its 10 contexts");

    reading = read_numbers("a.mch", "9", false);
    ck_assert(!reading->failed);
    assert_same_bytes(reading->bytes, contexts_of(all, 9, 9));
    ck_assert_str_eq(summary_of(read_numbers("a.mch", "6", false)), "!6");
}
END_TEST

START_TEST(an_index_counts_what_a_cut_file_lacks)
{
    all = made_collection(10, 300);
    save_contexts("a.mch.gz", all);
    ck_assert(index_build("a.mch.gz", NULL, &(uint64_t){0}, &(struct error){0}));
    ck_assert_int_eq(truncate("a.mch.gz", (off_t)load("a.mch.gz").size / 2), 0);
    struct reading *reading = read_selected("a.mch.gz", NULL);
    ck_assert_uint_eq(reading->counts.contexts + reading->counts.damaged, 10);
    ck_assert_uint_eq(reading->counts.lost.bytes, all.size - reading->counts.bytes);
}
END_TEST

// One flipped bit never moves a number of a plain file. In gzip it may cost the number, but never gives another method.
START_TEST(no_flip_makes_a_number_pick_another_context)
{
    all = made_collection(4, 0);
    if (_i) {
        save_contexts("whole.gz", contexts_of(all, 1, 2));
        save_contexts("rest.gz", contexts_of(all, 3, 4));
        append_to_file("whole.gz", load("rest.gz"));
    }
    struct span file = _i ? load("whole.gz") : made_collection(4, 0);
    size_t size = _i ? file.size - load("rest.gz").size : contexts_of(all, 1, 2).size;
    for (size_t bit = 0; bit < size * 8; bit += 3) {
        ((uint8_t *)file.bytes)[bit / 8] ^= 1 << bit % 8;
        save("a.mch", file);
        ((uint8_t *)file.bytes)[bit / 8] ^= 1 << bit % 8;
        struct reading *reading = read_numbers("a.mch", "3", false);
        struct span third = contexts_of(all, 3, 3);
        bool is_right = reading->bytes.size == third.size && memcmp(reading->bytes.bytes, third.bytes, third.size) == 0;
        bool is_refused = reading->bytes.size == 0 && (reading->failed || reading->counts.damaged > 0);
        if (!is_right && !(_i && is_refused))
            ck_abort_msg("bit %zu gave %s: %s", bit, summary_of(reading), reading->error.text);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("losses");
    TCase *tests = add_case_in_folder(suite, "losses");
    tcase_add_loop_test(tests, without_an_index_the_bytes_are_told_and_later_numbers_refused, 0, 2);
    tcase_add_loop_test(tests, an_index_gives_the_count_and_keeps_the_numbers, 0, 2);
    tcase_add_test(tests, an_index_counts_what_a_cut_file_lacks);
    tcase_add_loop_test(tests, no_flip_makes_a_number_pick_another_context, 0, 2);
    return suite;
}

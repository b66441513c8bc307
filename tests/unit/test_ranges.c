#include <inttypes.h>

#include "tests/unit/collections.h"

#define TEXT(literal)                                   \
    {                                                   \
        (const uint8_t *)(literal), sizeof(literal) - 1 \
    }

static const struct {
    struct span text;
    const char *expected;
} good_lists[] = {
    {TEXT(""), ""},
    {TEXT("\r\n  \n# nothing failed\n"), ""},
    {TEXT("\xff\xfe"), ""},
    {TEXT("3\r\n15\r\n"), "3-3 15-15 "},
    {TEXT("3\r15"), "3-3 15-15 "},
    {TEXT("7"), "7-7 "},
    {TEXT("\xef\xbb\xbf"
          "3\n\n\t15 \n\x1a"),
     "3-3 15-15 "},
    {TEXT("\xff\xfe"
          "3\0\r\0\n\0"
          "1\0"
          "5\0"),
     "3-3 15-15 "},
    {TEXT("\xfe\xff\0"
          "3\0\n\0"
          "1\0"
          "5"),
     "3-3 15-15 "},
    {TEXT("3\0\n\0"
          "1\0"
          "5\0"),
     "3-3 15-15 "},
    {TEXT("15\n3\n15\n4\n"), "3-4 15-15 "},
    {TEXT("5-5\n1 - 3,2-4; 9"), "1-5 9-9 "},
    {TEXT("1-100\n5-6\n"), "1-100 "},
    {TEXT("Context\n\"3\"\n4 Class:Method2()\n6 # was 7\n"), "3-4 6-6 "},
    {TEXT("#3\n#15 Class:Method2()\n# was 7\n#20-#21, #9"), "3-3 9-9 15-15 20-21 "},
    {TEXT("3 #4\n5: Class:Method\n6 <Main>$"), "3-3 5-6 "},
    {TEXT("007\xc2\xa0\n5000000000"), "7-7 5000000000-5000000000 "},
};

static const struct {
    struct span text;
    const char *message;
} bad_lists[] = {
    {TEXT("1\r\n0\r\n"), "line 2: contexts are numbered from 1"},
    {TEXT("8-3"), "8-3 runs backwards"},
    {TEXT("3-"), "has no end"},
    {TEXT("-3"), "'-3' is not a number"},
    {TEXT("1.5"), "'1.5' is not a number"},
    {TEXT("12x"), "'12x' is not a number"},
    {TEXT("1-2-3"), "'1-2-3' is not a number"},
    {TEXT("Run 2\n1"), "line 1: 'Run 2' is not a number"},
    {TEXT("99999999999999999999999"), "too large"},
    {TEXT("# 3\n# 4\n"), "no line has a number"},
    {TEXT("3\n#4\n"), "line 2: some numbers have a '#'"},
    {TEXT("\xff\xfe"
          "3\0\n"),
     "UTF-16"},
    {TEXT("only words\n"), "no line has a number"},
    {TEXT("mc\1\0\0\0"), "not text"},
};

static void assert_ranges(struct ranges *ranges, const char *expected)
{
    struct buffer text = {0};
    for (size_t i = 0; i < ranges->count; i++)
        buffer_printf(&text, "%" PRIu64 "-%" PRIu64 " ", ranges->items[i].first, ranges->items[i].last);
    ck_assert_str_eq(buffer_text(&text), expected);
    buffer_free(&text);
    LIST_FREE(*ranges);
}

START_TEST(lists_are_read_as_people_write_them)
{
    struct ranges ranges = {0};
    struct error error;
    save("list.mcl", good_lists[_i].text);
    ck_assert_msg(ranges_add_argument(&ranges, "list.mcl", &error), "%s", error.text);
    assert_ranges(&ranges, good_lists[_i].expected);
}
END_TEST

START_TEST(a_bad_list_names_its_file_and_fault)
{
    struct ranges ranges = {0};
    struct error error;
    save("list.mcl", bad_lists[_i].text);
    ck_assert(!ranges_add_argument(&ranges, "list.mcl", &error));
    assert_mentions(error.text, "list.mcl: ");
    assert_mentions(error.text, bad_lists[_i].message);
    assert_ranges(&ranges, "");
}
END_TEST

START_TEST(arguments_add_up)
{
    struct ranges ranges = {0};
    struct error error;
    ck_assert(ranges_add_argument(&ranges, "14, 3-8", &error) && ranges_add_argument(&ranges, "9", &error));
    ranges_add(&ranges, 20, 21);
    ranges_add(&ranges, 1, 1);
    ck_assert(!ranges_add_argument(&ranges, "30,0", &error));
    ck_assert(!ranges_add_argument(&ranges, "absent.mcl", &error));
    assert_mentions(error.text, "'absent.mcl' is neither");
    ck_assert(ranges_contain(&ranges, 9) && !ranges_contain(&ranges, 10));
    ck_assert_uint_eq(ranges_next(&ranges, 10), 14);
    ck_assert_uint_eq(ranges_next(&ranges, 22), 0);
    assert_ranges(&ranges, "1-1 3-9 14-14 20-21 ");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("ranges");
    TCase *tests = add_case_in_folder(suite, "ranges");
    tcase_add_loop_test(tests, lists_are_read_as_people_write_them, 0, COUNT_OF(good_lists));
    tcase_add_loop_test(tests, a_bad_list_names_its_file_and_fault, 0, COUNT_OF(bad_lists));
    tcase_add_test(tests, arguments_add_up);
    return suite;
}

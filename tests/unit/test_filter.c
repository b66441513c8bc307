#include "shared/format/filter.h"
#include "tests/unit/collections.h"

#define GENERIC "Ns.List`1[Ns.Pair`2[int,byte[]]]:Add[long](int[],Ns.Box`1[int]):bool:this"

static const struct {
    const char *glob;
    const char *name;
    bool matches;
} method_cases[] = {
    {GENERIC, GENERIC, true},
    {"Ns.List`1:Add", GENERIC, true},
    {"Ns.List`1:Add[long]", GENERIC, true},
    {"Ns.List`1[Ns.Pair`2[int,byte[]]]:Add", GENERIC, true},
    {"Ns.List`1:Add(int[],Ns.Box`1[int])", GENERIC, true},
    {"Ns.List`1:Add(int[],Ns.Box`1[int]):bool", GENERIC, true},
    {"Ns.List`1:Add(int[],*)", GENERIC, true},
    {"*:Add", GENERIC, true},
    {"Add", GENERIC, true},
    {"Ns.*", GENERIC, true},
    {"Ns.List`?:A??", GENERIC, true},
    {"Ns.List`1[int]:Add", GENERIC, false},
    {"Ns.List`1:Add[int]", GENERIC, false},
    {"Ns.List`1:Add(int)", GENERIC, false},
    {"Ns.List`1:Ad", GENERIC, false},
    {"List`1:Add", GENERIC, true},
    {"List:Add", GENERIC, true},
    {"Ns.List:*", GENERIC, true},
    {"*.List:Add", GENERIC, true},
    {"List[*]:Add", GENERIC, true},
    {"Inner:M", "Ns.Outer`1+Inner[int]:M()", true},
    {"Outer+Inner:M", "Ns.Outer`1+Inner[int]:M()", true},
    {"Outer:M", "Ns.Outer`1+Inner[int]:M()", false},
    {"Closure:Invoke", "Ns.Clos`12ure[int]:Invoke()", true},
    {"ist:Add", GENERIC, false},
    {"Lis*:Add", GENERIC, false},
    {"Pair:Add", GENERIC, false},
    {"ns.list`1:add", GENERIC, false},
    {"C:M[int]", "C:Mi()", false},
    {"C:Run", "C:RunAll()", false},
    {"C:Run()", "C:Run():this", true},
    {"C:.ctor", "C:.ctor(int):this", true},
    {"Program:<Main>$", "Program:<Main>$(System.String[])", true},
    {"(dynamicClass):Made", "(dynamicClass):Made(int):int", true},
    {"Tests:adds (fast)", "Tests:adds (fast)():int", true},
    {"C:Gr??e", "C:Größe()", true},
    {"Kit:Fetch", "Ns.Kit+<Fetch>d__3:MoveNext():this", true},
    {"Fetch", "Ns.Kit+<Fetch>d__3:MoveNext():this", true},
    {"Ns.Kit:*", "Ns.Kit+<Fetch>d__3:MoveNext():this", true},
    {"Kit:Fetch(int[])", "Kit+<Fetch>d__3:MoveNext():this", true},
    {"Kit:*(int[])", "Kit+<Fetch>d__3:MoveNext():this", false},
    {"Kit:Fetch", "Kit+<Fetch>d__3:Reset():this", false},
    {"Kit:Fetch", "Kit+<Fetch>d__3:<>m__Finally1():this", true},
    {"Kit:Fetch", "Kit+<FetchAll>d__3:MoveNext():this", false},
    {"Kit:Fetch", "Kit+Inner+<Fetch>d__3:MoveNext():this", false},
    {"Inner:Fetch", "Kit+Inner+<Fetch>d__3:MoveNext():this", true},
    {"Kit:Fetch[int]", "Kit+<Fetch>d__3`1[int]:MoveNext():this", true},
    {"Kit:Fetch[long]", "Kit+<Fetch>d__3`1[int]:MoveNext():this", false},
    {"Kit[int]:Fetch", "Kit`1+<Fetch>d__3[int]:MoveNext():this", true},
    {"Kit:Sum", "Kit+<>c:<Sum>b__1_0(int):int:this", true},
    {"Kit:Sum", "Kit+<>c:.cctor()", false},
    {"Kit:Sum", "Kit+<>c__DisplayClass1_0+<<Sum>b__0>d:MoveNext():this", true},
    {"Kit:Sum", "Kit:<Sum>g__Add|1_0[int](int):int", true},
    {"Kit:Add", "Kit+<<Sum>g__Add|1_0>d:MoveNext():this", true},
    {"Kit:.ctor", "Kit+<>c+<<-ctor>b__1_0>d:MoveNext():this", true},
    {"Program:<Main>$", "Program+<<Main>$>d__0:MoveNext():this", true},
    {"Kit:*.GetEnumerator", "Kit+<System-Collections-Generic-IEnumerable<T>-GetEnumerator>d__2:MoveNext():bool", true},
    {"Kit:Fetch", "Kit+VB$StateMachine_12_Fetch:MoveNext():this", true},
    {"Kit:fetch", "Kit+fetch@12-1:Invoke(int):int:this", true},
    {"Kit:fetch", "Kit+fetch@12-1:.ctor():this", false},
    {"Kit:loop", "Kit:loop@7(int):int", true},
    {"*:x", "x+<:<", false},
    {"bare", "bare", true},
    {"*", "", true},
    {"C:M", "", false},
    {"x", "]):([", false},
};

static const struct {
    const char *glob;
    bool may_match;
} short_name_cases[] = {
    {"Ns.List`1:Add", true},      {"List:Add(int[],Ns.Box`1[int])", true},
    {"List[Ns.Pair*]:Add", true}, {"Ns.Li*Box*", true},
    {"*:bool:this", true},        {"Add[long]", true},
    {"List:Remove", false},       {"Other.*", false},
};

START_TEST(a_short_name_turns_down_only_what_the_whole_name_would)
{
    struct filter filter = {0};
    struct error error;
    ck_assert(filter_add(&filter, FILTER_METHOD, short_name_cases[_i].glob, &error));
    ck_assert_int_eq(filter_takes_method(&filter, GENERIC), short_name_cases[_i].may_match);
    ck_assert_int_eq(filter_may_take_method(&filter, "Ns.List`1:Add"), short_name_cases[_i].may_match);
    filter_free(&filter);
}
END_TEST

START_TEST(method_globs_match_each_short_form)
{
    struct filter filter = {0};
    struct error error;
    ck_assert(filter_add(&filter, FILTER_METHOD, method_cases[_i].glob, &error));
    ck_assert_msg(filter_takes_method(&filter, method_cases[_i].name) == method_cases[_i].matches, "%s against %s",
                  method_cases[_i].glob, method_cases[_i].name);
    filter_free(&filter);
}
END_TEST

START_TEST(values_of_one_kind_are_alternatives)
{
    struct filter filter = {0};
    struct error error;
    ck_assert(filter_takes_assembly(&filter, "Any") && filter_takes_tier(&filter, TIER_UNKNOWN));
    ck_assert(filter_add(&filter, FILTER_ASSEMBLY, "system.*", &error));
    ck_assert(filter_add(&filter, FILTER_ASSEMBLY, "App.dll", &error));
    ck_assert(filter_takes_assembly(&filter, "System.Linq") && filter_takes_assembly(&filter, "App"));
    ck_assert(!filter_takes_assembly(&filter, "App.Tests"));
    ck_assert(filter_takes_method(&filter, "Any:Method()"));
    filter_free(&filter);
}
END_TEST

START_TEST(each_tier_is_taken_by_its_own_name_alone)
{
    struct filter filter = {0};
    struct error error;
    ck_assert(filter_add(&filter, FILTER_TIER, tier_name(_i), &error));
    for (int tier = 0; tier <= UINT8_MAX; tier++)
        ck_assert(filter_takes_tier(&filter, tier) == (tier == _i));
    filter_free(&filter);
}
END_TEST

START_TEST(tiers_may_be_spelled_loosely)
{
    struct filter filter = {0};
    struct error error;
    ck_assert(filter_add(&filter, FILTER_TIER, "instrumented-tier 0", &error));
    ck_assert(filter_add(&filter, FILTER_TIER, "OPTIMIZED", &error));
    for (int tier = 0; tier < TIER_COUNT; tier++)
        ck_assert(filter_takes_tier(&filter, tier) == (tier == TIER_0_INSTRUMENTED || tier_is_optimized(tier)));
    ck_assert(!filter_add(&filter, FILTER_TIER, "Tier2", &error));
    assert_mentions(error.text, "'Tier2'");
    assert_mentions(error.text, "Tier1-OSR, ");
    filter_free(&filter);
}
END_TEST

START_TEST(a_filter_is_described_as_it_was_given)
{
    struct filter filter = {0};
    struct error error;
    ck_assert(filter_add(&filter, FILTER_METHOD, "A:b c", &error) && filter_add(&filter, FILTER_TIER, "tier1", &error));
    ck_assert(!filter_add(&filter, FILTER_METHOD, "two\nlines", &error));
    char text[100];
    ck_assert_str_eq(filter_describe(&filter, text, sizeof text), "--method 'A:b c' --tier 'tier1'");
    filter_free(&filter);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("filter");
    TCase *tests = tcase_create("filter");
    tcase_add_loop_test(tests, method_globs_match_each_short_form, 0, COUNT_OF(method_cases));
    tcase_add_loop_test(tests, a_short_name_turns_down_only_what_the_whole_name_would, 0, COUNT_OF(short_name_cases));
    tcase_add_test(tests, values_of_one_kind_are_alternatives);
    tcase_add_loop_test(tests, each_tier_is_taken_by_its_own_name_alone, TIER_0, TIER_COUNT);
    tcase_add_test(tests, tiers_may_be_spelled_loosely);
    tcase_add_test(tests, a_filter_is_described_as_it_was_given);
    suite_add_tcase(suite, tests);
    return suite;
}

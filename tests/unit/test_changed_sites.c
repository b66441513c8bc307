// Which sites of two compiles of one method are new or gone.
#include "replay/compare/changes/marked_explanation.h"
#include "replay/explain/analysis.h"
#include "tests/unit/suite.h"

enum {
    MOST = 4,
    METHOD_SIZE = 100,
};

struct planned_site {
    enum site_kind kind;
    const char *name; // NULL ends them
    uint32_t frame, offset;
    enum dispatch dispatch;
    bool only_throws;
};

// The method, and at most one inlinee.
struct plan {
    struct planned_site sites[MOST];
    const char *inlinee;
    uint32_t call_offset;
    uint32_t added_il; // at the method's start
};

#define NEW(type, in, at)                         \
    {                                             \
        SITE_ALLOCATION, type, in, .offset = (at) \
    }
#define CHECK(in, at)                            \
    {                                            \
        SITE_RANGE_CHECK, "", in, .offset = (at) \
    }
#define CALL(callee, at, how)                       \
    {                                               \
        SITE_CALL, callee, 0, at, .dispatch = (how) \
    }

static const struct {
    struct plan base, diff;
    const char *added, *gone; // "TEXT@OFFSET;" for each
} cases[] = {
    {{.sites = {NEW("A", 0, 5)}}, {.sites = {NEW("A", 0, 5)}}, "", ""},
    {{.sites = {NEW("A", 0, 5)}}, {.sites = {NEW("B", 0, 5)}}, "allocation of B@5;", "allocation of A@5;"},
    // An edit above moves the old check, and the new one is told from it by the distance to the end.
    {{.sites = {CHECK(0, 20)}}, {{CHECK(0, 4), CHECK(0, 30)}, .added_il = 10}, "range check@4;", ""},
    // A cloned loop has one check twice.
    {{.sites = {CHECK(0, 20)}}, {.sites = {CHECK(0, 20), CHECK(0, 20)}}, "", ""},
    {{.added_il = 0}, {.sites = {CHECK(0, 20), CHECK(0, 20)}}, "range check@20;", ""},
    // What only leads to a throw does not count.
    {{.added_il = 0}, {{{SITE_ALLOCATION, "E", 0, 9, .only_throws = true}}, .added_il = 1}, "", ""},
    // The callee's allocation was there before it was inlined.
    {{.sites = {CALL("K:F()", 7, DISPATCH_DIRECT)}},
     {{NEW("A", 1, 0)}, "K:F()", .call_offset = 7},
     "",
     "call to K:F, now inlined@7;"},
    {{{NEW("A", 1, 0)}, "K:F()", .call_offset = 7},
     {.sites = {CALL("K:F()", 7, DISPATCH_DIRECT)}},
     "call to K:F, no longer inlined@7;",
     ""},
    // An inlinee that the edit added brings its allocation with it.
    {{.added_il = 0}, {{NEW("A", 1, 0)}, "K:F()", 2, .added_il = 5}, "allocation of A@0;", ""},
    {{.sites = {CALL("K:F()", 7, DISPATCH_DIRECT)}},
     {.sites = {CALL("I:F()", 7, DISPATCH_INTERFACE)}},
     "interface call to I:F, no longer direct@7;",
     ""},
    // A call that the edit added was never inlined.
    {{.added_il = 0}, {{CALL("K:F()", 2, DISPATCH_DIRECT)}, .added_il = 5}, "", ""},
    // Shared generic code does not know its type.
    {{.sites = {NEW("", 0, 5)}}, {.sites = {NEW("A", 0, 5)}}, "", ""},
};

static struct marked_explanation marked_of(const struct plan *plan)
{
    struct frame frames[] = {{"K:M()", .parent = NO_FRAME, .call_offset = NO_OFFSET, .reason = "",
                              .il_size = METHOD_SIZE + plan->added_il, .il_hash = 1 + plan->added_il, .assembly = "L"},
                             {plan->inlinee, .parent = 0, .call_offset = plan->call_offset, .depth = 1, .reason = "",
                              .il_size = 8, .il_hash = 99, .assembly = "L"}};
    struct site sites[MOST];
    struct explanation it = {.frames = frames, .frame_count = plan->inlinee != NULL ? 2 : 1, .sites = sites};
    for (const struct planned_site *each = plan->sites; each->name != NULL; each++) {
        struct il_range at = {each->frame, each->offset, each->offset};
        sites[it.site_count] = (struct site){.kind = each->kind,
                                             .offset = it.site_count,
                                             .place = {at, at},
                                             .only_throws = each->only_throws,
                                             .name = each->name,
                                             .dispatch = each->dispatch,
                                             .reason = "",
                                             .helper = "",
                                             .how_often = RUNS_EVERY_CALL};
        it.site_count++;
    }
    struct buffer packed = {0};
    struct marked_explanation marked;
    explanation_pack(&it, &packed);
    marks_append(&packed, 0, &(struct context){0}, NULL);
    ck_assert(marked_unpack(&(struct span){packed.bytes, packed.size}, &marked));
    buffer_free(&packed);
    return marked;
}

static void assert_sites(const struct change_list *sites, const char *expected)
{
    struct buffer text = {0};
    LIST_EACH (site, *sites)
        buffer_printf(&text, "%s@%u;", site->text, site->il_offset);
    ck_assert_str_eq(buffer_text(&text), expected);
    buffer_free(&text);
}

START_TEST(only_what_has_no_counterpart_is_new_or_gone)
{
    struct result result = {0};
    struct changes changes = {0};
    struct explained_pair pair = {
        {marked_of(&cases[_i].base), marked_of(&cases[_i].diff)}, NULL, &result, &changes, NULL};
    match_inlines(pair.sides);
    explained_pair_find_sites(&pair, &(struct string_table){0});
    assert_sites(&changes.sites[SIDE_DIFF], cases[_i].added);
    assert_sites(&changes.sites[SIDE_BASE], cases[_i].gone);
    marked_free(&pair.sides[SIDE_BASE]);
    marked_free(&pair.sides[SIDE_DIFF]);
    changes_free(&changes);
    result_free(&result);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("changed_sites");
    TCase *tests = tcase_create("changed_sites");
    tcase_add_loop_test(tests, only_what_has_no_counterpart_is_new_or_gone, 0, COUNT_OF(cases));
    suite_add_tcase(suite, tests);
    return suite;
}

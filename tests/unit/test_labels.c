#include "bisect/bundle/bundle.h"
#include "tests/unit/suite.h"

#define HEAD "; Assembly listing for method A:B()\n"
#define BLOCK(label, code) "\nG_M000_IG" label ":\n    " code "\n"

START_TEST(a_block_more_or_another_one_leaves_the_other_labels_alike)
{
    AUTO_FREE_BY(buffer_free) struct buffer good = {0};
    AUTO_FREE_BY(buffer_free) struct buffer bad = {0};
    for (int method = 0; method < 2; method++) {
        buffer_printf(&bad,
                      HEAD BLOCK("01", "jb G_M000_IG04") BLOCK("02", "nop") BLOCK("03", "inc eax") BLOCK("04", "nop"));
        buffer_printf(&good, HEAD BLOCK("01", "jb G_M000_IG05") BLOCK("02", "jmp G_M000_IG02") BLOCK("03", "nop")
                                 BLOCK("04", "dec eax") BLOCK("05", "nop"));
    }
    bundle_align_labels(&good, &bad);
#define ALIGNED                                                                                    \
    HEAD BLOCK("01", "jb G_M000_IG04") BLOCK("02_good", "jmp G_M000_IG02_good") BLOCK("02", "nop") \
        BLOCK("03", "dec eax") BLOCK("04", "nop")
    ck_assert_str_eq(buffer_text(&good), ALIGNED ALIGNED);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("labels");
    TCase *cases = tcase_create("cases");
    tcase_add_test(cases, a_block_more_or_another_one_leaves_the_other_labels_alike);
    suite_add_tcase(suite, cases);
    return suite;
}

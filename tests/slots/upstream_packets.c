// SuperPMI gives up on a file at a packet that its version lacks. The ids here are read from its sources.
#include "shared/interface/layout.h"
#include "tests/unit/suite.h"

// Each list ends with a zero.
static const uint8_t in_no_version[] = {1,   4,   11,  13,  14,  24,  26,  28,  30,  33,  45,  52,  56,  64,
                                        65,  75,  82,  85,  87,  93,  98,  99,  100, 102, 103, 104, 106, 107,
                                        110, 113, 131, 134, 135, 136, 141, 144, 145, 146, 158, 181, 182, 0};
static const struct {
    unsigned major;
    unsigned last;
    uint8_t absent[20];
} versions[] = {
    {8, 212, {0}},
    {9, 225, {42, 173, 189, 190, 191, 194, 210, 224}},
    {10, 233, {42, 63, 67, 173, 189, 190, 191, 194, 210}},
    {11, 242, {7, 8, 42, 63, 67, 77, 147, 165, 173, 189, 190, 191, 194, 210, 221, 228}},
};

START_TEST(what_upstream_lacks_is_in_the_notes)
{
    size_t index = 0;
    while (layout_at(index)->major != versions[_i].major)
        index++;
    for (unsigned id = 1; id < MAP_ID_COUNT; id++) {
        const struct packet_layout *packet = &layout_at(index)->packets[id];
        bool is_lacking = id > versions[_i].last || strchr((const char *)in_no_version, (int)id) != NULL ||
                          strchr((const char *)versions[_i].absent, (int)id) != NULL;
        ck_assert_msg(packet->name == NULL || packet->is_in_notes == is_lacking, "%u, %s", id, packet->name);
    }
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("upstream's packets");
    tcase_add_loop_test(tests, what_upstream_lacks_is_in_the_notes, 0, COUNT_OF(versions));
    Suite *suite = suite_create("upstream's packets");
    suite_add_tcase(suite, tests);
    return suite;
}

// The rules that lead from a frame to its caller's.
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "record/guest/unwind/unwind.h"
#include "shared/base/system.h"
#include "tests/unit/suite.h"

// push rbp; push r15; sub rsp, 24; lea rbp, [rsp+32]
static const uint8_t framed[] = {1, 7, 3, 0, 7, 0x22, 3, 0xF0, 1, 0x50};
// The same with a stackalloc, so that only the frame pointer tells.
static const uint8_t growing[] = {1, 12, 4, 0x25, 12, 0x03, 7, 0x22, 3, 0xF0, 1, 0x50};

static const struct {
    const uint8_t *info;
    uint32_t offset;
    uint8_t code[8];
    int64_t height, frame_pointer_at;
    bool is_from_frame_pointer;
} x64_cases[] = {
    {framed, 0, {0x55}, 8, 0, false},
    {framed, 1, {0x41, 0x57}, 16, -16, false},
    {framed, 20, {0x90}, 48, -16, false},
    {framed, 20, {0xE9, 10}, 48, -16, false},   // a jump within the method
    {framed, 20, {0xFF, 0xE0}, 48, -16, false}, // a switch
    {framed, 90, {0x41, 0x5F, 0x5D, 0xC3}, 24, -16, false},
    {framed, 93, {0xC3}, 8, 0, false},
    {framed, 93, {0xE9, 10}, 8, 0, false},
    {framed, 93, {0xE9, 0, 0xFF, 0xFF, 0xFF}, 8, 0, false},
    {framed, 93, {0x48, 0xFF, 0xE0}, 8, 0, false},
    {growing, 7, {0x48}, 48, -16, false},
    {growing, 20, {0x90}, 16, -16, true},
};

START_TEST(x64_methods_are_followed_through_prologs_and_epilogs)
{
    struct frame_rule rule;
    struct span info = {x64_cases[_i].info, x64_cases[_i].info == framed ? sizeof framed : sizeof growing};
    ck_assert(rule_of_x64_method(info, (struct code_position){x64_cases[_i].offset, 98, x64_cases[_i].code}, &rule));
    ck_assert_int_eq(rule.height, x64_cases[_i].height);
    ck_assert_int_eq(rule.frame_pointer_at, x64_cases[_i].frame_pointer_at);
    ck_assert_int_eq(rule.is_from_frame_pointer, x64_cases[_i].is_from_frame_pointer);
    info.size--;
    ck_assert(!rule_of_x64_method(info, (struct code_position){20, 98, NULL}, &rule));
}
END_TEST

START_TEST(arm64_methods_have_their_frame_record_only_in_the_body)
{
    static _Alignas(64) const uint32_t code[] = {
        0xA9BE7BFD, // stp fp, lr, [sp, #-32]!
        0xF9000FF3, // str x19, [sp, #24]
        0x910003FD, // mov fp, sp
        0x94000010, // bl
        0xF9400FF3, // ldr x19, [sp, #24]
        0xA9407BFD, // ldp fp, lr, [sp]
        0x910083FF, // add sp, sp, #32
        0xD65F03C0, // ret
        0x94000020, // bl
    };
    char found[COUNT_OF(code) + 1] = "";
    for (uint32_t i = 0; i < COUNT_OF(code); i++) {
        struct code_position position = {4 * i, sizeof code, (const uint8_t *)&code[i]};
        found[i] = rule_of_arm64_method(position).is_from_frame_pointer ? 'f' : 'l';
    }
    ck_assert_str_eq(found, "lllfffllf");
}
END_TEST

START_TEST(arm64_code_is_not_read_before_its_page)
{
    size_t page = (size_t)getpagesize();
    uint8_t *pages = mmap(NULL, 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert_int_eq(mprotect(pages + page, page, PROT_READ), 0);
    ck_assert(rule_of_arm64_method((struct code_position){40, 80, pages + page}).is_from_frame_pointer);
    munmap(pages, 2 * page);
}
END_TEST

static size_t count_rules(struct span file)
{
    struct unwind_tables *tables = unwind_tables_copy(file, file.size);
    size_t found = 0;
    struct frame_rule rule;
    for (size_t at = 0; tables != NULL && at + EH_INDEX_ENTRY_SIZE <= tables->index.size; at += EH_INDEX_ENTRY_SIZE)
        found +=
            rule_of_native_code(tables, tables->index_base + (int32_t)load_u32(tables->index.bytes + at) + 4, &rule);
    free(tables);
    return found;
}

START_TEST(damaged_tables_are_read_within_their_bounds)
{
    struct span file;
    ck_assert(file_map("/proc/self/exe", &file));
    size_t whole = count_rules(file), fewer = 0;
    ck_assert_uint_gt(whole, 10);
    uint8_t *copy = memcpy(malloc(file.size), file.bytes, file.size);
    struct unwind_tables *tables = unwind_tables_copy(file, file.size);
    size_t frames = (const uint8_t *)memmem(file.bytes, file.size, tables->descriptions.bytes, 64) - file.bytes;
    unsigned seed = 1;
    for (int round = 0; round < 3000; round++) {
        size_t at = round % 3 == 0 ? (size_t)rand_r(&seed) % 1024 : frames + rand_r(&seed) % tables->descriptions.size;
        copy[at] = (uint8_t)rand_r(&seed);
        fewer += count_rules((struct span){copy, file.size}) < whole;
        copy[at] = file.bytes[at];
    }
    ck_assert_uint_gt(fewer, 0);
    free(tables);
    free(copy);
    file_unmap(file);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("unwind");
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, x64_methods_are_followed_through_prologs_and_epilogs, 0, COUNT_OF(x64_cases));
    tcase_add_test(tests, arm64_methods_have_their_frame_record_only_in_the_body);
    tcase_add_test(tests, arm64_code_is_not_read_before_its_page);
    tcase_add_test(tests, damaged_tables_are_read_within_their_bounds);
    Suite *suite = suite_create("unwind");
    suite_add_tcase(suite, tests);
    return suite;
}

// Copies and zeroing, in the forms that the planted library does not get on this machine.
#include "replay/explain/code/block_moves.h"
#include "tests/unit/listings.h"
#include "tests/unit/suite.h"

#define BODY "G_M000_IG02:\n"
#define COPY_16(to, from) " vmovdqu xmm0, xmmword ptr [" from "]\n vmovdqu xmmword ptr [" to "], xmm0\n"

// A "nop" starts a new statement.
static const struct {
    const char *listing;
    const char *moves;
} cases[] = {
    {X64 BODY COPY_16("rdi", "rsi") COPY_16("rdi+0x10", "rsi+0x10"), "copy 32;"},
    {X64 BODY COPY_16("rbp-0x10", "rsi+0x10") COPY_16("rbp-0x20", "rsi"), "copy 32;"},
    {X64 BODY COPY_16("rdi+8*rcx", "rsi") COPY_16("rdi+8*rcx+0x10", "rsi+0x10"), "copy 32;"},
    {X64 BODY COPY_16("rdi+8*rcx", "rsi") COPY_16("rdi+8*rdx+0x10", "rsi+0x10"), "loose copy 32;"},
    {X64 BODY COPY_16("rdi", "rsi") COPY_16("rdi+0x10", "rdx+0x10"), "loose copy 32;"},
    {X64 BODY COPY_16("rdi", "rsi") COPY_16("rdi+0x20", "rsi+0x20"), "loose copy 32;"},
    {X64 BODY COPY_16("rdi", "rsi") " nop\n" COPY_16("rdi+0x10", "rsi+0x10"), "loose copy 32;"},
    {X64 BODY " vmovdqu ymm0, ymmword ptr [rsi]\n vpaddd ymm0, ymm0, ymm1\n vmovdqu ymmword ptr [rdi], ymm0\n", ""},
    {X64 BODY " mov rax, qword ptr [rsi]\n mov qword ptr [rdi], rax\n", ""},
    {X64 BODY " vxorps ymm0, ymm0, ymm0\n vmovups ymmword ptr [rdi], ymm0\n", "loose zero 32;"},
    {X64 BODY " xor eax, eax\n mov ecx, 10\n rep stosd\n", "zero 40;"},
    {X64 BODY " push 0\n push 0\n push 0\n push 0\n", "zero 32;"},
    {X64 BODY " mov esi, 7\n mov edx, 512\n call CORINFO_HELP_MEMSET\n", ""},
    {X64 BODY " call CORINFO_HELP_MEMCPY\n", "copy 0;"},
    {WINDOWS_X64 BODY " xor edx, edx\n mov r8d, 512\n call CORINFO_HELP_MEMSET\n", "zero 512;"},
    {X64 " xor eax, eax\n mov qword ptr [rbp-0x08], rax\n mov qword ptr [rbp-0x30], rax\n" BODY, "prolog 16;"},
    // Another path may have set the register.
    {X64 BODY " je G_M000_IG03\n vxorps ymm0, ymm0, ymm0\nG_M000_IG03:\n vmovdqu ymmword ptr [rdi], ymm0\n", ""},
    {ARM64 BODY " ldp q16, q17, [x1]\n stp q16, q17, [x0]\n ldr x2, [x1, #0x20]\n str x2, [x0, #0x20]\n", "copy 40;"},
    {ARM64 BODY " ldp q16, q17, [x1]\n stp q17, q16, [x0]\n", "loose copy 32;"},
    {ARM64 BODY " mov x2, #48\n bl CORINFO_HELP_BULK_WRITEBARRIER\n", "copy 48;"},
    {ARM64 BODY " mov w1, wzr\n mov x2, #0x400\n bl CORINFO_HELP_MEMSET\n", "zero 1024;"},
    {ARM64 BODY " mov x14, x0\n ldr x15, [x1]\n bl CORINFO_HELP_CHECKED_ASSIGN_REF\n ldr x2, [x1, #0x08]\n"
                " str x2, [x0, #0x08]\n ldr q16, [x1, #0x10]\n str q16, [x0, #0x10]\n",
     "copy 32;"},
    {ARM64 " movi v16.16b, #0\n add x9, fp, #80\n add x10, fp, #976\n stp q16, q16, [x9, #-0x40]\n"
           " stp q16, q16, [x9, #-0x20]\n bfm x9, xzr, #0, #5\n dczva x9\n add x9, x9, #64\n cmp x9, x10\n"
           " blo pc-16 (-4 instructions)\n stp q16, q16, [x10]\n stp q16, q16, [x10, #0x20]\n" BODY,
     "prolog 1024;"},
};

START_TEST(moves_are_found_with_their_bytes)
{
    static struct listing listing;
    static struct block_moves moves;
    read_listing(&listing, cases[_i].listing);
    LIST(uint32_t) statements = {0};
    LIST(const char *) helpers = {0};
    uint32_t statement = 0;
    LIST_EACH (it, listing.instructions) {
        LIST_ADD(statements) = statement += instruction_is(it, "nop");
        LIST_ADD(helpers) = instruction_calls(it) ? it->operands + strlen(HELPER_PREFIX) : "";
    }
    block_moves_find(&moves, &listing, statements.items, helpers.items);
    struct buffer text = {0};
    if (moves.prolog.bytes > 0)
        buffer_printf(&text, "prolog %u;", moves.prolog.bytes);
    LIST_EACH (move, moves)
        buffer_printf(&text, "%s %u;", move->zeroes ? "zero" : "copy", move->bytes);
    for (unsigned zeroes = 0; zeroes < 2; zeroes++)
        if (moves.loose_bytes[zeroes][false] > 0)
            buffer_printf(&text, "loose %s %u;", zeroes ? "zero" : "copy", moves.loose_bytes[zeroes][false]);
    ck_assert_str_eq(buffer_text(&text), cases[_i].moves);
    buffer_free(&text);
    LIST_FREE(statements);
    LIST_FREE(helpers);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("block_moves");
    TCase *tests = tcase_create("block_moves");
    tcase_add_loop_test(tests, moves_are_found_with_their_bytes, 0, COUNT_OF(cases));
    suite_add_tcase(suite, tests);
    return suite;
}

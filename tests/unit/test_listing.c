// Reading a JIT's listing: its instructions, the flow between them, and the constants in registers.
#include "tests/unit/listings.h"

static struct listing listing;

static const struct machine_instruction *last_instruction(void)
{
    ck_assert_uint_gt(listing.instructions.count, 0);
    return &listing.instructions.items[listing.instructions.count - 1];
}

static const struct {
    const char *source;
    uint32_t instructions, frame_bytes, code_bytes;
} sizes[] = {
    {"loop-x64", 27, 8, 0x49}, // the padding is no instruction, but has bytes
    {"loop-arm64", 34, 16, 0x88},
    {"calls-x64", 27, 40, 0x4C},
    {"calls-arm64", 27, 48, 0x6C},
    {"throw-x64", 17, 8, 0x3F},
    {"throw-arm64", 28, 32, 0x70},
    {X64 "  55  push rbp\n  4883EC30  sub rsp, 48\nG_M000_IG02:  ;; offset=0x0005\n  50  push rax\n", 3, 56, 6},
    {X64 "  55  push rbp\n  4C8D9C2400E0FFFF  lea r11, [rsp-0x2000]\n", 2, 0x2008, 9},
    {ARM64 "  D1400BFF  sub sp, sp, #2, LSL #12\n  D10043FF  sub sp, sp, #16\n", 2, 0x2010, 8},
    {ARM64 "  D2840209  movz x9, #0x2010\n  F2A00029  movk x9, #1 LSL #16\n  CB2963FF  sub sp, sp, x9\n", 3, 0x12010,
     12},
};

START_TEST(instructions_frames_and_bytes_are_counted)
{
    read_listing(&listing, sizes[_i].source);
    ck_assert_uint_eq(listing.instruction_count, sizes[_i].instructions);
    ck_assert_uint_eq(listing.frame_bytes, sizes[_i].frame_bytes);
    ck_assert_uint_eq(last_instruction()->offset + last_instruction()->size, sizes[_i].code_bytes);
}
END_TEST

// The parts are the mnemonic, the operands, the callee, and whether it is reached through a register.
static const struct {
    const char *source, *parts;
    enum flow flow;
} instructions[] = {
    {X64 "  03449710  add      eax, dword ptr [rdi+0x10]\n", "add|eax, dword ptr [rdi+0x10]||0", FLOW_NEXT},
    {X64 "  mov      rdi, 0x7FFB62C37050      ; System.Int32\n", "mov|rdi, 0x7FFB62C37050||0", FLOW_NEXT},
    {X64 "  C3  ret      \n", "ret|||0", FLOW_RETURN},
    {X64 "  CC  int3     \n", "int3|||0", FLOW_TRAP},
    {X64 "  jae      SHORT G_M000_IG07\n", "jae|SHORT G_M000_IG07||0", FLOW_BRANCH},
    {X64 "  jmp      G_M000_IG07\n", "jmp|G_M000_IG07||0", FLOW_JUMP},
    {X64 "  lea      rdx, G_M000_IG02\n", "lea|rdx, G_M000_IG02||0", FLOW_NEXT},
    {X64 "  call     G_M000_IG09\n", "call|G_M000_IG09||0", FLOW_NEXT},
    {X64 "  call     CORINFO_HELP_THROW\n", "call|CORINFO_HELP_THROW|CORINFO_HELP_THROW|0", FLOW_CALL},
    {X64 "  call     [A:B(int[]):int[]]\n", "call|[A:B(int[]):int[]]|A:B(int[]):int[]|0", FLOW_CALL},
    {X64 "  call     [rax+0x20]A:B():int[]\n", "call|[rax+0x20]A:B():int[]|A:B():int[]|1", FLOW_CALL},
    {X64 "  call     rax ; A:B()\n", "call|rax|A:B()|1", FLOW_CALL},
    {X64 "  call     [rax]\n", "call|[rax]||1", FLOW_CALL},
    {X64 "  call     [rax:B()]\n", "call|[rax:B()]|rax:B()|0", FLOW_CALL},
    {X64 "  call     [int[,]:Get(int,int):int]\n", "call|[int[,]:Get(int,int):int]|int[,]:Get(int,int):int|0",
     FLOW_CALL},
    {X64 "  call     [G_M000_IG02:B()]\n", "call|[G_M000_IG02:B()]|G_M000_IG02:B()|0", FLOW_CALL},
    {X64 "  tail.jmp [r11]A:B()\n", "tail.jmp|[r11]A:B()|A:B()|1", FLOW_TAIL_CALL},
    {ARM64 "  D63F0200  blr     xip0\n", "blr|xip0||1", FLOW_CALL},
    {ARM64 "  bl      A:B()\n", "bl|A:B()|A:B()|0", FLOW_CALL},
    {ARM64 "  br      x1\n", "br|x1||1", FLOW_TAIL_CALL},
    {ARM64 "  blt     G_M000_IG04\n", "blt|G_M000_IG04||0", FLOW_BRANCH},
    {ARM64 "  tbnz    w19, #31, G_M000_IG04\n", "tbnz|w19, #31, G_M000_IG04||0", FLOW_BRANCH},
    {ARM64 "  movz    x0, #0x7050      // System.Int32\n", "movz|x0, #0x7050||0", FLOW_NEXT},
    {ARM64 "  ret     lr\n", "ret|lr||0", FLOW_RETURN},
    {ARM64 "  brk     #0\n", "brk|#0||0", FLOW_TRAP},
};

START_TEST(an_instruction_is_taken_apart)
{
    read_listing(&listing, instructions[_i].source);
    const struct machine_instruction *it = last_instruction();
    char parts[200];
    snprintf(parts, sizeof parts, "%s|%.*s|%.*s|%d", it->mnemonic, (int)it->operands_length, it->operands,
             (int)it->callee_length, it->operands + it->callee_start, it->calls_register);
    ck_assert_str_eq(parts, instructions[_i].parts);
    ck_assert_int_eq(it->flow, instructions[_i].flow);
}
END_TEST

// Each block, with L in a loop or T if it only throws, and the blocks that follow it.
static const struct {
    const char *source, *blocks;
} flows[] = {
    {"loop-x64", "0>1 1>2,6 2>3,7 3>4,7 4>5 5L>6,5 6 7L>8,10 8L>9,7 9>6 10T"},
    {"loop-arm64", "0>1 1>2,6 2>3,8 3>4,8 4>5 5L>6,5 6>7 7 8L>9,11 9L>10,8 10>6 11T"},
    {"switch-x64", "0>1 1>2,9 2>7,6,5,4,3 3>8 4>8 5>8 6>8 7>8 8 9>10 10"},
    {"switch-arm64", "0>1 1>2,9 2>7,6,5,4,3 3>8 4>8 5>8 6>8 7>8 8 9>10 10"},
    {"throw-x64", "0>1 1>2,4 2>3 3 4T"},
    {"throw-arm64", "0>1 1>2,4 2>3 3 4T"},
    // Both arms throw.
    {X64 " je G_M000_IG02\n int3\nG_M000_IG02:\n int3\n", "0T>1,2 1T 2T"},
    // Only a throw leaves this loop.
    {X64 " je G_M000_IG02\n jmp G_M000_IG01\nG_M000_IG02:\n int3\n", "0L>1,2 1L>0 2T"},
    // A jump back that closes no loop.
    {X64 " jmp G_M000_IG03\nG_M000_IG02:\n ret\nG_M000_IG03:\n jmp G_M000_IG02\n", "0>2 1 2>1"},
    // A loop through a switch.
    {X64 " lea rdx, G_M000_IG01\n jmp rcx\nG_M000_IG02:\n jmp G_M000_IG01\nG_M000_IG03:\n ret\n"
         "RWD00  \tdd\t00000009h ; case G_M000_IG02\n       \tdd\t0000000Bh ; case G_M000_IG03\n",
     "0L>1,2 1L>0 2"},
    {ARM64 " cbz x0, G_M000_IG09\n br x1\n", "0>1 1"},
};

START_TEST(edges_loops_and_throws_are_found)
{
    read_listing(&listing, flows[_i].source);
    struct buffer text = {0};
    for (uint32_t i = 0; i < listing.blocks.count; i++) {
        const struct flow_block *block = &listing.blocks.items[i];
        buffer_printf(&text, "%s%u%s%s", i > 0 ? " " : "", i, block->in_loop ? "L" : "", block->only_throws ? "T" : "");
        for (uint32_t edge = 0; edge < block->edge_count[FORWARD]; edge++)
            buffer_printf(&text, "%c%u", edge == 0 ? '>' : ',', listing_edge(&listing, i, FORWARD, edge));
    }
    ck_assert_str_eq(buffer_text(&text), flows[_i].blocks);
    buffer_free(&text);
}
END_TEST

// Of the last instruction.
static const struct {
    uint64_t (*find)(const struct listing *listing, uint32_t instruction);
    const char *source;
    uint64_t value;
} constants[] = {
    {listing_first_argument, X64 " mov rdi, 0x7FFB62C37050\n call F\n", 0x7FFB62C37050},
    {listing_first_argument, WINDOWS_X64 " mov rcx, 7\n mov rdi, 8\n call F\n", 7},
    {listing_first_argument, X64 " mov r14d, 55\n call F\n mov edi, r14d\n cmp rdi, 3\n push rdi\n call F\n", 55},
    {listing_first_argument, X64 " mov rax, 55\n call F\n mov rdi, rax\n call F\n", 0},
    {listing_first_argument, X64 " mov rdi, 55\n inc edi\n call F\n", 0},
    {listing_first_argument, X64 " mov rdi, qword ptr [(reloc 0x420108)]\n call F\n", 0x420108},
    {listing_first_argument, X64 " mov rax, 55\n mov rdi, qword ptr [rax+0x08]\n call F\n", 0},
    // Two paths agree, or do not; a loop leaves the register alone, or does not.
    {listing_first_argument, X64 " mov rdi, 5\n je G_M000_IG02\n mov rdi, 5\nG_M000_IG02:\n call F\n", 5},
    {listing_first_argument, X64 " mov rdi, 5\n je G_M000_IG02\n mov rdi, 6\nG_M000_IG02:\n call F\n", 0},
    {listing_first_argument, X64 " je G_M000_IG02\n mov rdi, 6\nG_M000_IG02:\n call F\n", 0},
    {listing_first_argument, X64 " mov rdi, 5\nG_M000_IG02:\n dec ecx\n jne G_M000_IG02\n call F\n", 5},
    {listing_first_argument, X64 " mov rdi, 5\nG_M000_IG02:\n dec edi\n jne G_M000_IG02\n call F\n", 0},
    {listing_call_address, X64 " mov rax, 0x7FFB61C40028\n call [rax]\n", 0x7FFB61C40028},
    {listing_call_address, X64 " mov rax, 0x7FFB61C40028\n call [rax+0x20]\n", 0},
    {listing_result, ARM64 " movz x0, #0x7050\n movk x0, #0x62C3 LSL #16\n movk x0, #0xFFFB LSL #32\n", 0xFFFB62C37050},
    {listing_result, ARM64 " movn x0, #0x10\n movk x0, #0 LSL #48\n", 0xFFFFFFFFFFEF},
    {listing_first_argument, ARM64 " mov w19, #0x1000\n sub x0, x19, #24\n str x0, [sp]\n bl F\n", 0xFE8},
    {listing_first_argument, ARM64 " mov x0, #9\n ldp x1, x0, [sp]\n bl F\n", 0},
    {listing_call_address,
     ARM64 " adrp x11, [HIGH RELOC #0x420108]\n add x11, x11, [LOW RELOC #0x420108]\n ldr xip0, [x11]\n blr xip0\n",
     0x420108},
    {listing_call_address, ARM64 " mov x19, #64\n ldr x1, [x19, #0x18]\n blr x1\n", 0},
};

START_TEST(a_register_has_the_constant_of_every_path)
{
    read_listing(&listing, constants[_i].source);
    ck_assert_uint_eq(constants[_i].find(&listing, listing.instructions.count - 1), constants[_i].value);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("listing");
    TCase *tests = tcase_create("listing");
    tcase_add_loop_test(tests, instructions_frames_and_bytes_are_counted, 0, COUNT_OF(sizes));
    tcase_add_loop_test(tests, an_instruction_is_taken_apart, 0, COUNT_OF(instructions));
    tcase_add_loop_test(tests, edges_loops_and_throws_are_found, 0, COUNT_OF(flows));
    tcase_add_loop_test(tests, a_register_has_the_constant_of_every_path, 0, COUNT_OF(constants));
    suite_add_tcase(suite, tests);
    return suite;
}

// What a stable listing keeps of the code, and what it leaves out.
#include "replay/explain/code/stable.h"
#include "tests/unit/listings.h"

#define HIDDEN "0xD1FFAB1E"
#define METHOD_HANDLE 0xFFFB62C00000

// `callee`, if there is one, is that of the last instruction. The note and the whole number are every instruction's.
static const struct {
    const char *source, *stable, *callee, *note;
    enum dispatch dispatch;
    uint64_t whole_number;
} listings[] = {
    {X64 " mov eax, 55\n add rax, 0x12345678\n", " mov eax, 55\n add rax, 0x12345678\n"},
    {X64 " mov rax, 0x100000001B3\n", " mov rax, 0x100000001B3\n"},
    {X64 " mov rax, 0x7FFB62C37050\n", " mov rax, " HIDDEN "\n"},
    {X64 " mov rdi, 0x7FFB62C37050      ; T\n", " mov rdi, " HIDDEN " ; A+<>c__DisplayClass\n",
     .note = "A+<>c__DisplayClass4_0"},
    {X64 " lea rcx, [(reloc 0x420108)]\n", " lea rcx, [(reloc " HIDDEN ")]\n"},
    {X64 " mov edi, 0x1C5\n call CORINFO_HELP_STRCNS\n", " mov edi, " HIDDEN "\n call CORINFO_HELP_STRCNS\n"},
    // A register that outlives the call holds no argument of it.
    {X64 " mov r15d, 55\n mov edi, 7\n call CORINFO_HELP_GET_GCSTATIC_BASE\n",
     " mov r15d, 55\n mov edi, " HIDDEN "\n call CORINFO_HELP_GET_GCSTATIC_BASE\n"},
    {X64 " mov ecx, 55\n mov qword ptr [rbx], rcx\n call CORINFO_HELP_GET_GCSTATIC_BASE\n",
     " mov ecx, 55\n mov qword ptr [rbx], rcx\n call CORINFO_HELP_GET_GCSTATIC_BASE\n"},
    {ARM64 " mov w0, #7\nG_M000_IG02:\n mov x1, x19\n bl CORINFO_HELP_STRCNS\n",
     " mov w0, #" HIDDEN "\nG_M000_IG02:\n mov x1, x19\n bl CORINFO_HELP_STRCNS\n"},
    {X64 " mov esi, 3\n call CORINFO_HELP_NEWARR_1_OBJ\n", " mov esi, 3\n call CORINFO_HELP_NEWARR_1_PTR\n"},
    {X64 "G_M000_IG02:    ;; offset=0x0004\n ret   \n", "G_M000_IG02:\n ret\n"},
    {X64 " call [Old:Name(int[]):int[]]\n", " call [A:B()]\n", "A:B()"},
    {X64 " call rax ; Old:Name()\n", " call rax ; A:<M>b__()\n", "A:<M>b__6_0()"},
    {X64 " call [rbx+0x18]Old:Name()\n", " call [rbx+0x18]A:B()\n", "A:B()", .dispatch = DISPATCH_DELEGATE},
    {X64 " mov rax, qword ptr [rdi]\n mov rax, qword ptr [rax+0x40]\n pop rbp\n tail.jmp [rax+0x20]Old:Name()\n",
     " mov rax, qword ptr [rdi]\n mov rax, qword ptr [rax+slot]\n pop rbp\n tail.jmp [rax+slot]A:B()\n", "A:B()",
     .dispatch = DISPATCH_VIRTUAL},
    // The field that holds the object is no slot.
    {X64 " mov rdi, qword ptr [rbx+0x10]\n call [rax+0x20]Old:Name()\n",
     " mov rdi, qword ptr [rbx+0x10]\n call [rax+slot]A:B()\n", "A:B()", .dispatch = DISPATCH_VIRTUAL},
    {ARM64 " add x11, x11, [LOW RELOC #0x420108]\n blr xip0\n",
     " add x11, x11, [LOW RELOC #" HIDDEN "]\n blr xip0 ; A:B()\n", "A:B()"},
    {ARM64 " movz x0, #0x7050\n movk x0, #0x62C3 LSL #16\n", " movz x0, #" HIDDEN "\n movk x0, #" HIDDEN " LSL #16\n",
     .whole_number = 0xFFFB62C37050},
    {ARM64 " movz x0, #0x7050\n movk x0, #0x62C3 LSL #16\n", " movz x0, #0x7050\n movk x0, #0x62C3 LSL #16\n",
     .whole_number = 0x62C37050},
};

START_TEST(only_what_moves_is_left_out)
{
    static struct listing listing;
    read_listing(&listing, listings[_i].source);
    LIST_EACH (line, listing.lines) {
        line->note = listings[_i].note != NULL ? listings[_i].note : "";
        line->whole_number = listings[_i].whole_number;
    }
    struct site call = {SITE_CALL, .name = listings[_i].callee, .handle = 1, .dispatch = listings[_i].dispatch};
    listing.lines.items[listing.lines.count - 1].site = call.name != NULL ? 0 : NONE;
    struct explanation explanation = {
        .frames = &(struct frame){"A:M()", METHOD_HANDLE},
        .frame_count = 1,
        .sites = &call,
        .site_count = call.name != NULL,
        .lines = listing.lines.items,
        .line_count = listing.lines.count,
    };
    struct buffer text = {0};
    stable_listing_append(&text, &explanation, &(struct context){.notes.header.interface_guid = layout_default()->guid},
                          true);
    ck_assert_str_eq(buffer_text(&text) + strlen("G_M000_IG01:\n"), listings[_i].stable);
    buffer_free(&text);
}
END_TEST

static const char *const names[][2] = {
    {"A+<>c:<Sum>b__6_0(int)", "A+<>c:<Sum>b__(int)"},
    {"A+<Run>d__12:MoveNext()", "A+<Run>d__:MoveNext()"},
    {"A:<M>g__Local|3_1()", "A:<M>g__Local|()"},
    {"Program+loop@12-3:Invoke()", "Program+loop@:Invoke()"},
    {"Vector128`1[int]:Sha256(Int32)", "Vector128`1[int]:Sha256(Int32)"},
    {"A:\x1b[2J", "A:\\x1b[2J"},
};

START_TEST(a_name_loses_only_its_made_up_numbers)
{
    struct buffer text = {0};
    stable_name_append(&text, names[_i][0], strlen(names[_i][0]));
    ck_assert_str_eq(buffer_text(&text), names[_i][1]);
    buffer_free(&text);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("stable_listing");
    TCase *tests = tcase_create("stable_listing");
    tcase_add_loop_test(tests, only_what_moves_is_left_out, 0, COUNT_OF(listings));
    tcase_add_loop_test(tests, a_name_loses_only_its_made_up_numbers, 0, COUNT_OF(names));
    suite_add_tcase(suite, tests);
    return suite;
}

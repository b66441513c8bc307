// What a stable listing keeps of the code, and what it leaves out.
#include "replay/explain/analysis.h"
#include "replay/explain/code/stable.h"
#include "tests/unit/listings.h"

#define CLASS 0xFFFB62C37050
#define CLASS_WITH_ZEROS 0xFFFB00007050

// The context has no answers, and only names a class at each of these handles, and one callee.
static const char *stable_text(const char *source, bool with_comments)
{
    static const struct context context;
    static const struct compilation compilation;
    static struct analysis analysis = {.compilation = &compilation};
    read_listing(&analysis.listing, source);
    handles_open(&analysis.handles, layout_default(), &context);
    LIST_ADD(analysis.handles.names) = (struct known_number){1, NUMBER_METHOD, 1, "A:<M>b__6_0()"};
    LIST_ADD(analysis.handles.names) = (struct known_number){CLASS_WITH_ZEROS, NUMBER_CLASS, CLASS_WITH_ZEROS, "C"};
    LIST_ADD(analysis.handles.names) = (struct known_number){CLASS, NUMBER_CLASS, CLASS, "C"};
    LIST_RESIZE(analysis.sites, 1);
    analysis.sites.items[0] = (struct site){SITE_CALL, .name = "A:<M>b__6_0()", .handle = 1};
    LIST_EACH (line, analysis.listing.lines)
        line->site = instruction_calls(&line->code) && !line_calls_helper(line, "") ? 0 : NONE;
    struct explanation explanation = {
        .handlers = analysis_name_lines(&analysis),
        .lines = analysis.listing.lines.items,
        .line_count = analysis.listing.lines.count,
    };
    static struct buffer texts[2];
    static unsigned turn;
    struct buffer *text = &texts[turn++ % COUNT_OF(texts)];
    text->size = 0;
    stable_listing_append(text, &explanation, &context, with_comments);
    return buffer_text(text);
}

static const struct {
    const char *source, *stable;
} listings[] = {
    {X64 " mov eax, 55\n add rax, 0x12345678\n", " mov eax, 55\n add rax, 0x12345678\n"},
    {X64 " mov rax, 0x7FFB62C37050\n", " mov rax, 0x7FFB62C37050\n"},
    {X64 " mov rdi, 0xFFFB62C37050      ; T\n", " mov rdi, {C}\n"},
    {X64 " lea rcx, [(reloc 0x420108)]\n", " lea rcx, [(reloc {an address})]\n"},
    {X64 " mov esi, 55\n mov edi, 0x1C5\n call CORINFO_HELP_STRCNS\n",
     " mov esi, 55\n mov edi, {a literal}\n call CORINFO_HELP_STRCNS\n"},
    // No answer gave these numbers.
    {X64 " mov r15d, 55\n mov esi, 7\n call CORINFO_HELP_GETSHARED_GCSTATIC_BASE\n mov eax, dword ptr [rax+0x08]\n",
     " mov r15d, 55\n mov esi, 7\n call CORINFO_HELP_GETSHARED_GCSTATIC_BASE\n mov eax, dword ptr [rax+0x08]\n"},
    {ARM64 " mov w0, #7\nG_M000_IG02:\n mov v0.16b, v1.16b\n bl CORINFO_HELP_STRCNS\n",
     " mov w0, {a literal}\nG_M000_IG02:\n mov v0.16b, v1.16b\n bl CORINFO_HELP_STRCNS\n"},
    {X64 " mov esi, 3\n call CORINFO_HELP_NEWARR_1_OBJ\n", " mov esi, 3\n call CORINFO_HELP_NEWARR_1_PTR\n"},
    {X64 "G_M000_IG02:    ;; offset=0x0004\n ret   \n", "G_M000_IG02:\n ret\n"},
    {X64 " call [Old:Name(int[]):int[]]\n", " call [A:<M>b__()]\n"},
    {X64 " call rax ; Old:Name()\n", " call rax ; A:<M>b__()\n"},
    {X64 " call [rbx+0x18]Old:Name()\n", " call [rbx+0x18]A:<M>b__()\n"},
    {ARM64 " add x11, x11, [LOW RELOC #0x420108]\n blr xip0\n",
     " add x11, x11, [LOW RELOC #{an address}]\n blr xip0 ; A:<M>b__()\n"},
    {ARM64 " movz x0, #0x7050\n movk x0, #0x62C3 LSL #16\n movk x0, #0xFFFB LSL #32\n",
     " mov  x0, {C}\n movk x0, {C}\n movk x0, {C}\n"},
    {ARM64 " movz x0, #0x7050\n movk x0, #0x62C3 LSL #16\n", " movz x0, #0x7050\n movk x0, #0x62C3 LSL #16\n"},
    {ARM64 " movz x1, #0x7000\n movk x1, #0xFFFB LSL #32\n add x0, x1, #80\n ldr x1, [x1]\n add x0, x1, #80\n",
     " movz x1, #0x7000\n movk x1, #0xFFFB LSL #32\n mov x0, {C}\n ldr x1, [x1]\n add x0, x1, #80\n"},
};

START_TEST(only_known_numbers_are_replaced)
{
    ck_assert_str_eq(stable_text(listings[_i].source, true) + strlen("G_M000_IG01:\n"), listings[_i].stable);
}
END_TEST

static const struct {
    const char *first, *second;
    bool are_equal;
} pairs[] = {
    {ARM64 " movz x0, #0x7050\n movk x0, #0x62C3 LSL #16\nG_M000_IG02:\n movk x0, #0xFFFB LSL #32\n"
           "G_M000_IG03:\n b G_M000_IG03\n",
     ARM64 " movz x0, #0x7050\n movk x0, #0xFFFB LSL #32\n align [4 bytes for IG02]\nG_M000_IG02:\n b G_M000_IG02\n",
     true},
    {X64 "G_M000_IG02:\n nop\n jmp SHORT G_M000_IG02\n", X64 "G_M000_IG02:\n nop\n jmp G_M000_IG02\n", true},
    {X64 "G_M000_IG02:\n nop\n jmp G_M000_IG02\n", X64 " nop\nG_M000_IG02:\n jmp G_M000_IG02\n", false},
    {X64 " ret\nRWD00  \tdd\t00000012h ; case G_M000_IG01\n", X64 " ret\nRWD00  \tdd\t00000015h ; case G_M000_IG01\n",
     true},
    {X64 " ret\nRWD00  \tdq\t00007FFB62C37050h\n", X64 " ret\nRWD00  \tdq\t00007FFB62C37058h\n", false},
    {X64 " ret\nRWD00  \tdq\t0000000000000001h, 0000FFFB62C37050h\n",
     X64 " ret\nRWD00  \tdq\t0000000000000001h, 0000FFFB00007050h\n", true},
};

START_TEST(what_follows_from_the_width_of_a_name_is_not_compared)
{
    const char *first = stable_text(pairs[_i].first, false), *second = stable_text(pairs[_i].second, false);
    ck_assert_msg((strcmp(first, second) == 0) == pairs[_i].are_equal, "%s\n%s", first, second);
}
END_TEST

static const char *const names[][2] = {
    {"A+<>c:<Sum>b__6_0(int)", "A+<>c:<Sum>b__(int)"},
    {"A+<>c:<>9__6_0", "A+<>c:<>9__"},
    {"A+<>O:<12>__Parse", "A+<>O:<>__Parse"},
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
    tcase_add_loop_test(tests, only_known_numbers_are_replaced, 0, COUNT_OF(listings));
    tcase_add_loop_test(tests, what_follows_from_the_width_of_a_name_is_not_compared, 0, COUNT_OF(pairs));
    tcase_add_loop_test(tests, a_name_loses_only_its_made_up_numbers, 0, COUNT_OF(names));
    suite_add_tcase(suite, tests);
    return suite;
}

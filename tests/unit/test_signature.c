// Signature blobs that no C# compiler writes. tests/e2e/collect/test_names.py has the real ones.
#include <stdlib.h>

#include "record/port/port.h"
#include "tests/unit/suite.h"

#define BLOB(...)                                                              \
    {                                                                          \
        (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}) \
    }

static const struct {
    struct span blob;
    const char *text;
} cases[] = {
    {BLOB(0x60, 1, 0x01, 0x1c), "(System.Object)"},                                          // an explicit this
    {BLOB(0x00, 2, 0x01, 0x14, 0x08, 1, 1, 0x80, 0x80, 1, 2, 0x05), "(int[],byte)"},         // an array with bounds
    {BLOB(0x20, 1, 0x20, 0x05, 0x01, 0x1f, 0x05, 0x20, 0x05, 0x0c), "(float):this"},         // modifiers
    {BLOB(0x00, 2, 0x0d, 0x1b, 0x05, 2, 0x01, 0x08, 0x41, 0x08, 0x03), "(ptr,char):double"}, // a sentinel
    {BLOB(0x00, 0xdf, 0xff, 0xff, 0xff, 0x01, 0x08), "(int,<UNDEF>)"},                       // far too few parameters
    {BLOB(0x00, 1, 0x01, 0x11, 0xdf, 0xff, 0xff, 0xfc), "()"},                               // a type that is not there
    {BLOB(0x00, 1, 0x01, 0x7f), "(<UNDEF>)"},
};

// The caller frees it.
static char *spell(struct span blob)
{
    static const struct module empty;
    struct name_buffer buffer = {0};
    struct speller speller = {.buffer = &buffer, .spell_primitive = names_spell_primitive};
    spell_signature_from_blob(&speller, &empty, blob);
    buffer.text[buffer.length] = '\0';
    return buffer.text;
}

START_TEST(rare_and_malformed_signatures_are_spelled)
{
    char *text = spell(cases[_i].blob);
    ck_assert_str_eq(text, cases[_i].text);
    free(text);
}
END_TEST

START_TEST(a_cut_signature_is_not_read_past_its_end)
{
    for (size_t size = 1; size < cases[_i].blob.size; size++) {
        uint8_t *cut = memcpy(malloc(size), cases[_i].blob.bytes, size);
        char *text = spell((struct span){cut, size});
        ck_assert_ptr_nonnull(strchr(text, ')'));
        free(text);
        free(cut);
    }
}
END_TEST

START_TEST(endless_nesting_ends)
{
    static uint8_t blob[1 << 20] = {0x00, 1, 0x01};
    memset(blob + 3, _i == 0 ? ELEMENT_VECTOR : ELEMENT_POINTER, sizeof blob - 3);
    char *text = spell((struct span){blob, sizeof blob});
    ck_assert_uint_lt(strlen(text), 3 * METADATA_DEPTH_LIMIT);
    free(text);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("signature");
    tcase_add_loop_test(tests, rare_and_malformed_signatures_are_spelled, 0, COUNT_OF(cases));
    tcase_add_loop_test(tests, a_cut_signature_is_not_read_past_its_end, 0, COUNT_OF(cases));
    tcase_add_loop_test(tests, endless_nesting_ends, 0, 2);
    Suite *suite = suite_create("signature");
    suite_add_tcase(suite, tests);
    return suite;
}

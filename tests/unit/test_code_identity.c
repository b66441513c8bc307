// What of a method's code counts for its identity, on both architectures.
#include <stdlib.h>

#include "record/guest/log/identity.h"
#include "tests/unit/suite.h"

// "mov REGISTER, constant; ret".
static size_t assemble(enum architecture architecture, uint8_t *code, unsigned reg, uint64_t constant)
{
    if (architecture == ARCHITECTURE_X64) {
        code[0] = 0x48;
        code[1] = (uint8_t)(0xb8 + reg);
        store_u64(code + 2, constant);
        code[10] = 0xc3;
        return 11;
    }
    for (uint32_t part = 0; part < 3; part++)
        store_u32(code + 4 * part,
                  (part == 0 ? 0xd2800000 : 0xf2800000) | part << 21 | (uint16_t)(constant >> 16 * part) << 5 | reg);
    store_u32(code + 12, 0xd65f03c0);
    return 16;
}

static uint64_t hash_of(enum architecture architecture, unsigned reg, uint64_t constant, uint64_t cookie)
{
    static struct context_writer writer;
    uint8_t code[16];
    struct compile_products products = {.blocks = {{code, assemble(architecture, code, reg, constant)}}};
    struct hashing hashing = {.writer = &writer, .input = &writer.identity_input, .cookie = cookie};
    region_empty(hashing.input);
    ck_assert(number_table_reset(&writer.addresses, 0));
    identity_add_code(&hashing, &products, architecture);
    return hash_64(hashing.input->bytes, hashing.input->size);
}

START_TEST(addresses_and_the_cookie_do_not_count)
{
    char *heap = malloc(1);
    char stack;
    ck_assert_uint_eq(hash_of(_i, 1, (uintptr_t)heap, 0), hash_of(_i, 1, (uintptr_t)&stack, 0));
    ck_assert_uint_eq(hash_of(_i, 1, 0x123456789a, 0x123456789a), hash_of(_i, 1, 0xfedcba987, 0xfedcba987));
    free(heap);
}
END_TEST

START_TEST(registers_and_other_constants_count)
{
    char stack;
    ck_assert_uint_ne(hash_of(_i, 1, (uintptr_t)&stack, 0), hash_of(_i, 2, (uintptr_t)&stack, 0));
    ck_assert_uint_ne(hash_of(_i, 1, 0x400000000001, 0), hash_of(_i, 1, 0x400000000002, 0));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("code identity");
    tcase_add_loop_test(tests, addresses_and_the_cookie_do_not_count, ARCHITECTURE_X64, ARCHITECTURE_ARM64 + 1);
    tcase_add_loop_test(tests, registers_and_other_constants_count, ARCHITECTURE_X64, ARCHITECTURE_ARM64 + 1);
    Suite *suite = suite_create("code identity");
    suite_add_tcase(suite, tests);
    return suite;
}

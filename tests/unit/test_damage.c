#include <stdio.h>
#include <unistd.h>

#include "shared/collection/gzip_member.h"
#include "tests/unit/collections.h"

#define RECORDED SOURCE_DIR "/tests/data/format-1.mch"

static void flip(struct span bytes, size_t bit)
{
    ((uint8_t *)bytes.bytes)[bit / 8] ^= (uint8_t)(1U << bit % 8);
}

static struct reading *read_bytes(struct span bytes)
{
    save("damaged.mch", bytes);
    return read_selected("damaged.mch", NULL);
}

static const char *damage_of(const struct reading *reading)
{
    return (const char *)reading->damage.bytes;
}

// The number of the context that holds the byte at `offset`.
static size_t number_at(struct span collection, size_t offset)
{
    size_t number = 1;
    while (contexts_of(collection, 1, number).size <= offset)
        number++;
    return number;
}

static bool holds_all_but(const struct reading *reading, struct span collection, size_t number)
{
    struct span before = contexts_of(collection, 1, number - 1);
    struct span after = contexts_of(collection, number + 1, SIZE_MAX);
    return reading->bytes.size == before.size + after.size &&
           memcmp(reading->bytes.bytes, before.bytes, before.size) == 0 &&
           memcmp(reading->bytes.bytes + before.size, after.bytes, after.size) == 0;
}

// Check logs each assertion that holds, which is too slow for these loops.
static void assert_flip_costs_one_context(struct span collection, size_t bit)
{
    size_t number = number_at(collection, bit / 8);
    char named[100];
    snprintf(named, sizeof named, "damaged.mch: context %zu at offset %zu is damaged: ", number,
             contexts_of(collection, 1, number - 1).size);
    flip(collection, bit);
    struct reading *reading = read_bytes(collection);
    flip(collection, bit);
    if (reading->counts.damaged != 1 || strstr(damage_of(reading), named) == NULL ||
        !holds_all_but(reading, collection, number))
        ck_abort_msg("bit %zu gave %s: %s", bit, summary_of(reading), damage_of(reading));
}

START_TEST(each_of_1000_flips_in_a_recording_is_reported)
{
    struct span collection = load(RECORDED);
    uint64_t seed = 1;
    for (int i = 0; i < 1000; i++)
        assert_flip_costs_one_context(collection, next_random(&seed) % (collection.size * 8));
}
END_TEST

START_TEST(every_flip_of_the_framing_and_the_notes_is_reported)
{
    struct span collection = made_collection(3, 0);
    for (size_t bit = 0; bit < collection.size * 8; bit++)
        assert_flip_costs_one_context(collection, bit);
}
END_TEST

// Each context is cut at every byte, behind one whole context: reading all that precede it would take minutes.
START_TEST(a_recording_cut_at_any_byte_keeps_its_whole_contexts)
{
    struct span rest = load(RECORDED);
    struct span whole = made_collection(1, 0);
    ck_assert_uint_gt(rest.size, 0);
    while (rest.size > 0) {
        struct span context = contexts_of(rest, 1, 1);
        save("cut.mch", whole);
        append_to_file("cut.mch", context);
        for (size_t size = context.size; size-- > 0;) {
            struct reading *reading =
                truncate("cut.mch", (off_t)(whole.size + size)) == 0 ? read_selected("cut.mch", NULL) : NULL;
            if (reading == NULL || reading->failed || reading->bytes.size != whole.size ||
                reading->counts.damaged != (size > 0))
                ck_abort_msg("a cut at byte %zu of a context of %zu bytes went wrong", size, context.size);
        }
        rest = (struct span){rest.bytes + context.size, rest.size - context.size};
    }
}
END_TEST

START_TEST(whole_contexts_after_a_cut_one_are_kept)
{
    struct buffer collection = {0};
    // Small contexts can fill the place of the lost bytes exactly, and then only a checksum tells.
    size_t others_size = _i ? 2000 : 0;
    for (uint32_t i = 1; i <= 6; i++)
        append_context(&collection, (struct recipe){.seed = i, .size = i == 2 ? 1000 : others_size + i, .foreign = _i});
    struct span all = span_of(&collection);
    for (size_t size = contexts_of(all, 1, 1).size + 1; size < contexts_of(all, 1, 2).size; size++) {
        save("joined.mch", (struct span){all.bytes, size});
        append_to_file("joined.mch", contexts_of(all, 3, 6));
        struct reading *reading = read_selected("joined.mch", NULL);
        if (strcmp(summary_of(reading), "1 !2 3 4 5 6") != 0 || !holds_all_but(reading, all, 2))
            ck_abort_msg("a cut at byte %zu gave %s", size, summary_of(reading));
    }
    buffer_free(&collection);
}
END_TEST

START_TEST(neighbours_in_damage_keep_their_numbers)
{
    struct span collection = made_collection(5, 100);
    size_t second_ends = contexts_of(collection, 1, 2).size;
    size_t third_ends = contexts_of(collection, 1, 3).size;
    flip(collection, (second_ends - 1) * 8);
    flip(collection, (second_ends + 60) * 8);
    flip(collection, (third_ends + 60) * 8);
    ck_assert_str_eq(summary_of(read_bytes(collection)), "1 !2 !3 !4 5");
}
END_TEST

START_TEST(a_size_over_the_limit_is_refused)
{
    struct span collection = made_collection(2, 10);
    store_u32((uint8_t *)collection.bytes + 2, CONTEXT_SIZE_LIMIT);
    save("plain.mch", collection);
    append_foreign_gzip("packed.gz", collection);
    struct reading *reading = read_selected(_i ? "packed.gz" : "plain.mch", NULL);
    ck_assert_str_eq(summary_of(reading), "!1 2");
    assert_mentions(damage_of(reading), "the limit for a context is 256 MiB");
}
END_TEST

// With a search that is not linear, this would hash over a terabyte.
START_TEST(nested_contexts_are_not_hashed_again_and_again)
{
    enum {
        LEVELS = 300000,
        HEAD_SIZE = CONTEXT_HEADER_SIZE + PACKET_HEADER_SIZE + SINGLE_BLOB_OFFSET + NOTES_MAGIC_SIZE,
        LEVEL_SIZE = HEAD_SIZE + 3,
    };
    struct buffer nest = {0};
    for (uint32_t level = LEVELS; level > 0; level--) {
        uint8_t head[HEAD_SIZE] = CONTEXT_OPENING "size\x16size" MAP_TAG_DENSE "................" NOTES_OPENING;
        store_u32(head + 2, level * LEVEL_SIZE - CONTEXT_FRAMING_SIZE);
        store_u32(head + 7, level * LEVEL_SIZE - CONTEXT_FRAMING_SIZE - PACKET_FRAMING_SIZE);
        buffer_append(&nest, head, sizeof head);
    }
    for (uint32_t level = 0; level < LEVELS; level++)
        buffer_append(&nest, "\x42" CONTEXT_CLOSING, 3);
    append_context(&nest, (struct recipe){0});
    ck_assert_str_eq(summary_of(read_bytes(span_of(&nest))), "!1 !2 !3 4");
    buffer_free(&nest);
}
END_TEST

START_TEST(a_file_that_shrinks_while_it_is_read_is_damage)
{
    struct span collection = made_collection(100, 10000);
    save("a.mch", collection);
    struct inputs inputs = inputs_of("a.mch");
    struct reader *reader = reader_open(&inputs, &(struct reader_options){.check = CHECK_EVERYTHING});
    struct entry entry;
    struct error error;
    ck_assert_int_eq(reader_next(reader, &entry, &error), READ_CONTEXT);
    ck_assert_int_eq(truncate("a.mch", (off_t)contexts_of(collection, 1, 60).size + _i), 0);
    for (int i = 2; i <= 60; i++)
        ck_assert_int_eq(reader_next(reader, &entry, &error), READ_CONTEXT);
    ck_assert_int_eq(reader_next(reader, &entry, &error), READ_DAMAGED);
    assert_mentions(error.text, "shrank");
    ck_assert_int_eq(reader_next(reader, &entry, &error), READ_END);
    reader_close(reader);
    inputs_free(&inputs);
}
END_TEST

static struct span three_members(struct span collection, bool ours)
{
    for (size_t number = 1; number <= 3; number++) {
        struct span context = contexts_of(collection, number, number);
        if (ours) {
            save_contexts("member.gz", context);
            append_to_file("members.gz", load("member.gz"));
        } else {
            append_foreign_gzip("members.gz", context);
        }
    }
    return load("members.gz");
}

START_TEST(no_flip_of_gzip_loses_a_context_in_silence)
{
    struct span collection = made_collection(3, 0);
    struct span packed = three_members(collection, _i);
    for (size_t bit = 0; bit < packed.size * 8; bit++) {
        flip(packed, bit);
        struct reading *reading = read_bytes(packed);
        flip(packed, bit);
        // Some bits of a header, such as the time's, mean nothing.
        bool noticed = reading->failed || reading->counts.damaged > 0 || reading->counts.contexts == 3;
        // Only our own members say where they end, and only while their header is sound.
        bool in_header = false;
        struct member_sizes sizes;
        for (size_t at = 0; at <= bit / 8 && member_parse_header(packed.bytes + at, &sizes); at += sizes.stored)
            in_header = bit / 8 < at + MEMBER_HEADER_SIZE;
        bool contained = !_i || in_header || reading->counts.contexts >= 2;
        if (!noticed || !contained)
            ck_abort_msg("bit %zu gave %s", bit, summary_of(reading));
    }
}
END_TEST

START_TEST(gzip_that_is_cut_keeps_what_can_be_inflated)
{
    struct span collection = made_collection(30, 300);
    if (_i)
        save_contexts("whole.gz", collection);
    else
        append_foreign_gzip("whole.gz", collection);
    struct span packed = load("whole.gz");
    uint64_t kept = 0;
    for (size_t size = GZIP_OPENING_SIZE; size < packed.size; size += size + 50 < packed.size ? 7 : 1) {
        struct reading *reading = read_bytes((struct span){packed.bytes, size});
        if (reading->counts.damaged != 1 || reading->counts.contexts < kept || !strstr(damage_of(reading), "cut short"))
            ck_abort_msg("a cut at byte %zu gave %s: %s", size, summary_of(reading), damage_of(reading));
        kept = reading->counts.contexts;
    }
    ck_assert_uint_eq(kept, 30);
}
END_TEST

START_TEST(members_after_a_cut_one_are_kept)
{
    struct span collection = made_collection(3, 1000);
    save_contexts("first.gz", contexts_of(collection, 1, 1));
    save_contexts("rest.gz", contexts_of(collection, 2, 3));
    save("joined.gz", (struct span){load("first.gz").bytes, 500});
    append_to_file("joined.gz", load("rest.gz"));
    ck_assert_str_eq(summary_of(read_selected("joined.gz", NULL)), "!1 2 3");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("damage");
    TCase *tests = add_case_in_folder(suite, "damage");
    tcase_add_test(tests, each_of_1000_flips_in_a_recording_is_reported);
    tcase_add_test(tests, every_flip_of_the_framing_and_the_notes_is_reported);
    tcase_add_test(tests, a_recording_cut_at_any_byte_keeps_its_whole_contexts);
    tcase_add_loop_test(tests, whole_contexts_after_a_cut_one_are_kept, 0, 2);
    tcase_add_test(tests, neighbours_in_damage_keep_their_numbers);
    tcase_add_loop_test(tests, a_size_over_the_limit_is_refused, 0, 2);
    tcase_add_test(tests, nested_contexts_are_not_hashed_again_and_again);
    tcase_add_loop_test(tests, a_file_that_shrinks_while_it_is_read_is_damage, 0, 2);
    tcase_add_loop_test(tests, no_flip_of_gzip_loses_a_context_in_silence, 0, 2);
    tcase_add_loop_test(tests, gzip_that_is_cut_keeps_what_can_be_inflated, 0, 2);
    tcase_add_test(tests, members_after_a_cut_one_are_kept);
    return suite;
}

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

#include "shared/collection/index.h"
#include "shared/collection/samples.h"
#include "tests/unit/collections.h"

static const struct span words = {(const uint8_t *)"some words\n", 11};

static void add_to_zip(const char *path, const char *name, struct span bytes)
{
    zip_t *archive = zip_open(path, ZIP_CREATE, NULL);
    ck_assert(archive != NULL &&
              zip_file_add(archive, name, zip_source_buffer(archive, bytes.bytes, bytes.size, 0), 0) >= 0 &&
              zip_close(archive) == 0);
}

static void assert_refused(const char *path, const char *message)
{
    struct inputs inputs = {0};
    struct error error;
    ck_assert(!inputs_add(&inputs, path, &error));
    assert_mentions(error.text, message);
}

static void assert_found(const char *pattern, bool recursive, const char *expected)
{
    struct inputs inputs = {0};
    struct buffer names = {0};
    struct error error;
    ck_assert_msg(inputs_add_pattern(&inputs, pattern, recursive, NULL, &error), "%s", error.text);
    for (size_t i = 0; i < inputs.count; i++)
        buffer_printf(&names, "%s ", inputs.items[i].name);
    ck_assert_str_eq(buffer_text(&names), expected);
    buffer_free(&names);
    inputs_free(&inputs);
}

START_TEST(every_kind_of_input_is_numbered_in_turn)
{
    struct span all = made_collection(7, 100);
    save("plain", contexts_of(all, 1, 1));
    save_contexts("ours.mch.gz", contexts_of(all, 2, 2));
    append_foreign_gzip("theirs.mch.gz", contexts_of(all, 3, 3));
    append_foreign_gzip("theirs.mch.gz", contexts_of(all, 4, 4));
    append_foreign_gzip("inner.gz", contexts_of(all, 6, 6));
    add_to_zip("all.mch.zip", "b/second.mc.gz", load("inner.gz"));
    add_to_zip("all.mch.zip", "a.mch.mct", words);
    add_to_zip("all.mch.zip", "__MACOSX/._a.mch", words);
    add_to_zip("all.mch.zip", "a.mch", contexts_of(all, 5, 5));
    save_contexts("piped.gz", contexts_of(all, 7, 7));
    feed_standard_input(load("piped.gz"));
    struct reading *reading = read_selected("plain ours.mch.gz theirs.mch.gz all.mch.zip -", NULL);
    ck_assert_str_eq(summary_of(reading), "1 2 3 4 5 6 7");
    assert_same_bytes(reading->bytes, all);
    ck_assert_str_eq(warnings(), "");
}
END_TEST

START_TEST(large_inputs_are_read_whole)
{
    struct buffer all = {0};
    for (uint32_t i = 0; i < 200; i++)
        append_context(&all, (struct recipe){.seed = i, .size = i == 50 ? 5 << 20 : 30000});
    save("plain.mch", span_of(&all));
    save_contexts("ours.gz", span_of(&all));
    append_foreign_gzip("theirs.gz", span_of(&all));
    feed_standard_input(span_of(&all));
    static const char *const paths[] = {"plain.mch", "ours.gz", "theirs.gz", "-"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct reading *reading = read_selected(paths[i], NULL);
        ck_assert(!reading->failed && reading->counts.damaged == 0);
        assert_same_bytes(reading->bytes, all);
    }
    buffer_free(&all);
}
END_TEST

START_TEST(searches_are_sorted_and_take_only_collections)
{
    ck_assert(mkdir("d", 0700) == 0 && mkdir("d/a", 0700) == 0 && symlink("..", "d/a/loop") == 0);
    ck_assert_int_eq(mkfifo("d/pipe.mc", 0600), 0);
    static const char *const names[] = {"d/b.mc",   "d/a9.mc",    "d/a10.MCH",   "d/B.mc.gz",
                                        "d/a/x.mc", "d/b.mc.mct", "d/b.samples", "d/notes.txt"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        save(names[i], words);
    add_to_zip("d/photos.zip", "cat.jpg", words);
    assert_found("d/", false, "d/B.mc.gz d/a10.MCH d/a9.mc d/b.mc d/a/x.mc ");
    assert_found("d/*.mc", false, "d/a9.mc d/b.mc ");
    assert_found("d/*.mc", true, "d/a9.mc d/b.mc d/a/x.mc ");
    assert_found("d/[bn]*", false, "d/b.mc d/notes.txt ");
    assert_found("x.mc", true, "d/a/x.mc ");
    struct error error;
    ck_assert(!inputs_add_pattern(&(struct inputs){0}, "d/*.none", true, NULL, &error));
    ck_assert_str_eq(error.text, "no file matches d/*.none");
}
END_TEST

START_TEST(what_holds_no_collection_is_refused_by_name)
{
    ck_assert_int_eq(mkdir("folder", 0700), 0);
    save("folder/notes.txt", words);
    add_to_zip("photos.zip", "cat.jpg", words);
    save("cut.zip", (struct span){load("photos.zip").bytes, 40});
    assert_refused("absent.mch", "cannot read absent.mch: No such file");
    assert_refused("folder", "folder holds no collection");
    assert_refused("photos.zip", "photos.zip holds no collection");
    assert_refused("cut.zip", "cut short");

    append_foreign_gzip("words.gz", words);
    static const char *const paths[] = {"folder/notes.txt", "words.gz", "/dev/zero"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct reading *reading = read_selected(paths[i], NULL);
        ck_assert(reading->failed);
        assert_mentions(reading->error.text, paths[i]);
        assert_mentions(reading->error.text, "is not a collection");
    }
    feed_standard_input(load("photos.zip"));
    assert_mentions(read_selected("-", NULL)->error.text, "standard input is a zip");
}
END_TEST

START_TEST(one_bad_file_in_a_folder_costs_no_other)
{
    save("a.mc", words);
    save("b.mc", made_collection(2, 10));
    ck_assert_str_eq(summary_of(read_selected(".", NULL)), "!1 2 3");
}
END_TEST

START_TEST(an_empty_file_is_a_collection)
{
    save("empty.mch", (struct span){0});
    save_contexts("empty.mch.gz", (struct span){0});
    ck_assert_str_eq(summary_of(read_selected("empty.mch empty.mch.gz", NULL)), "");
    ck_assert_str_eq(warnings(), "empty.mch is empty\nempty.mch.gz is empty\n");
}
END_TEST

START_TEST(a_corrupt_zip_is_damage)
{
    add_to_zip("a.zip", "a.mch", made_collection(20, 1000));
    struct span zip = load("a.zip");
    ((uint8_t *)zip.bytes)[zip.size / 2] ^= 1;
    save("a.zip", zip);
    struct reading *reading = read_selected("a.zip", NULL);
    ck_assert(!reading->failed && reading->counts.contexts >= 5);
    assert_mentions((char *)reading->damage.bytes, "a.zip(a.mch): context ");
}
END_TEST

START_TEST(side_files_are_folded_in)
{
    save("run.mc", made_collection(2, 10));
    struct {
        struct side_file_header header;
        uint64_t counts[3];
    } side = {{.magic = SIDE_FILE_OPENING, .totals.samples = 9}, {0, 0, 7}};
    save("run.samples", (struct span){(const uint8_t *)&side, sizeof side});
    struct span second = contexts_of(span_of(&read_selected(".", NULL)->bytes), 2, 2);
    struct context context;
    struct error error;
    ck_assert(context_open(&context, second.bytes, second.size, CHECK_EVERYTHING, &error));
    ck_assert_uint_eq(samples_count(samples_section(&context)), 7);
}
END_TEST

// Most of the file is a hole, which takes no room on the disk.
START_TEST(offsets_go_past_4_gib)
{
    enum {
        FILLER_SIZE = 8 << 20,
        FILLER_COUNT = 520
    };
    static uint8_t filler[FILLER_SIZE];
    uint8_t start[] = CONTEXT_OPENING "size\2size" MAP_TAG_KEYED;
    uint8_t end[] = {PACKET_CLOSING, '4', '2'};
    store_u32(start + 2, FILLER_SIZE - CONTEXT_FRAMING_SIZE);
    store_u32(start + 7, FILLER_SIZE - CONTEXT_FRAMING_SIZE - PACKET_FRAMING_SIZE);
    memcpy(filler, start, sizeof start);
    memcpy(filler + FILLER_SIZE - sizeof end, end, sizeof end);
    struct context context;
    struct error error;
    ck_assert(context_open(&context, filler, sizeof filler, CHECK_EVERYTHING, &error));

    int file = open("huge.mch", O_CREAT | O_WRONLY, 0600);
    struct output *index = index_writer_open("huge.mch", &error);
    off_t at = 0;
    for (int i = 0; i < FILLER_COUNT; i++, at += FILLER_SIZE) {
        ck_assert(pwrite(file, start, sizeof start, at) > 0 &&
                  pwrite(file, end, sizeof end, at + FILLER_SIZE - (off_t)sizeof end) > 0);
        index_writer_add(index, context_identity(&context), (uint64_t)at);
    }
    close(file);
    struct span tail = made_collection(1, 10);
    append_to_file("huge.mch", tail);
    ck_assert(context_open(&context, tail.bytes, tail.size, CHECK_EVERYTHING, &error));
    index_writer_add(index, context_identity(&context), (uint64_t)at);
    ck_assert(index_writer_finish(index, &error) && output_commit(index, &error));

    struct selection selection = {0};
    ck_assert(selection_add_numbers(&selection, "521", &error));
    struct reading *reading = read_selected("huge.mch", &selection);
    assert_same_bytes(reading->bytes, tail);
    ck_assert_str_eq(warnings(), "");
    selection_free(&selection);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("inputs");
    TCase *tests = add_case_in_folder(suite, "inputs");
    tcase_add_test(tests, every_kind_of_input_is_numbered_in_turn);
    tcase_add_test(tests, large_inputs_are_read_whole);
    tcase_add_test(tests, searches_are_sorted_and_take_only_collections);
    tcase_add_test(tests, what_holds_no_collection_is_refused_by_name);
    tcase_add_test(tests, one_bad_file_in_a_folder_costs_no_other);
    tcase_add_test(tests, an_empty_file_is_a_collection);
    tcase_add_test(tests, a_corrupt_zip_is_damage);
    tcase_add_test(tests, side_files_are_folded_in);
    tcase_add_test(tests, offsets_go_past_4_gib);
    return suite;
}

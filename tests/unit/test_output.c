#include <fcntl.h>
#include <linux/magic.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

#include "shared/collection/output.h"
#include "tests/unit/collections.h"

static const struct span old = {(const uint8_t *)"old", 3};
static struct error error;

static const char *text_of(const char *path)
{
    return (const char *)load(path).bytes;
}

START_TEST(an_output_appears_only_when_it_is_committed)
{
    struct span bytes = made_collection(100, 20000);
    struct output *output = output_open_collection("out.mch", &error);
    ck_assert(output_write(output, bytes.bytes, bytes.size) && output_finish(output, &error));
    ck_assert_uint_eq(count_files("."), 0);
    ck_assert_uint_eq(output_size(output), bytes.size);
    ck_assert(output_commit(output, &error));
    struct span written = load("out.mch");
    assert_same_bytes(written, bytes);

    output = output_open_collection("out.mch", &error);
    output_write(output, "x", 1);
    output_discard(output);
    ck_assert_uint_eq(load("out.mch").size, bytes.size);
    ck_assert_uint_eq(count_files("."), 1);
}
END_TEST

START_TEST(a_large_output_takes_no_more_room_than_it_needs)
{
    struct span bytes = made_collection(500, 20000);
    ck_assert(output_save("out.mch", bytes.bytes, bytes.size, &error));
    struct span written = load("out.mch");
    assert_same_bytes(written, bytes);
    struct stat status;
    ck_assert_int_eq(stat("out.mch", &status), 0);
    struct statfs system;
    if (statfs(".", &system) == 0 && system.f_type == EXT4_SUPER_MAGIC)
        ck_assert_uint_lt((size_t)status.st_blocks * 512, bytes.size + bytes.size / 50);
}
END_TEST

START_TEST(a_kill_half_way_leaves_nothing)
{
    struct span bytes = made_collection(200, 20000);
    save("out.mch", old);
    pid_t child = fork();
    if (child == 0) {
        if (output_write(output_open_collection("out.mch", &error), bytes.bytes, bytes.size))
            raise(SIGKILL);
        _exit(1);
    }
    int status;
    ck_assert(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
    ck_assert_str_eq(text_of("out.mch"), "old");
    ck_assert_uint_eq(count_files("."), 1);
}
END_TEST

START_TEST(a_failed_write_leaves_the_old_file)
{
    const char *path = _i % 2 ? "out.gz" : "out.mch";
    struct span bytes = made_collection(_i / 2 ? 300 : 10, 20000);
    save(path, old);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, RLIM_INFINITY}), 0);
    bool saved = output_save(path, bytes.bytes, bytes.size, &error);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY});
    ck_assert(!saved);
    assert_mentions(error.text, "File too large");
    ck_assert_str_eq(text_of(path), "old");
    ck_assert_uint_eq(count_files("."), 1);
}
END_TEST

START_TEST(paths_that_cannot_be_written_are_named)
{
    static const char *const cases[][2] = {
        {"absent/out.mch", "cannot write absent/out.mch: No such file"},
        {"absent/", "No such file"},
        {".", "Is a directory"},
        {"", "No such file"},
        {"out.zip", "a zip is only read"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_ptr_null(output_open_collection(cases[i][0], &error));
        assert_mentions(error.text, cases[i][1]);
    }
}
END_TEST

START_TEST(links_and_modes_are_kept)
{
    save("real", old);
    ck_assert(chmod("real", 0640) == 0 && symlink("real", "link") == 0 && symlink("later", "dangling") == 0);
    ck_assert(output_save("link", "new", 3, &error) && output_save("dangling", "made", 4, &error));
    struct stat status;
    ck_assert(lstat("link", &status) == 0 && S_ISLNK(status.st_mode));
    ck_assert(stat("real", &status) == 0 && (status.st_mode & 0777) == 0640);
    ck_assert_str_eq(text_of("real"), "new");
    ck_assert_str_eq(text_of("later"), "made");
}
END_TEST

START_TEST(a_fifo_is_written_and_left_as_it_is)
{
    ck_assert_int_eq(mkfifo("fifo", 0600), 0);
    int reading_end = open("fifo", O_RDONLY | O_NONBLOCK);
    ck_assert(output_save("fifo", "new", 4, &error));
    char text[8];
    ck_assert_int_eq(read(reading_end, text, sizeof text), 4);
    ck_assert_str_eq(text, "new");
    struct stat status;
    ck_assert(stat("fifo", &status) == 0 && S_ISFIFO(status.st_mode));
}
END_TEST

START_TEST(standard_output_keeps_its_order)
{
    static const char *const names[] = {"-", "/dev/stdout", "/dev/fd/1"};
    save("log", old);
    fflush(stdout);
    ck_assert_int_eq(dup2(open("log", O_WRONLY | O_APPEND), STDOUT_FILENO), STDOUT_FILENO);
    printf(" printed");
    struct output *output = output_open_collection(names[_i], &error);
    fprintf(output_stream(output), " %d", 1);
    output_write(output, " 2", 2);
    ck_assert(output_commit(output, &error));
    ck_assert_str_eq(text_of("log"), "old printed 1 2");
}
END_TEST

START_TEST(zlib_reads_our_gzip)
{
    struct span bytes = made_collection(_i ? 200 : 0, 20000);
    save_contexts("out.gz", bytes);
    struct buffer plain = {0};
    gzFile file = gzopen("out.gz", "r");
    int count = gzread(file, buffer_extend(&plain, bytes.size + 1), bytes.size + 1);
    ck_assert(count >= 0 && !gzdirect(file) && gzclose(file) == Z_OK);
    plain.size = (size_t)count;
    assert_same_bytes(plain, bytes);
    buffer_free(&plain);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("output");
    TCase *tests = add_case_in_folder(suite, "output");
    tcase_add_test(tests, an_output_appears_only_when_it_is_committed);
    tcase_add_test(tests, a_large_output_takes_no_more_room_than_it_needs);
    tcase_add_test(tests, a_kill_half_way_leaves_nothing);
    tcase_add_loop_test(tests, a_failed_write_leaves_the_old_file, 0, 4);
    tcase_add_test(tests, paths_that_cannot_be_written_are_named);
    tcase_add_test(tests, links_and_modes_are_kept);
    tcase_add_test(tests, a_fifo_is_written_and_left_as_it_is);
    tcase_add_loop_test(tests, standard_output_keeps_its_order, 0, 3);
    tcase_add_loop_test(tests, zlib_reads_our_gzip, 0, 2);
    return suite;
}

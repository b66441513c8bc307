#include "tests/unit/collections.h"

#include <dirent.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#include "shared/collection/output.h"
#include "shared/collection/samples.h"
#include "shared/support/files.h"
#include "shared/support/memory.h"

enum {
    INPUT_PACKET = 2,
    LARGE_INPUT_PACKET = 151,
    RESULT_PACKET = 113,
};

static char *root;
static struct buffer kept_allocations;
static struct buffer warning_lines;
static struct reading last_reading;

static void make_root(void)
{
    root = must_format("%s/jitrr-test-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir);
    ck_assert_ptr_nonnull(mkdtemp(root));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_root(void)
{
    nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(root);
}

static void enter_folder(void)
{
    char *folder = must_format("%s/XXXXXX", root);
    ck_assert(mkdtemp(folder) != NULL && chdir(folder) == 0);
    free(folder);
}

TCase *add_case_in_folder(Suite *suite, const char *name)
{
    TCase *tests = tcase_create(name);
    tcase_add_unchecked_fixture(tests, make_root, remove_root);
    tcase_add_checked_fixture(tests, enter_folder, NULL);
    suite_add_tcase(suite, tests);
    return tests;
}

uint32_t next_random(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(*state >> 32);
}

// Returns its share of a checksum.
static uint64_t append_packet(struct buffer *to, uint8_t id, uint64_t seed, size_t pool_size)
{
    size_t size = PACKET_FRAMING_SIZE + MAP_HEADER_SIZE + pool_size;
    uint8_t *packet = buffer_extend(to, size);
    const uint32_t words[] = {MAP_HEADER_SIZE + pool_size, load_u32(MAP_TAG_KEYED), 0, pool_size};
    packet[0] = id;
    uint8_t *pool = mempcpy(packet + 1, words, sizeof words);
    for (size_t i = 0; i < pool_size; i++)
        pool[i] = (uint8_t)(next_random(&seed) % 128);
    packet[size - 1] = PACKET_CLOSING;
    return checksum_share(packet);
}

static void append_notes(struct buffer *to, struct recipe recipe, uint64_t other_inputs)
{
    const char *name = recipe.name ? recipe.name : "Class:Method()";
    struct stored_samples samples = {recipe.run_id, recipe.seed, recipe.samples, {.samples = 1000}};
    struct notes notes = {.header = {.interface_guid = {{recipe.guid}},
                                     .identity = hash_128(&recipe.seed, sizeof recipe.seed),
                                     .run_id = recipe.run_id,
                                     .compile_number = recipe.seed,
                                     .ending = recipe.ending,
                                     .tier = recipe.tier}};
    notes.sections[NOTE_METHOD_NAME] = (struct span){(const uint8_t *)name, strlen(name) + 1};
    notes.sections[NOTE_SAMPLES] = (struct span){(const uint8_t *)&samples, recipe.samples ? sizeof samples : 0};
    notes_write_packet(buffer_extend(to, notes_packet_size(&notes)), &notes, other_inputs);
}

void append_context(struct buffer *collection, struct recipe recipe)
{
    size_t start = collection->size;
    buffer_append(collection, CONTEXT_OPENING "size", CONTEXT_HEADER_SIZE);
    uint64_t inputs = append_packet(collection, INPUT_PACKET, recipe.seed, 8);
    inputs += append_packet(collection, LARGE_INPUT_PACKET, recipe.seed, recipe.size);
    if (!recipe.foreign)
        append_notes(collection, recipe, inputs);
    uint64_t results = recipe.thin ? 0 : append_packet(collection, RESULT_PACKET, recipe.seed, 20);
    if (!recipe.thin && !recipe.foreign)
        result_checksum_write_packet(buffer_extend(collection, RESULT_CHECKSUM_PACKET_SIZE), results);
    buffer_append(collection, CONTEXT_CLOSING, 2);
    store_u32(collection->bytes + start + 2, collection->size - start - CONTEXT_FRAMING_SIZE);
}

struct span span_of(const struct buffer *buffer)
{
    return (struct span){buffer->bytes, buffer->size};
}

static struct span keep(struct buffer buffer)
{
    buffer_append(&kept_allocations, &buffer, sizeof buffer);
    return span_of(&buffer);
}

struct span made_collection(uint32_t count, size_t size)
{
    struct buffer collection = {0};
    for (uint32_t number = 1; number <= count; number++)
        append_context(&collection, (struct recipe){.seed = number, .size = size + number % 7 * size / 4});
    return keep(collection);
}

struct span contexts_of(struct span collection, size_t first, size_t last)
{
    size_t start = 0;
    size_t end = 0;
    for (size_t number = 1; number <= last && end < collection.size; number++) {
        end += CONTEXT_FRAMING_SIZE + load_u32(collection.bytes + end + 2);
        start = number < first ? end : start;
    }
    return (struct span){collection.bytes + start, end - start};
}

static void write_file(const char *path, const char *mode, struct span bytes)
{
    FILE *file = fopen(path, mode);
    if (file == NULL || (bytes.size > 0 && fwrite(bytes.bytes, bytes.size, 1, file) != 1) || fclose(file) != 0)
        ck_abort_msg("cannot write %s", path);
}

void save(const char *path, struct span bytes)
{
    // Truncating would make some file systems wait for the disk.
    unlink(path);
    write_file(path, "w", bytes);
}

void append_to_file(const char *path, struct span bytes)
{
    write_file(path, "a", bytes);
}

void save_contexts(const char *path, struct span collection)
{
    struct error error;
    struct output *output = output_open_collection(path, &error);
    ck_assert_msg(output != NULL, "%s", error.text);
    while (collection.size > 0) {
        struct span first = contexts_of(collection, 1, 1);
        output_write(output, first.bytes, first.size);
        collection = (struct span){collection.bytes + first.size, collection.size - first.size};
    }
    ck_assert_msg(output_commit(output, &error), "%s", error.text);
}

void append_foreign_gzip(const char *path, struct span bytes)
{
    gzFile file = gzopen(path, "ab1");
    ck_assert(file != NULL && gzwrite(file, bytes.bytes, bytes.size) == (int)bytes.size && gzclose(file) == Z_OK);
}

struct span load(const char *path)
{
    FILE *file = fopen(path, "r");
    ck_assert_msg(file != NULL, "cannot read %s", path);
    struct buffer bytes = {0};
    uint8_t block[1 << 16];
    while (!feof(file) && !ferror(file))
        buffer_append(&bytes, block, fread(block, 1, sizeof block, file));
    fclose(file);
    buffer_text(&bytes);
    return keep(bytes);
}

size_t count_files(const char *folder)
{
    DIR *listing = opendir(folder);
    ck_assert_ptr_nonnull(listing);
    size_t count = 0;
    while (readdir(listing) != NULL)
        count++;
    closedir(listing);
    return count - 2;
}

void feed_standard_input(struct span bytes)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    if (fork() == 0) {
        close(ends[0]);
        _exit(!file_write(ends[1], bytes.bytes, bytes.size));
    }
    dup2(ends[0], STDIN_FILENO);
    close(ends[1]);
}

struct inputs inputs_of(const char *paths)
{
    struct inputs inputs = {0};
    struct error error;
    char *copy = must_duplicate(paths);
    for (char *rest = copy; rest != NULL;)
        if (!inputs_add(&inputs, strsep(&rest, " "), &error))
            ck_abort_msg("%s", error.text);
    free(copy);
    return inputs;
}

struct reading *read_selected(const char *paths, const struct selection *selection)
{
    struct reading *reading = &last_reading;
    reading->bytes.size = reading->summary.size = reading->damage.size = warning_lines.size = 0;
    struct inputs inputs = inputs_of(paths);
    struct reader *reader = reader_open(
        &inputs, &(struct reader_options){.check = CHECK_EVERYTHING, .selection = selection, .warn = keep_warning});
    struct entry entry;
    enum read_result result;
    while ((result = reader_next(reader, &entry, &reading->error)) == READ_CONTEXT || result == READ_DAMAGED) {
        buffer_printf(&reading->summary, "%s%s%" PRIu64, reading->summary.size ? " " : "",
                      result == READ_DAMAGED ? "!" : "", entry.number);
        if (result == READ_CONTEXT)
            buffer_append(&reading->bytes, entry.context.bytes, entry.context.size);
        else
            buffer_printf(&reading->damage, "%s\n", reading->error.text);
    }
    buffer_text(&reading->damage);
    reading->failed = result == READ_FAILED;
    reading->counts = reader_counts(reader);
    reader_close(reader);
    inputs_free(&inputs);
    return reading;
}

const char *summary_of(struct reading *reading)
{
    ck_assert_msg(!reading->failed, "%s", reading->error.text);
    return buffer_text(&reading->summary);
}

void keep_warning(const char *text)
{
    buffer_printf(&warning_lines, "%s\n", text);
}

const char *warnings(void)
{
    return buffer_text(&warning_lines);
}

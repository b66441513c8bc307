// Made-up collections, and a plain way to read them back.
#pragma once

#include "shared/collection/reader.h"
#include "tests/unit/suite.h"

// Zero is a fair value for each part.
struct recipe {
    uint32_t seed; // of the packets' bytes and the identity
    size_t size;   // of the largest packet's pool
    const char *name;
    enum tier tier;
    enum recorded_ending ending;
    uint8_t guid;
    uint64_t run_id;
    uint64_t samples;
    bool thin;
    bool foreign; // without notes
};

struct reading {
    struct buffer bytes;   // of the whole contexts
    struct buffer summary; // their numbers, with a "!" before those of damage: "1 !2 3"
    struct buffer damage;  // the messages, a line each
    struct reader_counts counts;
    bool failed;
    struct error error;
};

#define assert_mentions(text, part) ck_assert_msg(strstr(text, part) != NULL, "'%s' lacks '%s'", text, part)
#define assert_same_bytes(left, right)                                                             \
    ck_assert_msg((left).size == (right).size &&                                                   \
                      ((left).size == 0 || memcmp((left).bytes, (right).bytes, (left).size) == 0), \
                  "%zu bytes differ from the %zu that were expected", (size_t)(left).size, (size_t)(right).size)

// A test case whose tests each run in an empty folder of their own.
TCase *add_case_in_folder(Suite *suite, const char *name);

uint32_t next_random(uint64_t *state);
void append_context(struct buffer *collection, struct recipe recipe);
// Contexts 1 to `count`, each with its number for a seed. The bytes last until the test ends.
struct span made_collection(uint32_t count, size_t size);
// The contexts `first` to `last` of a whole collection.
struct span contexts_of(struct span collection, size_t first, size_t last);
struct span span_of(const struct buffer *buffer);

void save(const char *path, struct span bytes);
void append_to_file(const char *path, struct span bytes);
// Through an output, so a name that ends in .gz gets jitrr's own members.
void save_contexts(const char *path, struct span collection);
// As gzip itself would, in one member.
void append_foreign_gzip(const char *path, struct span bytes);
// The bytes last until the test ends.
struct span load(const char *path);
size_t count_files(const char *folder);
// Makes standard input a pipe that another process fills.
void feed_standard_input(struct span bytes);

// `paths` are separated by spaces.
struct inputs inputs_of(const char *paths);
// Checks everything. The result lasts until the next call.
struct reading *read_selected(const char *paths, const struct selection *selection);
const char *summary_of(struct reading *reading);
void keep_warning(const char *text);
// Since the last reading began, a line each.
const char *warnings(void);

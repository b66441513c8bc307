// The .mct beside a collection, in upstream's layout. The reader uses it by itself, and checks every entry it uses.
#pragma once

#include "shared/collection/output.h"
#include "shared/collection/reader.h"

#define INDEX_SUFFIX ".mct"

struct PACKED index_entry {
    uint64_t offset;
    uint32_t number;
    char identity[IDENTITY_TEXT_SIZE];
    uint8_t check[3]; // of the bytes before it; upstream leaves these uninitialised
};

struct index {
    int file;
    uint32_t count;
};

// `path` is the .mct itself. Only its framing is checked, so upstream's open too.
bool index_open(struct index *index, const char *path, struct error *error);
// `position` counts from 0.
bool index_read(const struct index *index, uint32_t position, struct index_entry *entry, struct error *error);
// False for a damaged entry, and for one that upstream wrote.
bool index_entry_is_sound(const struct index_entry *entry);
// Whether the entry is sound and names a context with this identity at this place.
bool index_entry_describes(const struct index_entry *entry, const struct context *context, uint64_t offset);
// The number of the context that starts at `offset`, or 0.
uint64_t index_number_at(const struct index *index, uint64_t offset);
void index_close(struct index *index);

// The path of the index beside a collection, which the caller frees; NULL when there is none.
char *index_find(const char *collection);

// An index is an output, which is committed or discarded like any other. `path` is the collection's.
struct output *index_writer_open(const char *path, struct error *error);
void index_writer_add(struct output *index, struct identity identity, uint64_t offset);
// It must come before the commit. A full disk is then known before anything is committed.
bool index_writer_finish(struct output *index, struct error *error);

// Writes the index of the file at `path`. A damaged collection gets none: each damage goes to `warn`.
bool index_build(const char *path, warning_handler *warn, uint64_t *count, struct error *error);
// Compares every entry of the index beside `path` with the collection. True when there is no index.
bool index_verify(const char *path, struct error *error);

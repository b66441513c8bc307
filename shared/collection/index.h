// The .mct beside a collection, in upstream's layout. The reader uses it by itself, and checks every entry it uses.
#ifndef JITRR_SHARED_COLLECTION_INDEX_H
#define JITRR_SHARED_COLLECTION_INDEX_H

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
void index_close(struct index *index);

// Writes the index of the collection at `path`. A damaged collection gets none: each damage goes to `warn`.
bool index_build(const char *path, warning_handler *warn, uint64_t *count, struct error *error);

#endif

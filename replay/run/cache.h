// Results that are kept between runs, under the contents of a JIT's file, its options and a context's inputs.
// The folder has a file for each JIT and options, to which any process appends records. One that is damaged is skipped.
#pragma once

#include "replay/jit/find_jit.h"

#define CACHE_FILE_ENDING ".jitrr-cache"

enum {
    DEFAULT_CACHE_MEBIBYTES = 1024
};

// A zeroed one holds nothing and keeps nothing.
struct cache {
    const char *folder;
    uint64_t mebibytes; // the limit; 0 for the default
    // The rest is filled in.
    const char *purpose;
    struct cache_counts *counts; // shared with the workers
    struct shelf *shelves;       // that this process has opened
};

// Where a result is, or belongs.
struct cache_place {
    struct shelf *shelf; // NULL if it cannot be kept
    struct identity key;
    struct span value; // its bytes are NULL when there is none
};

// Appends the hash of its contents to the parts of a key. False, with zeros, if it is empty or cannot be read.
bool cache_key_add_file(struct buffer *parts, const char *path);
// Before any worker is started. `purpose` keeps kinds of values apart.
bool cache_open(struct cache *cache, const char *purpose, struct error *error);
// The settings of a JIT must not change while the cache is open, unless to such as make it print.
struct cache_place cache_find(struct cache *cache, const struct chosen_jit *chosen, const struct jit_settings *settings,
                              const struct context *context);
void cache_keep(const struct cache_place *place, struct span value);
// Appends all that was kept since the last call, in one write for each file.
void cache_write(const struct cache *cache);
// Deletes the files that were used longest ago until the rest are within the limit.
void cache_trim(const struct cache *cache);
void cache_carry(struct parcel *parcel, struct cache *cache);
// Says how much was found, and trims it.
void cache_close(struct cache *cache, notify_function *notify);

// Explanations of the framework's own methods, which are the same for every program that calls them.
#pragma once

#include "shared/base/bytes.h"
#include "shared/support/buffer.h"
#include "shared/support/digest_table.h"
#include "shared/support/list.h"

// A run of records is stored as it is. Each is followed by a packed explanation, which may be empty.
struct PACKED framework_record {
    uint64_t key;          // see method_key
    uint64_t recorded_key; // see struct likeness
    uint32_t size;
};

// A zeroed one is empty. With any method it has all that the method leads to.
struct framework {
    struct identity build; // of the runtime, with its options
    struct span saved;     // the records that the cache has, in a mapped file that has `saved_size` bytes
    size_t saved_size;
    struct buffer added;          // the others
    struct digest_table places;   // in those two as if they were one, plus 1
    LIST(uint64_t) recorded_keys; // in no order
    bool has_gaps;                // since the JIT crashed or hung, so it must not be saved
};

// First of all, if at all.
void framework_take_saved(struct framework *framework, struct span records, size_t mapped_size);
// Copies those that it lacks.
void framework_add_records(struct framework *framework, struct span records);
// The packed explanation, or no bytes. It lasts until more are added.
struct span framework_find(struct framework *framework, uint64_t key);
void framework_free(struct framework *framework);

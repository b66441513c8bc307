// Builds a context anew from the parts of another that are known. What is not copied on purpose is gone.
#pragma once

#include "replay/redact/edits.h"
#include "shared/interface/rows.h"
#include "shared/support/string_table.h"

#define CORE_REASON "it is the core library's"

// The caller sets the first four, and zeroes the rest.
struct rewrite {
    const struct context *original;
    const struct interface_layout *layout;
    const uint8_t *is_used;     // as in struct answer_use
    struct digest_table *names; // their numbers, which all the contexts of a file share
    struct edits edits;
    struct digest_table core_methods;
    struct string_table core_classes;
    struct digest_table fields; // from a handle to its place in getFieldInfo, plus 1
    struct digest_table signatures;
};

// One of the original's answers.
struct answer {
    const char *query;
    struct row key;
    struct row value;
};

void rewrite_begin(struct rewrite *rewrite);
// With the edits that are made, and without compile results.
void rewrite_context(struct rewrite *rewrite, struct buffer *context);
void rewrite_free(struct rewrite *rewrite);

static inline uint64_t *number_under_handle(struct digest_table *table, uint64_t handle)
{
    return digest_table_at(table, hash_128(&handle, sizeof handle), sizeof(uint64_t));
}

// Numbers them from 1, in the order in which they come.
static inline uint32_t ordinal_of(struct digest_table *table, struct span subject)
{
    uint32_t *ordinal = digest_table_at(table, hash_128(subject.bytes, subject.size), sizeof(uint64_t));
    if (*ordinal == 0)
        *ordinal = (uint32_t)table->count;
    return *ordinal;
}

// names.c

void names_find_core(struct rewrite *rewrite);
bool names_is_core_method(struct rewrite *rewrite, uint64_t method);
// Appends the name or its stand-in, without a terminator.
void names_append(struct rewrite *rewrite, struct span name, bool is_core, struct buffer *to);
// Fills the sections of the notes that have names.
void names_rewrite_notes(struct rewrite *rewrite, struct buffer sections[NOTE_TAG_COUNT]);

// values.c. Each changes a copy in place.

void values_find_fields(struct rewrite *rewrite);
void values_rewrite_blob(struct rewrite *rewrite, const struct answer *answer, const struct field *field,
                         struct buffer *blob);
void values_rewrite_scalar(struct rewrite *rewrite, const struct answer *answer, const struct field *field,
                           uint8_t *bytes);

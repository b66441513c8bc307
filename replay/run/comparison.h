// What became of one pair of compiles. Every figure in every report is derived from these.
#pragma once

#include "replay/answers/compile.h"

enum side {
    SIDE_BASE,
    SIDE_DIFF,
    SIDE_COUNT
};

enum side_status {
    STATUS_OK,
    STATUS_MISSING,
    STATUS_FAILED,
    STATUS_UNKNOWN, // lost when the other side took the process with it
    STATUS_COUNT
};

struct side_outcome {
    enum side_status status;
    uint32_t code_size;
    const char *query;   // the one that had no answer, or ""
    const char *message; // "" when all went well. For a mismatch, its cause if that is known
    struct span metrics; // a name and a value in turn, each a terminated string
};

struct side_samples {
    uint64_t own;
    uint64_t total;     // with those in callees
    uint64_t elsewhere; // the part of that in helpers, native code and other assemblies
};

struct comparison {
    uint64_t context;      // of two, the diff side's
    uint64_t base_context; // 0 when both sides compiled one context
    uint32_t context_size;
    enum tier tier;
    unsigned sections;                            // a bit for each that differs; 0 unless both sides are STATUS_OK
    struct side_samples side_samples[SIDE_COUNT]; // when two recordings are compared
    struct span samples;                          // as in the notes
    const char *name;
    struct side_outcome sides[SIDE_COUNT];
};

// "base" or "diff".
const char *side_name(enum side side);
// Whether more than the debug info differs.
bool comparison_changes_code(const struct comparison *comparison);
// The side that a comparison without code on both is put down to: a failure before a miss, and the base first.
enum side comparison_blame(const struct comparison *comparison);
// Such as "code, GC info".
void sections_append(struct buffer *text, unsigned sections);

// Appends flat bytes, in which every text has been made safe to print.
void comparison_pack(const struct comparison *comparison, struct buffer *packed);
// Takes a comparison off the front of `packed`, and points into it.
bool comparison_unpack(struct span *packed, struct comparison *comparison);
// The same two for any bytes.
void span_pack(struct span bytes, struct buffer *packed);
bool span_unpack(struct span *packed, struct span *bytes);

// Orders structs that start with the number of a context.
int by_context(const void *left, const void *right);

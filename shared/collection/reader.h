// Reads the selected contexts of the inputs, one at a time, in memory that does not grow with them.
#pragma once

#include "shared/collection/selection.h"
#include "shared/format/context.h"
#include "shared/support/buffer.h"

// Takes a line for the user. The text may come from a collection, so it must be escaped (shared/support/text.h).
typedef void warning_handler(const char *text);
warning_handler warning_ignore;

struct entry;

struct reader_options {
    enum context_check check;          // mind that 0 is CHECK_FRAMING
    const struct selection *selection; // NULL takes everything
    warning_handler *warn;             // of empty files, stale indexes and the like; NULL prints to stderr
    bool single_threaded;              // otherwise threads may inflate gzip; a forked child must leave the reader alone
    // Optional: is shown each context that is dealt to another shard.
    void (*dealt_away)(void *state, const struct entry *entry);
    void *state;
};

struct entry {
    // Without notes, its header still has the GUID of the version that its file fits, if there is one.
    struct context context; // its bytes last until the next call; not set for a damaged one
    uint64_t number;        // from 1, across all inputs, whatever is selected; a damaged context takes one too
    const struct input *input;
    uint64_t offset; // in the input, after decompression
    uint64_t count;  // 1, but for damage that is known to have cost more contexts, from `number` on
};

enum read_result {
    READ_CONTEXT,
    READ_DAMAGED, // the error names the file, number, offset and cause; go on reading, and exit with 255 in the end
    READ_END,
    READ_FAILED, // stop: an unreadable file, a filter that matched nothing, --hot without samples...
};

struct lost {
    uint64_t bytes;   // in damage, selected or not
    bool may_be_more; // some damage counts as one context, and may have been many
};

struct reader_counts {
    uint64_t contexts; // that were returned
    uint64_t damaged;  // that were returned
    uint64_t passed;   // the number of the last context that was read or skipped
    uint64_t bytes;    // of the contexts that were returned
    struct lost lost;
};

struct reader;

// The inputs and the selection must outlive the reader. Files are opened as they are reached.
struct reader *reader_open(const struct inputs *inputs, const struct reader_options *options);
enum read_result reader_next(struct reader *reader, struct entry *entry, struct error *error);
// Passes the next context without reading it, for a caller that will read and check it itself. Of the entry's context,
// only the size is set. False where the selection or the input needs reader_next.
bool reader_skip(struct reader *reader, struct entry *entry);
struct reader_counts reader_counts(const struct reader *reader);
// How much of the work has been read, from 0 to 1, or less than 0 when that is unknown.
double reader_progress(const struct reader *reader);
void reader_close(struct reader *reader);

// False stops the reading, and the error says why.
typedef bool entry_visitor(void *state, struct entry *entry, struct error *error);
// The usual loop, which tells each damage to the options' `warn`. True if it came to the end. `counts` may be NULL.
bool reader_visit(const struct inputs *inputs, struct reader_options options, entry_visitor *visit, void *state,
                  struct reader_counts *counts, struct error *error);

// Calls `warn`, or prints the line to stderr after the program's name when that is NULL.
void collection_warn(warning_handler *warn, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Goes through the inputs in order and numbers their contexts. It gives those whose number and position are wanted.
#pragma once

#include "shared/collection/index_seeker.h"
#include "shared/collection/losses.h"
#include "shared/collection/side_file.h"

struct walk {
    const struct inputs *inputs;
    struct reader_options options; // its selection is not NULL
    uint64_t passed;               // the number of the last context
    bool reached_end;              // of the last input
    bool was_sampled;              // some context that it gave comes from a sampled run
    uint64_t lost_bytes;           // in the inputs that are closed
    const struct input *doubted;   // the first whose damage has left the numbers after it in doubt
    uint64_t doubted_number;

    // A shard's part of the inputs' bytes, as if they were one file.
    uint64_t part_start;
    uint64_t part_end;
    uint64_t *input_sizes; // NULL unless there is such a part

    size_t current; // the input that is open, or is next
    bool is_open;
    uint64_t numbers_before; // of the inputs before it
    uint64_t bytes_before;
    zip_t *archive;
    const char *archive_path;
    struct scanner scanner;
    struct index_seeker *seeker;
    struct losses losses;
    uint64_t versions; // that the input may have, if it holds no GUID; 0 until that is asked
    bool at_end;       // of the input
    struct side_file samples;
    struct buffer folded;
    uint8_t next_header[CONTEXT_HEADER_SIZE]; // if the last context was skipped
    bool has_skipped;

    uint64_t stored_total; // the size of all inputs on disk; 0 when that is unknown
    uint64_t stored_before;
};

void walk_start(struct walk *walk, const struct inputs *inputs, const struct reader_options *options);
// Limits the walk to the selection's shard of the bytes. False when some input's size cannot be had without reading it.
bool walk_take_part(struct walk *walk);
enum read_result walk_next(struct walk *walk, struct entry *entry, struct error *error);
// For a context of the open input that has no notes.
void walk_guess_version(struct walk *walk, struct context *context);
struct lost walk_lost(const struct walk *walk);
// As reader_skip.
bool walk_skip(struct walk *walk, struct entry *entry);
double walk_progress(const struct walk *walk);
void walk_finish(struct walk *walk);

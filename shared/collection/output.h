// A file that appears whole or not at all: it has no name until it is committed, so it may replace an input.
// "-" is standard output. That, devices and FIFOs are written directly. A name that ends in ".gz" is compressed.
// A large output has threads, so a forked child must leave it alone.
#pragma once

#include <stdio.h>

#include "shared/format/context.h"
#include "shared/support/buffer.h"

struct output;

// NULL on failure. Open it before long work, so that an unwritable path is noticed at once.
struct output *output_open_collection(const char *path, struct error *error);
// The same for anything else, which is refused the name of a collection.
struct output *output_open(const char *path, struct error *error);
// A failed write is remembered for output_commit. Each returns false once one is known, for callers that stop early.
bool output_write(struct output *output, const void *bytes, size_t size);
bool output_write_context(struct output *output, const struct context *context, bool thin);
// For fprintf and the like. The output owns the stream: do not close it.
FILE *output_stream(struct output *output);
// The bytes written so far, before compression.
uint64_t output_size(struct output *output);
// Writes all that is pending and frees all but the file descriptor, so that many outputs can wait to be committed
// together. Nothing may be written afterwards. After a failure, discard the output.
bool output_finish(struct output *output, struct error *error);
// Replaces bytes of a finished output that is not compressed.
bool output_amend(struct output *output, uint64_t offset, const void *bytes, size_t size, struct error *error);
// Makes the commit wait for the disk: for an output that replaces the only copy of its data.
void output_make_durable(struct output *output);
// Each frees the output. Discarding NULL does nothing.
bool output_commit(struct output *output, struct error *error);
void output_discard(struct output *output);

// An output in TMPDIR that is only ever read back and discarded.
struct output *output_open_scratch(struct error *error);
// Where a finished output can be read until it is committed or discarded. NULL for one that is written directly.
const char *output_draft_path(const struct output *output);

// Opens, writes and commits, under any name.
bool output_save(const char *path, const void *bytes, size_t size, struct error *error);

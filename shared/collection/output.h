// A file that appears whole or not at all: it has no name until it is committed, so it may replace an input.
// "-" is standard output. That, devices and FIFOs are written directly. A name that ends in ".gz" is compressed.
// Past its first megabyte an output has threads, so a forked child must leave it alone.
#ifndef JITRR_SHARED_COLLECTION_OUTPUT_H
#define JITRR_SHARED_COLLECTION_OUTPUT_H

#include <stdio.h>

#include "shared/context.h"

struct output;

// NULL on failure. Open it before long work, so that an unwritable path is noticed at once.
struct output *output_open(const char *path, struct error *error);
// A failed write is remembered for output_commit. Each returns false once one is known, for callers that stop early.
bool output_write(struct output *output, const void *bytes, size_t size);
bool output_write_context(struct output *output, const struct context *context, bool thin);
// For fprintf and the like. The output owns the stream: do not close it.
FILE *output_stream(struct output *output);
// The bytes written so far, before compression.
uint64_t output_size(const struct output *output);
// Each frees the output. Discarding NULL does nothing.
bool output_commit(struct output *output, struct error *error);
void output_discard(struct output *output);

// All of the above at once.
bool output_save(const char *path, const void *bytes, size_t size, struct error *error);

#endif

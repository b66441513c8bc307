// The bytes of one input as they are stored: in a file, a pipe or a zip.
#pragma once

#include <zip.h>

#include "shared/collection/inputs.h"
#include "shared/support/buffer.h"

enum {
    ARCHIVE_MAGIC_SIZE = 4
};

// What a read gave.
enum flow {
    FLOW_BYTES,
    FLOW_END,
    FLOW_GAP,    // bytes were lost here, and the error says how; more may follow
    FLOW_FAILED, // the error says why
};

struct stream {
    const struct input *input;
    int file;
    zip_file_t *member;
    uint64_t position;
    uint64_t size; // of a file or a member when it was opened; what is appended later is not read
    bool ended;
    struct buffer tail; // the last bytes of `size`, which come from RUN.pending
    struct error loss;  // why the end is missing, or ""
};

bool archive_recognize(const uint8_t magic[ARCHIVE_MAGIC_SIZE]);
zip_t *archive_open(const char *path, struct error *error);

// `archive` is the open zip when the input is a member of one. Close the stream even when this fails.
bool stream_open(struct stream *stream, const struct input *input, zip_t *archive, struct error *error);
// A window_reader for a struct stream: `size` is the room at `to`, and becomes the number of bytes that were read.
enum flow stream_read(void *source, uint8_t *to, size_t *size, struct error *error);
// Only for a file.
void stream_seek(struct stream *stream, uint64_t position);
void stream_close(struct stream *stream);

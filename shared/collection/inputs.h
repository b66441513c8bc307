// INPUT arguments, expanded into the files that they stand for.
#pragma once

#include "shared/base/bytes.h"
#include "shared/base/error.h"
#include "shared/base/guid.h"
#include "shared/support/list.h"

enum input_kind {
    INPUT_FILE,       // plain or gzip, told apart by its first bytes
    INPUT_ZIP_MEMBER, // the same, inside a zip
    INPUT_PENDING,    // RUN.pending without its RUN.mc, which would bring it along
    INPUT_PIPE,       // "-", a FIFO or a device: it can be read only once
};

struct input {
    enum input_kind kind;
    char *path;
    char *name;         // for messages: the path, "archive.zip(member.mch)" or "standard input"
    uint64_t zip_index; // of the member
    bool found;         // by a search, rather than named
    bool is_old_output; // see inputs_add_pattern
    // Where its first contexts start, once a reading has noted that. Later ones then go straight there.
    uint64_t first_number;
    LIST(uint64_t) offsets;
};

// A zeroed list is empty.
struct inputs {
    LIST_OF(struct input);
    uint32_t named;             // files so far, with those that another brings along
    struct guid likely_version; // of the JIT that was named, for files that hold no GUID; may be zeros
};

// One plain or gzipped file, as a list that lasts to the end of the block and is not freed.
#define INPUTS_OF_FILE(file) \
    ((struct inputs){.items = &(struct input){INPUT_FILE, .path = (char *)(file), .name = (char *)(file)}, .count = 1})

// A file, a zip, "-", or a directory, which is searched recursively. It is an error when that holds no collection.
// Wildcards are as for paths_expand.
bool inputs_add(struct inputs *inputs, const char *path, struct error *error);
// The same, but a path that does not exist is an fnmatch(3) pattern in its last part, and matching nothing is an
// error. `recursive` tries the pattern in the folders below too. When a search finds `output`, which may be NULL, that
// goes last, and a merge takes from it only what no other input has: merging again neither doubles nor loses anything.
bool inputs_add_pattern(struct inputs *inputs, const char *pattern, bool recursive, const char *output,
                        struct error *error);
// Whether `path` is one of the files, under any name.
bool inputs_include(const struct inputs *inputs, const char *path);
// False when writing a report to `path`, which may be NULL or "-", would destroy an input.
bool inputs_spare(const struct inputs *inputs, const char *path, struct error *error);
// False when one is a pipe.
bool inputs_can_be_read_twice(const struct inputs *inputs);
// For each context that is read, in order.
void input_note_offset(struct input *input, uint64_t number, uint64_t offset);
// After a failure to open `path`: whether it held an overdue compile, which has ended since. It then counts as empty.
bool input_was_withdrawn(const char *path);
void inputs_free(struct inputs *inputs);

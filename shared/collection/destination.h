// Where an output's bytes go: a draft that takes its name when it is committed, or else a stream or a device.
#pragma once

#include "shared/base/bytes.h"
#include "shared/base/error.h"

struct destination {
    int file;
    char *name;       // for messages
    char *target;     // the path after following links; NULL unless a draft is to be committed
    char *draft_path; // NULL unless this is a draft
    bool draft_has_name;
    bool durable;
    bool reserves; // room on the disk ahead of the writes
    uint64_t size;
    uint64_t reserved;
};

// After a failure there is nothing to close.
bool destination_open(struct destination *destination, const char *path, struct error *error);
bool destination_open_scratch(struct destination *destination, struct error *error);
// On failure errno says why.
bool destination_write(struct destination *destination, const void *bytes, size_t size);
// Each closes it.
bool destination_commit(struct destination *destination, struct error *error);
void destination_discard(struct destination *destination);

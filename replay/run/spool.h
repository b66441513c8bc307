// Records kept in an unnamed temporary file, so that memory does not grow with them. A zeroed spool is empty.
#pragma once

#include "shared/base/bytes.h"
#include "shared/base/error.h"
#include "shared/support/buffer.h"

struct spool {
    int file; // open once `flushed` is above 0
    uint64_t flushed;
    struct buffer pending; // not a FILE, whose buffer a forked worker could write a second time
};

struct PACKED spooled {
    uint64_t offset;
    uint32_t size;
};

bool spool_append(struct spool *spool, struct span record, struct spooled *place, struct error *error);
// Replaces the contents of `record`.
bool spool_read(const struct spool *spool, struct spooled place, struct buffer *record, struct error *error);
void spool_free(struct spool *spool);

// Zeroed memory that the workers which are started later have too, at the same address.
#pragma once

#include <stddef.h>

#include "shared/base/error.h"

// Only the pages that are used take memory, though Windows counts all against its limit. NULL on failure.
void *shared_memory_map(size_t size, struct error *error);
void shared_memory_unmap(void *memory, size_t size);
// Each takes whole pages. The first holds for this process alone.
bool shared_memory_protect(void *pages, size_t size, bool is_writable);
// What they hold is no longer needed.
void shared_memory_discard(void *pages, size_t size);

#define SHARED_MEMORY_FAILURE "cannot map memory to share with the workers (-j 0 needs none)"

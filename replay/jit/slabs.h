// The memory in which a JIT compiles. A process runs one compile at a time, so all its JITs share it.
#pragma once

#include <stddef.h>

// NULL when memory runs out.
void *slab_take(size_t size);
void slab_give_back(void);
// Also the slabs that an abandoned compile never gave back.
void slabs_take_back_all(void);

// Files that the JIT's C library or the loader opens by name. Neither lets Windows delete one when its process ends. So
// they lie in one temporary folder, which each process clears of those that are no longer in use.
#pragma once

#include "shared/base/windows/win32.h"

// A new, empty file, which nothing can delete while `*file` is open. That is for reading. NULL on failure.
char *leftover_create(const char *suffix, HANDLE *file);
// The path of a copy, which lasts as long as this process; or NULL.
char *leftover_copy(const char *library);
// Makes this process clear the folder when it ends, after its workers.
void leftovers_remove_at_exit(void);

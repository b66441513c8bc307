// System calls on files, repeated until they are done. On failure errno says why.
#pragma once

#include <stdbool.h>
#include <sys/stat.h>
#include <sys/types.h>

#include "shared/base/bytes.h"

// What one read gives: 0 at the end, -1 on failure.
ssize_t file_read_some(int file, void *to, size_t size);
// False too when the file ends first.
bool file_read_at(int file, void *to, size_t size, uint64_t offset);
// Going over the limit on a file's size is a failure here, not a fatal signal.
bool file_write(int file, const void *bytes, size_t size);

// TMPDIR, or its default.
const char *temporary_files_folder(void);
bool file_is_same(const struct stat *left, const struct stat *right);
// Letter case is ignored.
bool path_ends_with(const char *path, const char *suffix);
bool path_names_collection(const char *path);

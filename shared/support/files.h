// Files and temporary places. Where no error is taken, errno says why a call failed.
// In a program that links this, a write past RLIMIT_FSIZE fails with EFBIG instead of ending the process.
#pragma once

#include <sys/stat.h>
#include <sys/types.h>

#include "shared/base/bytes.h"
#include "shared/base/error.h"
#include "shared/base/hash.h"
#include "shared/support/buffer.h"

// What one read gives: 0 at the end, -1 on failure.
ssize_t file_read_some(int file, void *to, size_t size);
// False too when the file ends first.
bool file_read_at(int file, void *to, size_t size, uint64_t offset);
// These two append all that is left. More than `limit` bytes is a failure, with EFBIG.
bool file_read_rest(int file, struct buffer *to, size_t limit);
bool file_read_whole(const char *path, struct buffer *to, size_t limit);
// Of its contents. False, with zeros, for a file that is empty or cannot be read.
bool file_hash(const char *path, struct identity *hash);
bool file_write(int file, const void *bytes, size_t size);
// Each replaces the file. The copy has the original's permissions, and its owner may write it.
bool file_save_text(const char *path, const char *text, struct error *error);
bool file_copy(const char *from, const char *to, struct error *error);

bool file_is_same(const struct stat *left, const struct stat *right);
// Letter case is ignored.
bool path_ends_with(const char *path, const char *suffix);
// `suffix` takes the place of the name's last dot and what follows it, if it has one. The caller frees the result.
char *path_with_suffix(const char *path, const char *suffix);
// The folder that holds it, with a slash at the end. The caller frees the result.
char *path_folder(const char *path);
bool path_names_collection(const char *path);
// With the folders above it, where they are missing.
bool folder_make_all(const char *path, struct error *error);
// The same, and it is an error unless files can be made in it.
bool folder_make_writable(const char *path, struct error *error);

// TMPDIR, or its default.
const char *temporary_files_folder(void);
// A file there with no name, for reading and writing; or -1.
int temporary_file_open(struct error *error);
// The path of a new private folder, there or in `parent`; or NULL.
char *temporary_folder_make(struct error *error);
char *temporary_folder_make_in(const char *parent, struct error *error);
// Removes it with all that it holds, and frees the path.
void temporary_folder_remove(char *folder);

// Files and temporary places. Where no error is taken, errno says why a call failed.
// In a program that links this, a write past RLIMIT_FSIZE fails with EFBIG instead of ending the process.
#pragma once

#include <sys/stat.h>

#include "shared/base/hash.h"
#include "shared/support/buffer.h"
#include "shared/support/file_system.h"

// These two are false too when the file ends first.
bool file_read_all(int file, void *to, size_t size);
bool file_read_at(int file, void *to, size_t size, uint64_t offset);
// These two append all that is left. More than `limit` bytes is a failure, with EFBIG.
bool file_read_rest(int file, struct buffer *to, size_t limit);
bool file_read_whole(const char *path, struct buffer *to, size_t limit);
// Of its contents. False, with zeros, for a file that is empty or cannot be read.
bool file_hash(const char *path, struct identity *hash);
// It replaces the file.
bool file_save_text(const char *path, const char *text, struct error *error);

bool file_is_same(const struct file_facts *left, const struct file_facts *right);
// These three follow links, and are false for what does not exist.
bool path_is_same(const char *left, const char *right);
bool path_is_file(const char *path);
bool path_is_folder(const char *path);
// Its last part, which is "" after a slash.
const char *path_name(const char *path);
// As a shell would match a file's name.
bool name_matches(const char *pattern, const char *name);
// Where shells leave that to the program, appends the paths that wildcards in the last part match. Otherwise, and when
// there are none, it appends the argument.
void paths_expand(const char *argument, struct text_list *paths);
// Letter case is ignored.
bool path_ends_with(const char *path, const char *suffix);
// `suffix` takes the place of the name's last dot and what follows it, if it has one. The caller frees the result.
char *path_with_suffix(const char *path, const char *suffix);
// The folder that holds it, with a slash at the end. The caller frees the result.
char *path_folder(const char *path);
bool path_names_collection(const char *path);
// Appends the names in it, sorted by their bytes.
bool folder_list(const char *path, struct text_list *names);
// With the folders above it, where they are missing.
bool folder_make_all(const char *path, struct error *error);
// The same, and it is an error unless files can be made in it.
bool folder_make_writable(const char *path, struct error *error);

// As temporary_file_create.
int temporary_file_open(struct error *error);
// The path of a new private folder, among the temporary files or in `parent`; or NULL.
char *temporary_folder_make(struct error *error);
char *temporary_folder_make_in(const char *parent, struct error *error);
// Removes it with all that it holds, and frees the path.
void temporary_folder_remove(char *folder);

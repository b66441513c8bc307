// What the programs need of the file system, beyond system.h. A file is a descriptor of the C library: it is binary, no
// child inherits it, and -1 is none. A path never goes to the C library itself, which on Windows takes no long one.
// A failure sets errno.
#pragma once

#include <stdio.h>
#include <sys/types.h>

#include "shared/base/system.h"
#include "shared/support/text_list.h"

int file_open(const char *path, enum file_use use);
// To read. It does not wait for the other end of a pipe.
int file_open_at_once(const char *path);
// To read, and to add at its end, among other processes. A link is not followed.
int file_open_growing(const char *path);
// `mode` is "r", "w" or "a".
FILE *file_open_stream(const char *path, const char *mode);
int file_duplicate(int file);
bool file_examine(int file, struct file_facts *facts);
// Each gives what one read does: 0 at the end, -1 on failure.
ssize_t file_read_some(int file, void *to, size_t size);
ssize_t file_read_some_at(int file, void *to, size_t size, uint64_t offset);
bool file_write(int file, const void *bytes, size_t size);
// Over bytes that are there. Write nothing with file_write afterwards.
bool file_write_at(int file, const void *bytes, size_t size, uint64_t offset);
// Lets this process keep as many files open as it may, and returns how many that is.
size_t files_raise_limit(void);

// It replaces `to`. The copy has the original's permissions, and its owner may write it.
bool file_copy(const char *from, const char *to, struct error *error);
// Gives the file a second name.
bool file_link(const char *path, const char *new_path);
// It counts as modified now.
void file_touch(const char *path);
bool path_is_readable(const char *path);
bool path_is_absolute(const char *path);
// Whether to open a path that comes from someone else's file. Windows would give the user's credentials to any host
// that it names. So there it must be on a drive, on the share of `neighbour`, or in one of the `places`. Those two may
// be NULL. Only the texts are looked at.
bool path_is_trusted(const char *path, const char *neighbour, const struct text_list *places);

// The caller frees it. NULL when it is gone.
char *folder_current(void);
// Appends the names in it, in the system's order, "." and ".." too.
bool folder_read(const char *path, struct text_list *names);
// An empty one.
bool folder_remove(const char *path);
// With all that it holds. Links are not followed.
void folder_remove_all(const char *path);

// TMPDIR on Linux, and TMP on Windows; or the system's default.
const char *temporary_files_folder(void);
// A new file there, for reading and writing, which is gone when it is closed, however the process ends.
int temporary_file_create(void);
// The path of a new private folder in `parent`, or NULL.
char *temporary_folder_create(const char *parent);

// Reads the user's repository, and writes nothing in it.
#pragma once

#include "shared/dotnet/nuget.h"

// Paths are real ones, with no slash at the end. The caller frees the texts, which are NULL on failure.

// The top of the working tree that holds `folder`.
char *git_find_root(const char *folder, struct error *error);
// The commit at which HEAD left `revision`.
char *git_merge_base(const char *root, const char *revision, struct error *error);
// Where the file, which the commit lacks, was then: under another name, or in another folder. NULL if it is new.
char *git_former_path(const char *root, const char *commit, const char *path);
// The files and folders that git ignores, from the root, but for those of the SDK's own output.
struct text_list git_list_ignored(const char *root);

// Each fills the new folder `copy`, submodules too. To a build that asks git, every copy is at the user's HEAD, so that
// versions and commit ids come out the same.
bool git_copy_commit(const char *root, const char *commit, const char *copy, struct error *error);
// With the changes that are not committed, and the new files that are not ignored.
bool git_copy_working_tree(const char *root, const char *copy, struct error *error);

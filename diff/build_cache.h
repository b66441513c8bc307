// What compiling a TARGET gives is kept in the user's cache, under a hash of all that it depends on.
// A file that is missing, damaged or cannot be written only costs time.
#pragma once

#include "record/launch/compile/compile.h"

// The runtime, the processor, the options and jitrr itself.
struct identity build_cache_runtime_key(const struct launch_settings *settings);
// That, the filter, and the assemblies of a job that is listed, with their dependencies.
struct identity build_cache_job_key(const struct compile_job *job, struct identity runtime_key);

// The caller frees it. NULL for a user with no home.
char *build_cache_path(struct identity key, const char *kind);
// Maps the file, and gives what was written to it. With no bytes it is missing or damaged, and nothing is mapped.
struct span build_cache_read(struct identity key, const char *kind, size_t *mapped_size);
// The two one after the other.
void build_cache_write(struct identity key, const char *kind, struct span first, struct span second);
// As it is, with no checksum.
void build_cache_copy(struct identity key, const char *kind, const char *path);
// Deletes the files that were used longest ago until the rest fit.
void build_cache_trim(void);

// What a destination needs of the system. A failure sets errno.
#pragma once

#include "shared/collection/destination.h"

// The descriptor that `path` stands for, or -1. Replacing the file behind one would lose what else is written to it.
int descriptor_named(const char *path);
// To write to something that exists and is no regular file.
int device_open(const char *path);
bool path_is_writable(const char *path);
// The caller frees it.
char *path_follow_links(const char *path);

enum draft_kind {
    DRAFT_NEW,
    DRAFT_REPLACING,
    DRAFT_SCRATCH,
};

// In the folder of `target`. It leaves nothing behind, however the process ends.
bool draft_open(struct destination *destination, const char *target, enum draft_kind kind);
// Before a write of that size.
void draft_reserve(struct destination *destination, size_t size);
// Gives it the name of its target, in one step.
bool draft_publish(struct destination *destination);

// destination.c. No search takes this name for a collection. The caller frees it.
char *draft_name_beside(const char *target);

// Which build a JIT library is. Patch releases share a GUID, so only this tells them apart.
#pragma once

#include "shared/base/system.h"

#define JIT_LIBRARY_NAME LIBRARY_PREFIX "clrjit" LIBRARY_SUFFIX
// The version of a library that is not a numbered release, such as a developer's own build.
#define JIT_VERSION_LOCAL "local"

struct jit_build {
    // Such as "10.0.12", or JIT_VERSION_LOCAL. What may be a pre-release has its folder's name, or else the four
    // numbers of the file's version, which name no package.
    char version[32];
    char build_id[65]; // in hexadecimal: GNU's, or a PE file's time stamp and size or ""
};

// Reads a few pages of the file and runs none of it.
// False, with errno set, unless it is a 64-bit library of this system.
bool jit_build_read(struct jit_build *build, const char *path);
bool jit_build_is_local(const struct jit_build *build);

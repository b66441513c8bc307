// Starts every source file, and evens out the C libraries that the shim is built with.
#pragma once

#include <features.h>

#ifdef __GLIBC__
// From 2.38, _GNU_SOURCE turns strtol, sscanf and their like into new functions, which an older container lacks.
#undef __GLIBC_USE_C2X_STRTOL
#define __GLIBC_USE_C2X_STRTOL 0
#undef __GLIBC_USE_C23_STRTOL
#define __GLIBC_USE_C23_STRTOL 0
// musl has the name that the manual gives.
#define sigev_notify_thread_id _sigev_un._tid
#else
// musl's takes no lock.
#define strerrordesc_np strerror
#define TEMP_FAILURE_RETRY(call)               \
    ({                                         \
        long outcome;                          \
        do                                     \
            outcome = (call);                  \
        while (outcome < 0 && errno == EINTR); \
        outcome;                               \
    })
#endif

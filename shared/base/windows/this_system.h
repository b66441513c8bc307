// The types and constants behind system.h.
#pragma once

#define LIBRARY_PREFIX ""
#define LIBRARY_SUFFIX ".dll"
#define PROGRAM_SUFFIX ".exe"
#define TARGET_OS_NAME "WINDOWS" // in the specs

#define EXPORTED __declspec(dllexport)
#define HANDLER_LOCAL _Thread_local
// Begins a declaration. The function also runs when the runtime's exception passes. Without the empty block clang would
// use gcc's way of unwinding, which runs no clean-up for an exception of Microsoft's C++.
#define CLEANED_UP_BY(function) \
    __try {                     \
    } __finally {               \
    }                           \
    __attribute__((cleanup(function), unused))

// Below it, a number is more likely to be a constant.
#define HEAP_ADDRESSES_START (UINT64_C(1) << 32)
#define SYSTEM_PAGE_SIZE UINT64_C(4096)
#define MAPS_PAST_THE_END false
#define ENTERS_AFTER_THE_RUNTIME true

struct lock {
    void *state; // an SRWLOCK
};

struct bell {
    void *semaphore;
};

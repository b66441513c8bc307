// The types and constants behind system.h.
#pragma once

#include <unistd.h>

#define LIBRARY_PREFIX ""
#define LIBRARY_SUFFIX ".dll"
#define PROGRAM_SUFFIX ".exe"
#define RID_SYSTEM "win" // as NuGet names it
#define RID_FAMILY "win"
#define PATH_SEPARATORS "/\\:"
#define NAMES_IGNORE_CASE true
#define SHELLS_EXPAND_WILDCARDS false
#define THIS_SYSTEM SYSTEM_WINDOWS // in origin.h
#define TARGET_OS_NAME "WINDOWS"   // in the specs

#define EXPORTED __declspec(dllexport)
#define HANDLER_LOCAL _Thread_local
// Assembly before and after constant data that has a name.
#define DATA_BEGIN(name) ".section .rdata,\"dr\"\n.globl " name "\n" name ":\n"
#define DATA_END ".text"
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

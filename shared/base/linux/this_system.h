// The types and constants behind system.h.
#pragma once

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

#define LIBRARY_PREFIX "lib"
#define LIBRARY_SUFFIX ".so"
#define PROGRAM_SUFFIX ""
#define RID_SYSTEM "linux" // as NuGet names it
#define RID_FAMILY "unix"
#define PATH_SEPARATORS "/"
#define NAMES_IGNORE_CASE false
#define SHELLS_EXPAND_WILDCARDS true
#define THIS_SYSTEM SYSTEM_LINUX // in origin.h
#define TARGET_OS_NAME "UNIX"    // in the specs

#define EXPORTED __attribute__((visibility("default")))
// Each thread has its own, which a signal handler may use.
#define HANDLER_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
// Assembly before and after constant data that has a name.
#define DATA_BEGIN(name) ".pushsection .rodata\n.hidden " name "\n.globl " name "\n" name ":\n"
#define DATA_END ".popsection"
// Begins a declaration. The function also runs when the runtime's exception passes.
#define CLEANED_UP_BY(function) __attribute__((cleanup(function), unused))

// Where the kernel puts the heaps and mappings of a position-independent program.
#ifdef __x86_64__
#define HEAP_ADDRESSES_START (UINT64_C(1) << 46)
#else
#define HEAP_ADDRESSES_START (UINT64_C(1) << 36)
#endif
#define SYSTEM_PAGE_SIZE ((uint64_t)getpagesize())
// Whether a mapping may be longer than its file.
#define MAPS_PAST_THE_END true
// Whether the runtime has started when it first runs the shim.
#define ENTERS_AFTER_THE_RUNTIME false

struct lock {
    pthread_mutex_t mutex;
};

struct bell {
    sem_t rings;
};

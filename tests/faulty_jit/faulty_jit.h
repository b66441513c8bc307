// A wrapper around the real JIT that misbehaves on request, under `collect --jit` and `replay --jit` alike.
//
// FAULTY_JIT_REAL is the path of the real JIT, of which the wrapper loads a private copy. Each other setting is a JIT
// option (FaultyJitAction), so that the two sides of a diff can differ, or else a variable (FAULTY_JIT_ACTION).
//
//   Action   segv, abort, hang, kill, exit    end the process, or never return
//            error                            return "internal error" without compiling
//            assert                           call doAssert, then go on
//            miss                             ask about a class that does not exist (for replay only)
//            garble                           write to the channel on which a worker of jitrr replies
//            flip-code, flip-data, flip-unwind, flip-gc, flip-eh, flip-debug
//                                             change one bit of that section, if the method has it (.NET 10 only)
//            burn, touch                      run Amount instructions, or touch Amount fresh pages
//            grow                             touch Amount fresh pages and keep them, then wait until the file Text
//            exists
//   Method   act only on methods that match this pattern: "Method" or "Class:Method"
//   Nth      act only on the Nth matching compile of each process, from 1
//   After    first let the JIT make this many calls, or all of them if it makes fewer
//   Text     the expression that `assert` reports
//   Guid     if set, report another JIT-EE GUID
//   Checked  if set, ask and report what a Checked build does, and obey JitDump
//
// The build has one for .NET 10, and one for .NET 11 in the folder net11.
#pragma once

#include "common/this_system.h"
#include "interface/native.h"

enum action {
    ACTION_NONE,
    ACTION_SEGV,
    ACTION_ABORT,
    ACTION_HANG,
    ACTION_KILL,
    ACTION_EXIT,
    ACTION_ERROR,
    ACTION_ASSERT,
    ACTION_MISS,
    ACTION_GARBLE,
    ACTION_BURN,
    ACTION_TOUCH,
    ACTION_GROW,
    ACTION_FLIP_CODE,
    ACTION_FLIP_DATA,
    ACTION_FLIP_UNWIND,
    ACTION_FLIP_GC,
    ACTION_FLIP_EH,
    ACTION_FLIP_DEBUG,
    ACTION_COUNT
};

enum {
    TEXT_SIZE = 1024
};

struct settings {
    enum action action;
    char method[TEXT_SIZE];
    unsigned long nth;
    unsigned long after;
    unsigned long amount;
    struct jit_host *host;
    char text[TEXT_SIZE];
    bool other_guid;
    bool checked;
    char dump[TEXT_SIZE];
    char dump_file[TEXT_SIZE];
};

extern struct settings settings;

// Stands between the real JIT and whoever answers it, for one compile.
struct proxy {
    struct jit_info outer;
    struct jit_info *inner;
    method_handle method;
    enum action action; // ACTION_NONE for a method that was not chosen, and once it has interrupted
    unsigned long calls;
    struct alloc_mem_arguments memory;
    uint8_t *gc_info;
    // What checked.c has seen of the compile.
    bool optimizes;
    bool dumps;
    unsigned traps_open;
    method_handle inlinee;
    method_handle virtual_callee;
    uint32_t virtual_callee_flags;
    class_handle intrinsic_type;
};

// In linux/ and windows/.

// A copy, because a JIT keeps its options in globals and the other side of a diff may be the real one itself.
void *load_copy(const char *path);
void *symbol_of(void *library, const char *name);
_Noreturn void hang(void);
void be_killed(void);
void garble_reply(void);
void touch(unsigned long pages, bool keeps);

void settings_read(struct jit_host *host);
bool method_matches(struct jit_info *info, method_handle method, const char *pattern);
void method_name(struct jit_info *info, method_handle method, char name[TEXT_SIZE]);

// The table for `outer`: every call is counted and passed on.
const struct jit_info_vtable *proxy_vtable(void);

void faults_hook(struct jit_info_vtable *vt);
// Carries out an action that happens at one point of the compile, if the proxy has one.
void faults_interrupt(struct proxy *proxy);
void faults_finish(struct proxy *proxy);

void checked_hook(struct jit_info_vtable *vt);
// Calls the real JIT, and asks and reports what a Checked build would before and after.
uint32_t checked_compile(struct proxy *proxy, struct jit_compiler *jit, struct method_info *method, uint32_t flags,
                         uint8_t **entry, uint32_t *size);

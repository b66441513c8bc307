// Turns one call of compileMethod into one method context. The shim decides what to record and where it goes.
#pragma once

#include "shared/format/method_name.h"
#include "shared/format/origin.h"
#include "shared/format/tier.h"
#include "shared/interface/jit.h"
#include "shared/interface/layout.h"

// A method, or one of its handlers. Its unwind information follows.
struct compiled_function {
    uint32_t start;
    uint32_t end;
    uint32_t info_size;
};

// Takes the next one off `functions`.
static inline bool compiled_function_next(struct span *functions, struct compiled_function *function, struct span *info)
{
    if (functions->size < sizeof *function)
        return false;
    memcpy(function, functions->bytes, sizeof *function);
    *info = (struct span){functions->bytes + sizeof *function, function->info_size};
    *functions = (struct span){info->bytes + info->size, functions->size - sizeof *function - info->size};
    return true;
}

// One compile, as the hooks see it.
struct compile_facts {
    struct method_name name; // "" until it is needed
    const char *assembly;
    method_handle method;
    uint32_t compile_number;
    bool is_stub;
    bool is_definition;      // not an instantiation, nor the async variant of another
    bool is_apart;           // the runtime does not get the code
    bool is_callee;          // it is compiled apart because it is called
    uint64_t framework_key;  // of a callee that is the framework's, with all its type arguments; or 0
    uint32_t possible_tiers; // a bit for each: the JIT may depart from the one that it is asked for
    // What `plan` may change.
    struct jit_compiler *jit;
    const char *jit_version;
    const char *jit_build_id;
    bool hides_alternate; // the JIT is not told that it is the runtime's alternate one
    enum following following;
    bool minimally_optimized;
    bool breaks_self_jumps; // each jump to itself in the IL throws instead
    bool refused;           // the JIT is not called, and the host is told that the method is beyond it
    bool wanted;            // false: compile it, but write no context
    // Known once the compile has ended.
    enum recorded_ending ending;
    uint32_t result_code;
    enum tier tier;
    uint64_t code_address;
    uint32_t code_size;
    struct span functions;    // if the setup keeps them
    struct identity identity; // known to `write` alone
};

struct recorder_setup {
    const struct interface_layout *layout; // with a record port
    struct jit_compiler *jit;
    uint64_t run_id;
    const char *entry_assembly;
    const char *jit_version;
    const char *jit_build_id;
    struct origin origin; // without the stack
    uint32_t target_os;   // as the JIT was told it
    bool is_selective;    // not every compile is wanted, so it pays to work out `possible_tiers`
    bool is_pristine;     // the JIT learns nothing of what has run or was compiled before
    bool keeps_functions; // of every compile, wanted or not
    bool thin;
    bool is_only_explained; // by the same JIT, so nothing is asked for another, or for other tools
    bool thorough;          // spends some kilobytes more on what another JIT might ask, for a bug report
    // Optional: is given "Class:Method", which costs far less than the whole name. False clears `wanted`.
    bool (*may_want)(const char *short_name);
    // Optional, under is_pristine: is given each method that recorded code calls directly.
    void (*note_call)(method_handle callee);
    bool (*is_framework)(const char *assembly); // with `note_call`
    // Under is_pristine, once the user's code may run: whether the JIT may see that the class is initialised.
    bool (*shows_initialized)(class_handle cls);
    // The hooks run on the compiling thread, many at once.
    // May clear `wanted`. Returns whether `plan` needs the name. Without this hook it does not.
    bool (*screen)(struct compile_facts *facts);
    void (*plan)(struct compile_facts *facts);
    // Runs after every compile, wanted or not, and may still clear `wanted`.
    void (*ended)(struct compile_facts *facts);
    // Gets the whole context, or no bytes when memory ran out or the size limit was passed.
    // Without memory to begin with, `facts` is NULL. After a crash it runs in the signal handler, and `ended` does not
    // run.
    void (*write)(const struct compile_facts *facts, struct span context);
    // Optional. The first runs on the watchdog's thread, and replaces what it was given before for that compile.
    // The second runs when such a compile ends, which may be in the signal handler.
    void (*write_overdue)(const struct compile_facts *facts, struct span context);
    void (*withdraw_overdue)(const struct compile_facts *facts);
};

// A compile that the runtime has not asked for. See record/port/apart.c.
struct apart_request {
    struct jit_info *runtime; // lent by the compile of `lender`, which is under way
    method_handle lender;
    method_handle method; // or a stub in front of it
    bool is_callee;
    bool is_native_entry; // it has [UnmanagedCallersOnly]
    bool (*is_debug_build)(const char *assembly);
    bool (*is_input)(const char *assembly);
    bool (*is_framework)(const char *assembly); // NULL when its methods are not kept apart
};

enum apart_outcome {
    APART_COMPILED,
    APART_NOT_COMPILED,
    APART_IMPOSSIBLE, // for any method; the error says why
};

// The host to start a JIT with. It forwards to `runtime_host` and keeps the options that every context will hold.
struct jit_host *recorder_wrap_host(struct jit_host *runtime_host, const struct interface_layout *layout);

// Stands in for compileMethod. The runtime's exceptions pass through it.
uint32_t recorder_compile(const struct recorder_setup *setup, struct jit_info *runtime, struct method_info *method,
                          uint32_t flags, uint8_t **entry, uint32_t *code_size);

// For a forked child, where a thread that is gone may have been at work.
void recorder_restart(void);

// These two are for the handler of a crash.

// Whether this thread is inside the JIT, and not in a call from it to the runtime.
bool recorder_is_in_jit(void);
// If it is, writes the compile's context so far, once, and returns true.
bool recorder_save_crash(void);

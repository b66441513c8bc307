// What the shim and its launcher share: the variables that set it up, and the control file in a recording's directory.
// Every process maps that file, whose blocks are allocated beforehand, so it can report even when the disk is full.
#pragma once

#include <stdatomic.h>

#include "shared/base/system.h"
#include "shared/format/context_list.h"
#include "shared/format/filter.h"

#define SHIM_FILE_NAME LIBRARY_PREFIX "jitrr-shim" LIBRARY_SUFFIX

// Without it, a runtime on Windows does not see the variables that the shim sets in a single-file app.
#define VARIABLE_NO_CONFIG_CACHE "DOTNET_DisableConfigCache"

#define VARIABLE_DIRECTORY "JITRR_DIRECTORY"
#define VARIABLE_ATTENDED "JITRR_ATTENDED" // a launcher made the directory, and will read the control file
#define VARIABLE_THIN "JITRR_THIN"
#define VARIABLE_NO_CONTEXTS "JITRR_NO_CONTEXTS"
#define VARIABLE_MAX_SIZE "JITRR_MAX_SIZE"
#define VARIABLE_JIT "JITRR_JIT"
#define VARIABLE_GOOD_JIT "JITRR_GOOD_JIT"
#define VARIABLE_ALLOW "JITRR_ALLOW"
#define VARIABLE_LOG_COMPILED "JITRR_LOG_COMPILED"
#define VARIABLE_SAMPLE "JITRR_SAMPLE"             // "on" or "manual"
#define VARIABLE_SAMPLE_AFTER "JITRR_SAMPLE_AFTER" // milliseconds
#define VARIABLE_KEEP_DUPLICATES "JITRR_KEEP_DUPLICATES"
#define VARIABLE_LEAN "JITRR_LEAN"
#define VARIABLE_PRISTINE "JITRR_PRISTINE"
// A folder. The framework's own callees go to a file there, unless the other one has their keys.
// The recording is then only to be explained, and has nothing that another JIT might ask.
#define VARIABLE_FRAMEWORK "JITRR_FRAMEWORK"
#define FRAMEWORK_CONTEXTS_FILE "framework.mc"
#define FRAMEWORK_KNOWN_FILE "known"
#define VARIABLE_FOLLOW_BUT "JITRR_FOLLOW_BUT"     // with it calls are followed, but not to the callees of these keys
#define VARIABLE_AOT "JITRR_AOT"                   // record crossgen2 and ilc, and leave runtimes alone
#define VARIABLE_DOTNET "JITRR_DOTNET"             // the host that apps are to run on
#define VARIABLE_USUAL_DOTNET "JITRR_USUAL_DOTNET" // the one that they would have run on
#define VARIABLE_UNDER_DOTNET "JITRR_UNDER_DOTNET" // a .NET process started this one

// Each value of a filter has a variable: the prefix and a number from 1. No separator is safe in every kind of file.
static const struct filter_variable {
    enum filter_kind kind;
    const char *prefix;
} filter_variables[] = {
    {FILTER_METHOD, "JITRR_METHOD_"},
    {FILTER_EXCLUDE, "JITRR_EXCLUDE_"},
    {FILTER_ASSEMBLY, "JITRR_ASSEMBLY_"},
    {FILTER_TIER, "JITRR_TIER_"},
};

enum sampler_mode {
    SAMPLER_OFF,
    SAMPLER_ON,
    SAMPLER_MANUAL, // waits for jitrr_sample_start
};

enum process_state {
    PROCESS_STARTING,
    PROCESS_RECORDED,
    PROCESS_NOT_RECORDED, // it ran untouched, and `problem` says why
};

// One .NET process.
struct process_facts {
    uint32_t state; // enum process_state
    int32_t pid;
    bool is_sdk; // one of the SDK's own programs, such as MSBuild or a compiler
    char entry_assembly[79];
    char jit_version[40];
    char jit_path[512];       // of the JIT that compiled, cut if longer
    char runtime_jit[512];    // the path of the runtime's own, or "" in a single-file app
    char debug_assembly[80];  // the first one seen that was built without optimisation
    char crashed_method[160]; // set when the JIT crashed
    char problem[400];        // why it was not recorded, or a warning

    _Atomic int32_t write_error; // the errno that stopped the recording
    _Atomic int32_t log_error;   // the errno of the first name that could not be logged
    _Atomic uint32_t writers;    // threads that are writing a context now
    _Atomic uint32_t lost;       // contexts for which memory ran out

    // Every compile that ended, whether or not a context was written.
    _Atomic uint32_t compiled[TIER_COUNT];
    // The contexts written.
    _Atomic uint32_t recorded[TIER_COUNT];
    _Atomic uint32_t optimized; // but for the stubs and helpers that are optimised in every run
    _Atomic uint32_t succeeded;
    _Atomic uint32_t rejected; // the JIT returned an error
    _Atomic uint32_t threw;
    _Atomic uint32_t crashed;
    _Atomic uint32_t repeated; // of those, the ones left out because the process had written their identity before
};

// All zeros is a valid start.
struct control {
    _Atomic uint32_t ended;
    _Atomic uint32_t size_reached;
    _Atomic uint64_t size; // of all contexts; kept only under a limit
    _Atomic uint32_t process_count;
    // Shared by the processes that found no room to add their own.
    struct process_facts others;
    struct process_facts processes[];
};

// Where a compile took place, and for which machine. The numbers are stored in collections.
#pragma once

#include "shared/format/notes.h"

enum architecture {
    ARCHITECTURE_X64 = 0,
    ARCHITECTURE_ARM64 = 1,
    ARCHITECTURE_X86 = 2,
    ARCHITECTURE_ARM = 3,
    ARCHITECTURE_COUNT
};

enum operating_system {
    SYSTEM_LINUX = 0,
    SYSTEM_WINDOWS = 1,
    SYSTEM_APPLE = 2,
    SYSTEM_COUNT
};

// The program that called the JIT.
enum host_kind {
    HOST_RUNTIME = 0,
    HOST_CROSSGEN2 = 1,
    HOST_ILC = 2,
    HOST_COUNT
};

// NOTE_ORIGIN.
struct PACKED origin {
    uint8_t architecture; // enum architecture
    uint8_t system;       // enum operating_system
    uint8_t host;         // enum host_kind
    uint8_t is_lean;      // it holds only what the JIT asked, and the compiled method's name and definition
    uint32_t process_id;
    uint64_t stack_size; // of the compiling thread
    uint64_t stack_left; // below the JIT's first frame, without the guard
};

// Without the section it is all zeros: a runtime on linux-x64, with a process and a stack that are not known.
struct origin notes_origin(const struct notes *notes);

// NOTE_FOLLOWING is one of these, in a byte. It says why `compile --follow-calls` recorded the method.
enum following {
    FOLLOWING_NONE = 0,   // no calls were followed
    FOLLOWING_CHOSEN = 1, // it is in an assembly that was named, and the filter takes it
    FOLLOWING_CALLEE = 2, // only because it is called
};

static inline enum following notes_following(const struct notes *notes)
{
    struct span section = notes->sections[NOTE_FOLLOWING];
    return section.size == 1 && section.bytes[0] <= FOLLOWING_CALLEE ? section.bytes[0] : FOLLOWING_NONE;
}

// NOTE_LIKENESS, which `compile --follow-calls` writes for a method that got code.
struct PACKED likeness {
    // As an identity, but that tokens count by their order too. So it is the same in another build of the assembly, if
    // the JIT was told the same there.
    struct identity hash;
    uint32_t code_size;
    uint64_t framework_key; // by which the recorder knows a callee that is the framework's alone; or 0
};

// Zeros without the section.
static inline struct likeness notes_likeness(const struct notes *notes)
{
    struct likeness likeness = {0};
    struct span section = notes->sections[NOTE_LIKENESS];
    span_take(&section, &likeness, sizeof likeness);
    return likeness;
}

enum {
    TARGET_TEXT_SIZE = 16
};

// A runtime identifier, such as "osx-arm64". A part that this build does not know is "unknown". Returns `text`.
const char *origin_target(struct origin origin, char text[TARGET_TEXT_SIZE]);
// "runtime", "crossgen2", "ilc" or "unknown".
const char *origin_host_name(struct origin origin);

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

enum {
    TARGET_TEXT_SIZE = 16
};

// A runtime identifier, such as "osx-arm64". A part that this build does not know is "unknown". Returns `text`.
const char *origin_target(struct origin origin, char text[TARGET_TEXT_SIZE]);
// "runtime", "crossgen2", "ilc" or "unknown".
const char *origin_host_name(struct origin origin);

// A method's name as the JIT spells it, with the places where its parts end:
//     Namespace.Class[class arguments]:Method[method arguments](parameters):result:this
#pragma once

#include <stdbool.h>

#include "shared/base/bytes.h"

// Offsets in the text. An absent part ends where the one before it does.
struct PACKED name_parts {
    uint32_t class_end;
    uint32_t class_arguments_end;  // after "]"
    uint32_t method_end;           // it starts after the colon
    uint32_t method_arguments_end; // after "]"
    uint32_t parameters_end;       // after ")"
    uint32_t result_end;           // ":this" may follow
    uint32_t length;
};

struct method_name {
    const char *text; // terminated
    struct name_parts parts;
};

// NOTE_METHOD_NAMES is a run of these, each followed by its text and a terminator. The compiled method is first.
struct PACKED stored_method_name {
    uint64_t method;
    struct name_parts parts;
};

// Takes the next entry off `section`. False at its end, and at an entry that is malformed.
bool method_names_next(struct span *section, uint64_t *method, struct method_name *name);
bool method_names_find(struct span section, uint64_t method, struct method_name *name);

// What the user asked of jitrr bisect.
#pragma once

#include "bisect/trial.h"
#include "record/launch/runtime/runtime.h"
#include "replay/jit/find_jit.h"

struct bisect_options {
    bool zjit;
    bool aot;
    struct trial_rules rules;
    unsigned repeat;
    bool skip_switches;
    bool skip_other_releases;  // but for those that are asked for
    const char *first_release; // of --releases, or NULL. Each is a version or a major.
    const char *last_release;
    const char *runtime_version;
    struct runtime runtime; // once that is found
    struct chosen_jit jit;  // its name is NULL unless the option was given
    struct chosen_jit good_jit;
    const char *output;
    const char *json;
    notify_function *notify;
};

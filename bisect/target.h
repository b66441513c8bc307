// What bisect needs from a runtime: to run the command with an allow list, and to learn what was compiled.
#pragma once

#include "bisect/methods.h"
#include "bisect/trial.h"

// An environment variable that steers the runtime. A list of them ends with a NULL name.
struct setting {
    const char *name;
    const char *value;
    const char *turns_off; // such as "loop cloning"
};

// Whose contexts a run keeps, where the target has such a thing.
enum evidence {
    EVIDENCE_NONE,
    EVIDENCE_ALLOWED,
    EVIDENCE_REFUSED,
};

struct run_plan {
    const struct trial_rules *rules;
    const char *allow_list; // an absolute path; NULL allows everything
    const struct setting *settings;
    enum evidence evidence;
};

struct observation {
    bool obeyed;     // some process took the allow list and wrote the log
    bool escaped;    // some process is known not to have
    size_t suspects; // compiles that the allow list could have changed
    // The method that the JIT itself crashed on, or NULL. Only a run that keeps its evidence can tell.
    const char *crashed_in;
    char remark[640]; // something about the run that helps to explain a verdict, or ""
};

struct target {
    // Runs the command once, and adds what it compiled to `methods`. `seen` starts zeroed.
    bool (*run)(struct target *target, const struct run_plan *plan, struct methods *methods, struct trial *trial,
                struct observation *seen, struct error *error);
    void (*free)(struct target *target);
    // Added one after another to bring precompiled code within the allow list's reach. With the first, none runs.
    const struct setting *fallbacks;
    // Each turns one optimisation off.
    const struct setting *switches;
};

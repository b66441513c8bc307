// All that jitrr bisect does before it reports: the search of releases, a bisection, and another by other means if that
// one finds no culprit.
#pragma once

#include "bisect/bisection.h"
#include "bisect/releases.h"

struct inquiry {
    // The caller sets these, and zeroes the rest. The options gain the runtime and the good JIT that it chooses.
    struct bisect_options *options;
    const char *directory;
    void (*after_run)(const struct trials *trials, const struct request *request);
    void (*on_fallback)(const struct setting *setting, bool precompiled_code_suspected);

    struct releases releases;
    struct bisection bisection;    // the one that counts. It has no target if there was nothing to bisect.
    enum dotnet_code code;         // that it searched
    struct trial_rules hang_rules; // by which only the hang is the failure
    char hang_ending[sizeof((struct trial *)0)->ending];
    bool chose_good_jit;
    struct text_list failing_jits; // the releases whose JITs were tried unasked, and cure nothing
};

// False after an error that came before any bisection. A later one is in the bisection's trials.
bool inquiry_run(struct inquiry *inquiry, struct error *error);
// The assemblies whose precompiled code has the fault. The caller frees the table.
struct string_table inquiry_precompiled_assemblies(const struct inquiry *inquiry);
// What is done to a method that is allowed, such as "optimised".
const char *inquiry_treatment(const struct inquiry *inquiry);
void inquiry_free(struct inquiry *inquiry);

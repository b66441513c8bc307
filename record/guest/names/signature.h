// Spells "(parameters):result:this", and notes where the first two end.
#pragma once

#include "record/guest/names/modules.h"
#include "record/guest/names/speller.h"

// From a method's signature blob. The runtime would load each type that it was asked to name, and so its assembly.
void spell_signature_from_blob(struct speller *speller, const struct module *module, struct span blob);

// For methods with no metadata to read: stubs, the methods of arrays, and those made by Reflection.Emit. Their
// signatures were built from loaded types. `signature` may be NULL.
void spell_signature_from_runtime(struct speller *speller, const struct sig_info *signature);

// The metadata of the modules that the runtime has loaded.
#pragma once

#include "shared/metadata/metadata.h"

struct module {
    struct metadata metadata;
    char *folder; // that it was loaded from, or NULL
};

// `assembly_name` is the runtime's own pointer to the name, which lies in the metadata. The result may be used for as
// long as that assembly stays loaded. NULL for a module that was built in memory. Thread-safe.
const struct module *module_of_assembly(const char *assembly_name);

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

// Tells enums from structs across assemblies, without the runtime: the JIT spells an enum as its underlying type.
// Notes the enums of a loaded module, which then count for its assembly's name. Both functions are thread-safe.
void enums_learn(const struct module *module);

// The underlying type of `type`, a TypeDef or TypeRef of `module`. An assembly that was never learnt is read from its
// file. ELEMENT_NONE for any other type, and when there is no such file.
enum element_type enums_underlying_type(const struct module *module, struct token type);

// Reads an assembly from the file that the runtime has mapped or would most likely load.
typedef void metadata_user(const struct metadata *metadata, void *state);

// Tries NAME.dll wherever it is mapped from, then in `folder`, which may be NULL, then among the runtime's libraries.
// Calls `use` once if it is found. The metadata is unmapped afterwards.
void assembly_file_read(const char *name, const char *folder, metadata_user *use, void *state);

// The metadata of the modules that the JIT's host has loaded. All of it is thread-safe.
#pragma once

#include "shared/format/definitions.h"
#include "shared/metadata/image.h"

// modules.c

struct module {
    struct metadata metadata;
    struct stored_module ids;
    char *folder; // that it was loaded from, or NULL
};

// `assembly_name` is the runtime's own pointer to the name, which lies in the metadata. The result may be used for as
// long as that assembly stays loaded. NULL for a module that was built in memory.
const struct module *module_of_assembly(const char *assembly_name);
// From its metadata and from the `image` of its file, which may be NULL.
void module_take_ids(struct module *module, const struct image *image);
// For a forked child, where a thread that is gone may have been at work.
void modules_restart(void);

// inputs.c: the same for crossgen2 and ilc, which hand out only copies of names.

const struct module *input_named(const char *assembly_name);
// The one that has a method of these names in this row.
const struct module *input_with_method(uint32_t row, const char *class_name, const char *method_name);

// assembly_file.c

struct assembly_file {
    struct span bytes;
    struct image image;
};

// Fails unless it is the assembly of that name. With NULL any will do.
bool assembly_file_open(struct assembly_file *file, const char *path, const char *name);
// The file that the host has mapped or would most likely load: NAME.dll wherever it is mapped from, then in `folder`,
// which may be NULL, then among the runtime's libraries.
bool assembly_file_find(struct assembly_file *file, const char *name, const char *folder);
void assembly_file_close(const struct assembly_file *file);

// enums.c tells enums from structs across assemblies, without the runtime: the JIT spells one as its underlying type.

// Notes the enums of a loaded module, which then count for its assembly's name.
void enums_learn(const struct module *module);
// The underlying type of `type`, a TypeDef or TypeRef of `module`. An assembly that was never learnt is read from its
// file. ELEMENT_NONE for any other type, and when there is no such file.
enum element_type enums_underlying_type(const struct module *module, struct token type);
void enums_restart(void);

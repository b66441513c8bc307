// What a context's handles stand for, in terms that outlast the process. Format 1 has none of it.
#pragma once

#include "shared/format/notes.h"

enum {
    PDB_ID_SIZE = 20
};

// NOTE_MODULES is a run of these, each followed by its assembly's simple name and a terminator.
struct PACKED stored_module {
    struct guid id;              // the MVID; zeros for a module that was built in memory
    uint8_t pdb_id[PDB_ID_SIZE]; // the GUID and stamp of its portable PDB, as the PDB has them; zeros if unknown
};

// NOTE_DEFINITIONS is a run of these, each followed by its signature and a terminator. The compiled method is first.
struct PACKED stored_definition {
    uint64_t method;
    uint32_t token;
    uint16_t module; // its place in NOTE_MODULES, from 0
};

struct method_definition {
    uint64_t method;
    uint32_t token; // a MethodDef, or 0 for a dynamic method, a stub or a method of an array
    struct stored_module module;
    const char *assembly;
    // With the assembly, it names the method in every build and on every .NET version:
    //     Shop.Crate`1[Shop.Size]:Fill[System.__Canon](!0,int&,!!0[]):System.Span`1[char]:this
    // ":async" follows for the body of a runtime-async method, which has the token of its thunk.
    const char *signature;
};

// Takes the next entry off `section`, which starts as NOTE_DEFINITIONS. False at its end, and at a malformed entry.
bool definitions_next(const struct notes *notes, struct span *section, struct method_definition *definition);
bool definitions_find(const struct notes *notes, uint64_t method, struct method_definition *definition);
bool definition_of_compiled(const struct notes *notes, struct method_definition *definition);

// NOTE_CLASS_NAMES is a run of handles, each followed by a name and a terminator. It is spelled as in a signature, but
// a primitive that stands alone has its full name: "System.Int32", "int[]", "System.Nullable`1[int]".
bool class_names_next(struct span *section, uint64_t *class, const char **name);
// NULL when the class has no name here.
const char *class_names_find(const struct notes *notes, uint64_t class);

// From format 3. NOTE_MEMBER_NAMES is laid out as NOTE_CLASS_NAMES. It has the fields that the IL refers to, as
// "Shop.Cart:total", and the methods of which the code has only a handle, such as an instantiation of shared code.
// Shared code has one handle for List<T> and List<U>. So under this number it also has the instantiation of each token
// that is looked up at run time, as the IL writes it: "System.Collections.Generic.List`1[!1]", or "[!!0,int]".
// With 0, and a class that may have an array of enums in it, it has a type that shows the enum, which the class's name
// lacks. With 0 and a generic method, it has the instantiation that shows the same.
static inline uint64_t token_number(uint64_t owner, uint32_t token)
{
    return hash_pair(owner, token);
}

enum {
    CONTENT_HEAD_LIMIT = 128
};

// NOTE_CONTENTS is a run of these, each followed by its first bytes, up to the limit. A literal is in UTF-16.
struct PACKED stored_content {
    uint64_t owner; // a literal's module, or a table's field
    uint32_t token; // a literal's; 0 for a table
    uint32_t size;
    uint64_t hash; // of all the bytes
};

struct known_content {
    struct stored_content whole;
    struct span head;
};

bool contents_next(struct span *section, struct known_content *content);

// The first context that `compile` writes has NOTE_UNCOMPILED, if it could not compile some method. Each is the hash,
// and then the three texts, terminated.
struct uncompiled_method {
    uint64_t il_hash;
    const char *name; // Namespace.Class:Method
    const char *reason;
    const char *assembly;
};

bool uncompiled_next(struct span *section, struct uncompiled_method *method);

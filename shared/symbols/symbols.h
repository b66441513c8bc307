// Source lines for the IL of recorded methods, from the assemblies and portable PDBs under --symbols.
// A lookup that cannot be trusted gives nothing, and the cause is a warning that names the file, once.
#pragma once

#include "shared/format/definitions.h"
#include "shared/metadata/pdb.h"
#include "shared/support/list.h"
#include "shared/support/text_list.h"

struct symbols;
struct module_symbols;
struct source_file;

// What these point at lasts until the symbols are closed.
struct source_place {
    const char *file; // the path that the compiler saw, or where that has moved, as safe text
    uint32_t line;    // from 1
    uint32_t end_line;
    uint32_t column; // from 1
    uint32_t end_column;
    struct source_file *source;
};

// Each path is an assembly, a PDB, a source file, or a folder that is searched recursively. Or it is "OLD/=NEW/": the
// sources that the compiler saw in one folder are in another. NULL when one cannot be read. The text given to `warn`
// must be escaped. The other functions take NULL for no symbols.
struct symbols *symbols_open(char *const *paths, size_t count, void (*warn)(const char *text), struct error *error);
// The path of the assembly with this module id, or NULL.
const char *symbols_find_assembly(const struct symbols *symbols, const struct guid *id);
// Those of the method's module, or NULL when there is no PDB for it. It is quick after the first call for a module.
struct module_symbols *symbols_module(struct symbols *symbols, const struct method_definition *method);
// The statement that holds `il_offset` of the method with this MethodDef token. False for hidden code too.
bool symbols_find_line(struct module_symbols *module, uint32_t token, uint32_t il_offset, struct source_place *place);
// From the method's first line to its last, in the file of its first statement.
bool symbols_find_method(struct module_symbols *module, uint32_t token, struct source_place *place);
// Likewise, of the body of an async method or an iterator, which itself has no lines.
bool symbols_find_state_machine(struct module_symbols *module, uint32_t token, struct source_place *place);
// A line of the place's file as safe text, which keeps its tabs. NULL when there is no such line, or no copy of the
// file that has the compiler's checksum.
const char *source_line_text(const struct source_place *place, uint32_t line);
void symbols_close(struct symbols *symbols);

// Decoded once, since a large method is asked about for each of its sites.
struct method_points {
    LIST_OF(struct sequence_point);
    bool is_cut; // by a malformed one
};

const struct method_points *symbols_points(struct module_symbols *module, uint32_t token);
// How many start at or before the offset.
uint32_t method_points_up_to(const struct method_points *points, uint32_t il_offset);
const struct metadata *symbols_pdb(const struct module_symbols *module);
// False for hidden code, and for a file that has changed.
bool symbols_place_point(struct module_symbols *module, struct sequence_point point, struct source_place *place);

enum source_state {
    SOURCE_UNKNOWN, // it has no checksum, as when only a #line directive names it
    SOURCE_MISSING,
    SOURCE_CHANGED,
    SOURCE_FOUND,
};

// A document of a PDB as it is now, whether or not that is what was compiled.
struct source_copy {
    enum source_state state;
    enum source_language language;
    char *path; // safe text: where it lies, or else the path that the compiler saw
    struct text_list lines;
};

// `row` counts from 1. There are lines only if the text has one of the `words`, which end in NULL, in any letter case.
// It warns of nothing.
struct source_copy symbols_read_source(const struct module_symbols *module, uint32_t row, const char *const *words);
// Likewise, of a file that no PDB names.
struct source_copy source_read_file(const char *path, const char *const *words);
void source_copy_free(struct source_copy *copy);

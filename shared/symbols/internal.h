// What the files of this folder share.
#pragma once

#include "shared/metadata/pdb.h"
#include "shared/support/buffer.h"
#include "shared/support/string_table.h"
#include "shared/support/text_list.h"
#include "shared/symbols/symbols.h"

struct symbols {
    void (*warn)(const char *text);
    struct string_table files;      // by base name in lower case; each value is a `struct text_list` of paths
    struct string_table assemblies; // by module id; each value is a path
    struct string_table pdbs;       // by PDB id; the same
    struct string_table modules;    // by module id; each value is a `struct module_symbols`
    struct string_table paths;      // that have been looked at
    struct text_list moves;         // "OLD/=NEW/"
    struct text_list places;        // that the user named: the paths, and each NEW
    unsigned without_pdb;           // modules
};

struct module_symbols {
    struct symbols *symbols;
    char *pdb_path;      // NULL when there is no PDB to use
    struct buffer bytes; // of the PDB
    struct metadata pdb;
    struct source_file *sources; // one for each document
    struct string_table methods; // of struct method_points, by token
};

struct source_file {
    char *name; // safe text; NULL until the file has been looked for
    bool has_changed;
    struct text_list lines; // safe text
};

enum {
    ID_TEXT_SIZE = 2 * PDB_ID_SIZE + 1,
    SYMBOL_FILE_LIMIT = 1 << 30,
};

// search.c
const char *id_text(const uint8_t *id, size_t size, char text[ID_TEXT_SIZE]);
// The files found that have the last part of `path`, which may be a Windows one, and `suffix` as their name.
struct text_list symbols_named(const struct symbols *symbols, const char *path, const char *suffix);
bool symbols_search(struct symbols *symbols, const char *path, struct error *error);

// symbols.c
void symbols_warn(const struct symbols *symbols, const char *subject, struct error *cause);
// `stored` is the size in 4 bytes, then raw deflate.
bool symbols_inflate(struct span stored, struct buffer *plain);
bool checksum_matches(const char *algorithm, struct span checksum, const struct buffer *bytes);

// source.c
void source_load(struct source_file *source, const struct module_symbols *module, uint32_t row);

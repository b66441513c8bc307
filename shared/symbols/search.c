// Notes which files lie under the paths, and the ids of the assemblies and PDBs among them.
#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

#include "shared/metadata/image.h"
#include "shared/support/files.h"
#include "shared/symbols/internal.h"

const char *id_text(const uint8_t *id, size_t size, char text[ID_TEXT_SIZE])
{
    for (size_t i = 0; i < size; i++)
        snprintf(text + 2 * i, 3, "%02x", id[i]);
    return text;
}

static const char *name_key(const char *path, const char *suffix, char key[NAME_MAX + 1])
{
    for (const char *slash; (slash = strpbrk(path, "/\\")) != NULL;)
        path = slash + 1;
    snprintf(key, NAME_MAX + 1, "%s%s", path, suffix);
    for (char *at = key; *at != '\0'; at++)
        *at = (char)tolower((unsigned char)*at);
    return key;
}

struct text_list symbols_named(const struct symbols *symbols, const char *path, const char *suffix)
{
    const struct string_row *row = string_table_find(&symbols->files, name_key(path, suffix, (char[NAME_MAX + 1]){0}));
    return row != NULL ? *(struct text_list *)row->value : (struct text_list){0};
}

static void note_id(struct string_table *table, const uint8_t *id, size_t size, const char *path)
{
    struct string_row *row = string_table_add(table, id_text(id, size, (char[ID_TEXT_SIZE]){0}));
    if (row->value == NULL)
        row->value = must_duplicate(path);
}

// Mapped, since only a few pages of each are needed.
static void note_contents(struct symbols *symbols, const char *path)
{
    struct span file;
    if (!file_map(path, &file))
        return;
    struct image image;
    struct metadata pdb;
    if (image_open(&image, file))
        note_id(&symbols->assemblies, metadata_version_id(&image.metadata), METADATA_VERSION_ID_SIZE, path);
    else if (metadata_open(&pdb, file) && pdb.pdb_id != NULL && !pdb.is_cut)
        note_id(&symbols->pdbs, pdb.pdb_id, PDB_ID_SIZE, path);
    file_unmap(file);
}

static bool names_symbols(const char *path)
{
    return path_ends_with(path, ".dll") || path_ends_with(path, ".exe") || path_ends_with(path, ".pdb");
}

static void note_file(struct symbols *symbols, const char *path, const struct file_facts *facts)
{
    if (!facts->is_regular || string_table_add(&symbols->paths, path)->count > 1)
        return;
    struct string_row *row = string_table_add(&symbols->files, name_key(path, "", (char[NAME_MAX + 1]){0}));
    text_list_add(string_row_value(row, sizeof(struct text_list)), path);
    if (names_symbols(path))
        note_contents(symbols, path);
}

// A link may lead to a folder that was `seen`. What cannot be read below the first path is passed over.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the folders
static bool search(struct symbols *symbols, const char *path, struct string_table *seen)
{
    struct file_facts facts;
    if (!path_examine(path, &facts))
        return false;
    note_file(symbols, path, &facts);
    AUTO_FREE char *key = facts.is_folder ? must_format("%" PRIx64 " %" PRIx64, facts.device, facts.number) : NULL;
    AUTO_FREE_BY(text_list_free) struct text_list names = {0};
    // Some drivers on Windows give nothing a number.
    if (key != NULL && (facts.number == 0 || string_table_add(seen, key)->count == 1))
        folder_list(path, &names);
    LIST_EACH (name, names) {
        AUTO_FREE char *inside = must_format("%s%s%s", path, path_name(path)[0] != '\0' ? "/" : "", *name);
        search(symbols, inside, seen);
    }
    return true;
}

// Naming an assembly finds the PDB beside it, and the other way round.
static void note_siblings(struct symbols *symbols, const char *path)
{
    static const char *const suffixes[] = {".pdb", ".dll", ".exe"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        char *sibling = path_with_suffix(path, suffixes[i]);
        struct file_facts facts;
        if (path_examine(sibling, &facts))
            note_file(symbols, sibling, &facts);
        free(sibling);
    }
}

bool symbols_search(struct symbols *symbols, const char *path, struct error *error)
{
    AUTO_FREE_BY(string_table_free) struct string_table seen = {0};
    if (strstr(path, "/=") != NULL && path_ends_with(path, "/") && !system_file_exists(path)) {
        text_list_add(&symbols->moves, path);
        text_list_add(&symbols->places, strstr(path, "/=") + strlen("/="));
        return true;
    }
    text_list_add(&symbols->places, path);
    if (!path_is_readable(path) || !search(symbols, path, &seen))
        return error_errno(error, "cannot read the symbols in %s", path);
    if (names_symbols(path))
        note_siblings(symbols, path);
    return true;
}

// Goes from a module id to its assembly, from that to its PDB, and from that to a line.

#define ZLIB_CONST
#include <zlib.h>

#include "shared/metadata/image.h"
#include "shared/support/encodings.h"
#include "shared/support/files.h"
#include "shared/symbols/internal.h"

#define WINDOWS_PDB_OPENING "Microsoft C/C++ "

enum {
    DEFLATE_RATIO_LIMIT = 1032,
    // Of a deterministic build's id, which are those of its checksum.
    ID_BYTES_FROM_CHECKSUM = 6,
    // A published app has dozens of assemblies without their PDBs.
    MISSING_PDBS_NAMED = 3,
    ROW_BITS = 24,
};

void symbols_warn(const struct symbols *symbols, const char *subject, struct error *cause)
{
    error_prefix(cause, "no source lines for %s", subject);
    symbols->warn(cause->text);
}

bool symbols_inflate(struct span stored, struct buffer *plain)
{
    uint32_t size = stored.size > sizeof size ? load_u32(stored.bytes) : UINT32_MAX;
    if (size > SYMBOL_FILE_LIMIT || size / DEFLATE_RATIO_LIMIT > stored.size)
        return false;
    z_stream inflater = {.next_in = stored.bytes + sizeof size,
                         .avail_in = (uInt)(stored.size - sizeof size),
                         .next_out = buffer_extend(plain, size),
                         .avail_out = size};
    bool inflated = inflateInit2(&inflater, -MAX_WBITS) == Z_OK && inflate(&inflater, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&inflater);
    return inflated && inflater.avail_out == 0;
}

bool checksum_matches(const char *algorithm, struct span checksum, const struct buffer *bytes)
{
    uint8_t digest[DIGEST_SIZE_LIMIT];
    size_t size = digest_compute(algorithm, (struct span){bytes->bytes, bytes->size}, digest);
    return size > 0 && size == checksum.size && memcmp(digest, checksum.bytes, size) == 0;
}

struct symbols *symbols_open(char *const *paths, size_t count, void (*warn)(const char *text), struct error *error)
{
    struct symbols *symbols = must_allocate(1, sizeof *symbols);
    symbols->warn = warn;
    for (size_t i = 0; i < count; i++) {
        if (!symbols_search(symbols, paths[i], error)) {
            symbols_close(symbols);
            return NULL;
        }
    }
    return symbols;
}

// A tool that rewrites an assembly may leave a stale checksum, so only one that the id was made from counts.
static bool is_damaged(struct module_symbols *module, const struct image *image)
{
    if (image->pdb_checksum.size < ID_BYTES_FROM_CHECKSUM ||
        memcmp(image->pdb_checksum.bytes, image->pdb_id, ID_BYTES_FROM_CHECKSUM) != 0)
        return false;
    memset(module->bytes.bytes + (module->pdb.pdb_id - module->bytes.bytes), 0, PDB_ID_SIZE);
    return !checksum_matches(image->pdb_algorithm, image->pdb_checksum, &module->bytes);
}

// Why the module's bytes are not the PDB of the image; NULL when they are.
static const char *open_pdb(struct module_symbols *module, const struct image *image)
{
    if (strncmp(buffer_text(&module->bytes), WINDOWS_PDB_OPENING, strlen(WINDOWS_PDB_OPENING)) == 0)
        return "is a Windows PDB; build with <DebugType>portable</DebugType>";
    if (!metadata_open(&module->pdb, (struct span){module->bytes.bytes, module->bytes.size}) || module->pdb.is_cut ||
        module->pdb.pdb_id == NULL)
        return "is cut short or damaged, or is not a portable PDB";
    if (memcmp(module->pdb.pdb_id, image->pdb_id, PDB_ID_SIZE) != 0)
        return "is of another build";
    return is_damaged(module, image) ? "is damaged: its checksum does not match" : NULL;
}

static bool try_pdb(struct module_symbols *module, const struct image *image, const char *path, struct error *error)
{
    module->bytes.size = 0;
    if (!file_read_whole(path, &module->bytes, SYMBOL_FILE_LIMIT))
        return error_errno(error, "cannot read %s", path);
    const char *fault = open_pdb(module, image);
    if (fault != NULL)
        return error_set(error, "%s %s", path, fault);
    module->pdb_path = must_duplicate(path);
    return true;
}

static const char *path_of_id(const struct string_table *table, const uint8_t *id, size_t size)
{
    const struct string_row *row = string_table_find(table, id_text(id, size, (char[ID_TEXT_SIZE]){0}));
    return row != NULL ? row->value : NULL;
}

const char *symbols_find_assembly(const struct symbols *symbols, const struct guid *id)
{
    return symbols != NULL ? path_of_id(&symbols->assemblies, id->bytes, METADATA_VERSION_ID_SIZE) : NULL;
}

// The error is left alone when no file has the PDB's id or name.
static bool find_pdb(struct module_symbols *module, const struct image *image, const char *assembly,
                     struct error *error)
{
    const char *path = path_of_id(&module->symbols->pdbs, image->pdb_id, PDB_ID_SIZE);
    if (path != NULL && try_pdb(module, image, path, error))
        return true;
    // Those with the right name are tried for their fault, or for a whole copy.
    struct text_list named = symbols_named(module->symbols, assembly, ".pdb");
    LIST_EACH (other, named)
        if (try_pdb(module, image, *other, error))
            return true;
    return false;
}

static bool load_from_image(struct module_symbols *module, struct span file, const char *path, struct error *error)
{
    struct image image;
    if (!image_open(&image, file))
        return error_set(error, "%s has changed", path);
    if (image.embedded_pdb.size == 0) {
        if (find_pdb(module, &image, metadata_assembly_name(&image.metadata), error))
            return true;
        if (error->text[0] == '\0' && module->symbols->without_pdb++ < MISSING_PDBS_NAMED)
            error_set(error,
                      image.names_pdb ? "the PDB of %s is not under --symbols%s" : "%s was built without a PDB%s", path,
                      module->symbols->without_pdb == MISSING_PDBS_NAMED ? "; others like it are not named" : "");
        return false;
    }
    if (!symbols_inflate(image.embedded_pdb, &module->bytes) || open_pdb(module, &image) != NULL)
        return error_set(error, "the PDB that is embedded in %s is damaged", path);
    module->pdb_path = must_duplicate(path);
    return true;
}

// Most assemblies of a recording have no file here, which is not worth a word: the error is then left alone.
static bool load_module(struct module_symbols *module, const struct method_definition *method, struct error *error)
{
    const char *path = symbols_find_assembly(module->symbols, &method->module.id);
    if (path != NULL) {
        struct buffer file = {0};
        bool loaded = (file_read_whole(path, &file, SYMBOL_FILE_LIMIT) || error_errno(error, "cannot read %s", path)) &&
                      load_from_image(module, (struct span){file.bytes, file.size}, path, error);
        buffer_free(&file);
        return loaded;
    }
    struct text_list named = symbols_named(module->symbols, method->assembly, ".dll");
    if (named.count > 0)
        error_set(error, "%s is of another build, or is damaged", named.items[0]);
    struct image recorded = {0};
    memcpy(recorded.pdb_id, method->module.pdb_id, PDB_ID_SIZE);
    return find_pdb(module, &recorded, method->assembly, error);
}

struct module_symbols *symbols_module(struct symbols *symbols, const struct method_definition *method)
{
    if (symbols == NULL || guid_equal(&method->module.id, &(struct guid){0}))
        return NULL;
    char id[ID_TEXT_SIZE];
    struct string_row *row =
        string_table_add(&symbols->modules, id_text(method->module.id.bytes, METADATA_VERSION_ID_SIZE, id));
    struct module_symbols *module = string_row_value(row, sizeof *module);
    if (row->count == 1) {
        module->symbols = symbols;
        struct error error = {0};
        if (load_module(module, method, &error))
            module->sources = must_allocate(module->pdb.tables[TABLE_DOCUMENT].count, sizeof *module->sources);
        else if (error.text[0] != '\0')
            symbols_warn(symbols, method->assembly, &error);
    }
    return module->pdb_path != NULL ? module : NULL;
}

static struct sequence_points points_of(const struct module_symbols *module, uint32_t token)
{
    return module != NULL && token >> ROW_BITS == TABLE_METHOD_DEF
               ? pdb_sequence_points(&module->pdb, token & ((1U << ROW_BITS) - 1))
               : (struct sequence_points){0};
}

const struct metadata *symbols_pdb(const struct module_symbols *module)
{
    return &module->pdb;
}

bool symbols_place_point(struct module_symbols *module, struct sequence_point point, struct source_place *place)
{
    if (point.line == 0 || point.document == 0 || point.document > module->pdb.tables[TABLE_DOCUMENT].count)
        return false;
    struct source_file *source = &module->sources[point.document - 1];
    if (source->name == NULL)
        source_load(source, module, point.document);
    *place = (struct source_place){source->name, point.line, point.end_line, point.column, point.end_column, source};
    return !source->has_changed;
}

const struct method_points *symbols_points(struct module_symbols *module, uint32_t token)
{
    char key[sizeof "06000001"];
    snprintf(key, sizeof key, "%x", token);
    struct string_row *row = string_table_add(&module->methods, key);
    struct method_points *decoded = string_row_value(row, sizeof *decoded);
    if (row->count == 1) {
        struct sequence_points points = points_of(module, token);
        for (struct sequence_point next; sequence_points_next(&points, &next);)
            LIST_ADD(*decoded) = next;
        decoded->is_cut = points.rest.bytes == NULL;
    }
    return decoded;
}

uint32_t method_points_up_to(const struct method_points *points, uint32_t il_offset)
{
    uint32_t after = 0;
    for (uint32_t end = points->count; after < end;) {
        uint32_t middle = after + (end - after) / 2;
        if (points->items[middle].il_offset <= il_offset)
            after = middle + 1;
        else
            end = middle;
    }
    return after;
}

bool symbols_find_line(struct module_symbols *module, uint32_t token, uint32_t il_offset, struct source_place *place)
{
    if (module == NULL)
        return false;
    const struct method_points *points = symbols_points(module, token);
    uint32_t after = method_points_up_to(points, il_offset);
    return after > 0 && (after < points->count || !points->is_cut) &&
           symbols_place_point(module, points->items[after - 1], place);
}

bool symbols_find_state_machine(struct module_symbols *module, uint32_t token, struct source_place *place)
{
    uint32_t body = module != NULL ? pdb_state_machine(&module->pdb, token & ((1U << ROW_BITS) - 1)) : 0;
    return body != 0 && symbols_find_method(module, TABLE_METHOD_DEF << ROW_BITS | body, place);
}

bool symbols_find_method(struct module_symbols *module, uint32_t token, struct source_place *place)
{
    struct sequence_points points = points_of(module, token);
    struct sequence_point whole = {0};
    for (struct sequence_point next; sequence_points_next(&points, &next);) {
        if (whole.line == 0)
            whole = next;
        if (next.line == 0 || next.document != whole.document)
            continue;
        if (next.line < whole.line) {
            whole.line = next.line;
            whole.column = next.column;
        }
        if (next.end_line > whole.end_line) {
            whole.end_line = next.end_line;
            whole.end_column = next.end_column;
        }
    }
    return points.rest.bytes != NULL && symbols_place_point(module, whole, place);
}

static void free_module(struct module_symbols *module)
{
    for (size_t i = 0; module->sources != NULL && i < module->pdb.tables[TABLE_DOCUMENT].count; i++) {
        free(module->sources[i].name);
        text_list_free(&module->sources[i].lines);
    }
    free(module->sources);
    for (size_t i = 0; i < module->methods.count; i++)
        LIST_FREE(*(struct method_points *)module->methods.rows[i]->value);
    string_table_free(&module->methods);
    free(module->pdb_path);
    buffer_free(&module->bytes);
}

void symbols_close(struct symbols *symbols)
{
    if (symbols == NULL)
        return;
    for (size_t i = 0; i < symbols->modules.count; i++)
        free_module(symbols->modules.rows[i]->value);
    for (size_t i = 0; i < symbols->files.count; i++)
        text_list_free(symbols->files.rows[i]->value);
    string_table_free(&symbols->files);
    string_table_free(&symbols->assemblies);
    string_table_free(&symbols->pdbs);
    string_table_free(&symbols->modules);
    string_table_free(&symbols->paths);
    text_list_free(&symbols->moves);
    text_list_free(&symbols->places);
    free(symbols);
}

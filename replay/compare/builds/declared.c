// What each build declares. A recording has only what was used, and so cannot tell that a type or a method is gone.
#include "replay/compare/builds/refactoring.h"
#include "shared/base/path.h"
#include "shared/metadata/image.h"
#include "shared/support/files.h"

// NOLINTNEXTLINE(misc-no-recursion)
static void spell_type(struct buffer *text, const struct metadata *metadata, struct token token, unsigned depth)
{
    struct type_name type = metadata_type_name(metadata, token);
    if (type.outer.row != 0 && depth < METADATA_DEPTH_LIMIT) {
        spell_type(text, metadata, type.outer, depth + 1);
        buffer_printf(text, "+");
    }
    buffer_printf(text, "%s%s%s", type.space, type.space[0] != '\0' ? "." : "", type.name);
}

static void add_names(struct declared *declared, const struct metadata *metadata)
{
    struct buffer type = {0};
    uint32_t method = metadata->tables[TABLE_METHOD_DEF].count;
    for (uint32_t row = metadata->tables[TABLE_TYPE_DEF].count; row > 0; row--) {
        type.size = 0;
        spell_type(&type, metadata, (struct token){TABLE_TYPE_DEF, row}, 0);
        string_table_add(&declared->types, buffer_text(&type));
        for (; method > 0 && method >= metadata_cell(metadata, TABLE_TYPE_DEF, row, TYPE_METHODS_COLUMN); method--)
            string_table_printf(&declared->methods, "%s:%s", buffer_text(&type),
                                metadata_string(metadata, TABLE_METHOD_DEF, method, METHOD_NAME_COLUMN));
    }
    buffer_free(&type);
}

// One of the side's builds of an assembly.
struct build {
    struct buffer file;
    struct image image;
};

static bool open_build(struct build *build, const char *path, const struct guid *id)
{
    build->file.size = 0;
    const uint8_t *found = path != NULL && file_read_whole(path, &build->file, SIZE_MAX) &&
                                   image_open(&build->image, (struct span){build->file.bytes, build->file.size})
                               ? metadata_version_id(&build->image.metadata)
                               : NULL;
    return found != NULL && memcmp(found, id->bytes, METADATA_VERSION_ID_SIZE) == 0;
}

// Among the assemblies that were named, or beside one of the side's.
static bool find_build(struct build *build, const struct catalog *catalog, const char *assembly,
                       const struct symbols *symbols)
{
    const struct guid *id = string_table_find(&catalog->modules, assembly)->value;
    bool is_found = open_build(build, symbols_find_assembly(symbols, id), id);
    for (size_t i = 0; i < catalog->modules.count && !is_found; i++) {
        const struct guid *other = catalog->modules.rows[i]->value;
        const char *named = other != NULL ? symbols_find_assembly(symbols, other) : NULL;
        AUTO_FREE char *beside =
            named != NULL ? must_format("%.*s%s.dll", (int)(path_file_name(named) - named), named, assembly) : NULL;
        is_found = open_build(build, beside, id);
    }
    return is_found;
}

void read_declared(struct refactoring *it, const struct string_table *rebuilt, const struct symbols *symbols)
{
    struct build builds[SIDE_COUNT] = {0};
    for (size_t i = 0; i < rebuilt->count; i++) {
        const char *assembly = rebuilt->rows[i]->text;
        if (!find_build(&builds[SIDE_BASE], &it->catalogs[SIDE_BASE], assembly, symbols) ||
            !find_build(&builds[SIDE_DIFF], &it->catalogs[SIDE_DIFF], assembly, symbols))
            continue;
        string_table_add(&it->searched, assembly);
        for (enum side side = 0; side < SIDE_COUNT; side++)
            add_names(&it->declared[side], &builds[side].image.metadata);
    }
    size_t read = it->searched.count;
    const struct string_table *methods = &it->catalogs[SIDE_BASE].methods;
    for (size_t i = 0; i < methods->count; i++) {
        const struct method_entry *method = methods->rows[i]->value;
        if (method->mention != NULL)
            string_table_add(&it->searched, method->assembly);
    }
    it->lacks_files = it->searched.count > read;
    buffer_free(&builds[SIDE_BASE].file);
    buffer_free(&builds[SIDE_DIFF].file);
}

// The count tells whether one of several overloads is missing.
bool both_declare(const struct refactoring *it, enum side side, const struct signature *signature)
{
    AUTO_FREE char *name = must_format("%.*s:%.*s", signature->class.length, signature->class.text,
                                       signature->member.length, signature->member.text);
    const struct string_row *own = string_table_find(&it->declared[side].methods, name);
    const struct string_row *theirs = string_table_find(&it->declared[SIDE_DIFF - side].methods, name);
    return own != NULL && theirs != NULL && theirs->count >= own->count;
}

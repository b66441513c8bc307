#include "shared/metadata/metadata.h"

// The columns that are read.
enum {
    MODULE_VERSION_ID = 2,
    TYPE_REF_SCOPE = 0,
    TYPE_DEF_FLAGS = 0,
    TYPE_NAME = 1, // in TypeRef and TypeDef; the namespace follows
    TYPE_DEF_BASE = 3,
    FIELD_FLAGS = 0,
    FIELD_SIGNATURE = 2,
    ASSEMBLY_NAME = 7,
    ASSEMBLY_REF_NAME = 6,
    EXPORTED_TYPE_NAME = 2,
    EXPORTED_TYPE_SCOPE = 4,
    NESTED_INNER = 0,
    NESTED_OUTER = 1,
};

enum {
    TYPE_VISIBILITY = 0x7,
    TYPE_NESTED_PUBLIC = 0x2, // the lowest visibility that is a nested one
    TYPE_SEALED = 0x100,
    FIELD_STATIC = 0x10,
};

static const uint8_t type_tables[] = {TABLE_TYPE_DEF, TABLE_TYPE_REF, TABLE_TYPE_SPEC, TABLE_NONE};
static const uint8_t scope_tables[] = {TABLE_MODULE, TABLE_NONE, TABLE_ASSEMBLY_REF, TABLE_TYPE_REF};
static const uint8_t export_tables[] = {TABLE_NONE, TABLE_ASSEMBLY_REF, TABLE_EXPORTED_TYPE, TABLE_NONE};

static struct token decode(uint32_t coded, const uint8_t tables[4])
{
    return (struct token){tables[coded & 3], coded >> 2};
}

uint32_t metadata_cell(const struct metadata *metadata, enum metadata_table id, uint32_t row, unsigned column)
{
    const struct table_layout *table = &metadata->tables[id];
    if (row == 0 || row > table->count)
        return 0;
    const uint8_t *at = table->rows + (size_t)(row - 1) * table->row_size + table->offsets[column];
    return table->offsets[column + 1] - table->offsets[column] == 4 ? load_u32(at) : at[0] | (uint32_t)at[1] << 8;
}

const char *metadata_string(const struct metadata *metadata, enum metadata_table id, uint32_t row, unsigned column)
{
    uint32_t offset = metadata_cell(metadata, id, row, column);
    return offset < metadata->strings.size ? (const char *)metadata->strings.bytes + offset : "";
}

static struct span heap_entry(struct span heap, uint32_t offset)
{
    if (offset >= heap.size)
        return (struct span){0};
    struct span rest = {heap.bytes + offset, heap.size - offset};
    uint32_t size = blob_take_number(&rest);
    return size <= rest.size ? (struct span){rest.bytes, size} : (struct span){0};
}

struct span metadata_blob(const struct metadata *metadata, uint32_t offset)
{
    return heap_entry(metadata->blobs, offset);
}

struct span metadata_literal(const struct metadata *metadata, uint32_t token)
{
    return heap_entry(metadata->literals, token & TOKEN_ROW_MASK);
}

const char *metadata_assembly_name(const struct metadata *metadata)
{
    return metadata_string(metadata, TABLE_ASSEMBLY, 1, ASSEMBLY_NAME);
}

const uint8_t *metadata_guid(const struct metadata *metadata, uint32_t number)
{
    if (number == 0 || number > metadata->guids.size / METADATA_VERSION_ID_SIZE)
        return NULL;
    return metadata->guids.bytes + (size_t)(number - 1) * METADATA_VERSION_ID_SIZE;
}

const uint8_t *metadata_version_id(const struct metadata *metadata)
{
    return metadata_guid(metadata, metadata_cell(metadata, TABLE_MODULE, 1, MODULE_VERSION_ID));
}

const char *metadata_reference_name(const struct metadata *metadata, uint32_t assembly_ref)
{
    return metadata_string(metadata, TABLE_ASSEMBLY_REF, assembly_ref, ASSEMBLY_REF_NAME);
}

struct span metadata_method_signature(const struct metadata *metadata, uint32_t method_def)
{
    return metadata_blob(metadata, metadata_cell(metadata, TABLE_METHOD_DEF, method_def, METHOD_SIGNATURE_COLUMN));
}

struct token metadata_owner(const struct metadata *metadata, uint32_t row, unsigned column)
{
    uint32_t low = 1;
    for (uint32_t high = metadata->tables[TABLE_TYPE_DEF].count; low < high;) {
        uint32_t middle = high - (high - low) / 2;
        if (metadata_cell(metadata, TABLE_TYPE_DEF, middle, column) <= row)
            low = middle;
        else
            high = middle - 1;
    }
    return (struct token){TABLE_TYPE_DEF, low};
}

struct token metadata_member_parent(const struct metadata *metadata, uint32_t member_ref)
{
    static const uint8_t parents[8] = {TABLE_TYPE_DEF,  TABLE_TYPE_REF, TABLE_NONE, TABLE_METHOD_DEF,
                                       TABLE_TYPE_SPEC, TABLE_NONE,     TABLE_NONE, TABLE_NONE};
    uint32_t parent = metadata_cell(metadata, TABLE_MEMBER_REF, member_ref, 0);
    return (struct token){parents[parent & 7], parent >> 3};
}

struct token metadata_generic_method(const struct metadata *metadata, uint32_t method_spec)
{
    uint32_t method = metadata_cell(metadata, TABLE_METHOD_SPEC, method_spec, 0);
    return (struct token){method & 1 ? TABLE_MEMBER_REF : TABLE_METHOD_DEF, method >> 1};
}

struct token metadata_base_type(const struct metadata *metadata, uint32_t type_def)
{
    return decode(metadata_cell(metadata, TABLE_TYPE_DEF, type_def, TYPE_DEF_BASE), type_tables);
}

static struct token enclosing_type(const struct metadata *metadata, uint32_t type_def)
{
    bool nested =
        (metadata_cell(metadata, TABLE_TYPE_DEF, type_def, TYPE_DEF_FLAGS) & TYPE_VISIBILITY) >= TYPE_NESTED_PUBLIC;
    uint32_t low = 0;
    uint32_t high = nested ? metadata->tables[TABLE_NESTED_CLASS].count : 0;
    while (low < high) {
        uint32_t row = low + (high - low) / 2 + 1;
        uint32_t inner = metadata_cell(metadata, TABLE_NESTED_CLASS, row, NESTED_INNER);
        if (inner == type_def)
            return (struct token){TABLE_TYPE_DEF, metadata_cell(metadata, TABLE_NESTED_CLASS, row, NESTED_OUTER)};
        if (inner < type_def)
            low = row;
        else
            high = row - 1;
    }
    return (struct token){TABLE_NONE, 0};
}

static struct type_name name_at(const struct metadata *metadata, struct token type, unsigned column, struct token outer)
{
    return (struct type_name){.name = metadata_string(metadata, type.table, type.row, column),
                              .space = metadata_string(metadata, type.table, type.row, column + 1),
                              .outer = outer};
}

struct type_name metadata_type_name(const struct metadata *metadata, struct token type)
{
    switch (type.table) {
    case TABLE_TYPE_DEF:
        return name_at(metadata, type, TYPE_NAME, enclosing_type(metadata, type.row));
    case TABLE_TYPE_REF:
        return name_at(metadata, type, TYPE_NAME,
                       decode(metadata_cell(metadata, type.table, type.row, TYPE_REF_SCOPE), scope_tables));
    case TABLE_EXPORTED_TYPE:
        return name_at(metadata, type, EXPORTED_TYPE_NAME,
                       decode(metadata_cell(metadata, type.table, type.row, EXPORTED_TYPE_SCOPE), export_tables));
    default:
        return (struct type_name){"", "", {TABLE_NONE, 0}};
    }
}

static bool is_system_type(const struct metadata *metadata, struct token type, const char *name)
{
    return (type.table == TABLE_TYPE_DEF || type.table == TABLE_TYPE_REF) &&
           strcmp(metadata_string(metadata, type.table, type.row, TYPE_NAME), name) == 0 &&
           strcmp(metadata_string(metadata, type.table, type.row, TYPE_NAME + 1), "System") == 0;
}

// The structs that the runtime passes as a native integer.
static bool is_runtime_handle(const struct metadata *metadata, struct token type)
{
    return is_system_type(metadata, type, "RuntimeArgumentHandle") ||
           is_system_type(metadata, type, "RuntimeFieldHandleInternal") ||
           is_system_type(metadata, type, "RuntimeMethodHandleInternal");
}

enum element_type metadata_enum_type(const struct metadata *metadata, uint32_t type_def)
{
    if ((metadata_cell(metadata, TABLE_TYPE_DEF, type_def, TYPE_DEF_FLAGS) & TYPE_SEALED) == 0)
        return ELEMENT_NONE;
    struct token base = metadata_base_type(metadata, type_def);
    if (base.table == TABLE_TYPE_DEF && is_runtime_handle(metadata, (struct token){TABLE_TYPE_DEF, type_def}))
        return ELEMENT_NATIVE_INT;
    if (!is_system_type(metadata, base, "Enum"))
        return ELEMENT_NONE;
    bool indirect = metadata->tables[TABLE_FIELD_POINTER].count > 0;
    uint32_t field_count = metadata->tables[TABLE_FIELD].count;
    // An enum has one instance field.
    for (uint32_t i = metadata_cell(metadata, TABLE_TYPE_DEF, type_def, TYPE_FIELDS_COLUMN); i <= field_count; i++) {
        uint32_t field = indirect ? metadata_cell(metadata, TABLE_FIELD_POINTER, i, 0) : i;
        if ((metadata_cell(metadata, TABLE_FIELD, field, FIELD_FLAGS) & FIELD_STATIC) == 0) {
            struct span signature =
                metadata_blob(metadata, metadata_cell(metadata, TABLE_FIELD, field, FIELD_SIGNATURE));
            blob_take_byte(&signature);
            return blob_take_element(&signature);
        }
    }
    return ELEMENT_NONE;
}

uint8_t blob_take_byte(struct span *blob)
{
    if (blob->size == 0) {
        blob->bytes = NULL;
        return 0;
    }
    blob->size--;
    return *blob->bytes++;
}

uint32_t blob_take_number(struct span *blob)
{
    uint32_t first = blob_take_byte(blob);
    if (first < 0x80)
        return first;
    uint32_t number = first & 0x3f;
    for (unsigned more = first < 0xc0 ? 1 : 3; more > 0; more--)
        number = number << 8 | blob_take_byte(blob);
    return blob->bytes != NULL ? number : 0;
}

struct token blob_take_type(struct span *blob)
{
    return decode(blob_take_number(blob), type_tables);
}

enum element_type blob_take_element(struct span *blob)
{
    for (;;) {
        enum element_type element = blob_take_byte(blob);
        if (element == ELEMENT_REQUIRED_MODIFIER || element == ELEMENT_OPTIONAL_MODIFIER)
            blob_take_type(blob);
        else if (element != ELEMENT_SENTINEL)
            return element;
    }
}

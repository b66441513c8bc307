// An assembly's ECMA-335 metadata, read in place. Every read is bounds-checked: what is out of range is 0 or empty.
#pragma once

#include <stdbool.h>

#include "shared/base/bytes.h"

#define METADATA_OPENING "BSJB"

enum metadata_table {
    TABLE_MODULE = 0x00,
    TABLE_TYPE_REF = 0x01,
    TABLE_TYPE_DEF = 0x02,
    TABLE_FIELD_POINTER = 0x03,
    TABLE_FIELD = 0x04,
    TABLE_METHOD_DEF = 0x06,
    TABLE_MEMBER_REF = 0x0a,
    TABLE_SIGNATURE = 0x11,
    TABLE_TYPE_SPEC = 0x1b,
    TABLE_ASSEMBLY = 0x20,
    TABLE_ASSEMBLY_REF = 0x23,
    TABLE_EXPORTED_TYPE = 0x27,
    TABLE_NESTED_CLASS = 0x29,
    TABLE_METHOD_SPEC = 0x2b,
    TABLE_DOCUMENT = 0x30,
    TABLE_METHOD_DEBUG_INFORMATION = 0x31,
    TABLE_STATE_MACHINE_METHOD = 0x36,
    TABLE_CUSTOM_DEBUG_INFORMATION = 0x37,
    TABLES_READ,
    TABLE_NONE = 0xff,
};

// Of TypeDef and MethodDef.
enum {
    TYPE_FIELDS_COLUMN = 4,
    TYPE_METHODS_COLUMN = 5,
    METHOD_IMPLEMENTATION_COLUMN = 1,
    METHOD_NAME_COLUMN = 3,
    METHOD_SIGNATURE_COLUMN = 4,
};

enum {
    TOKEN_ROW_MASK = 0xffffff,
    METADATA_OPENING_SIZE = 4,
    METADATA_COLUMN_LIMIT = 9,
    METADATA_VERSION_ID_SIZE = 16,
    METADATA_PDB_ID_SIZE = 20,
    // Of types inside types. It stops the cycles of malformed metadata.
    METADATA_DEPTH_LIMIT = 100,
};

// The codes of a signature blob.
enum element_type {
    ELEMENT_NONE = 0x00,
    ELEMENT_VOID = 0x01,
    ELEMENT_FLOAT = 0x0c,
    ELEMENT_DOUBLE = 0x0d,
    ELEMENT_STRING = 0x0e,
    ELEMENT_POINTER = 0x0f,
    ELEMENT_BY_REF = 0x10,
    ELEMENT_VALUE_TYPE = 0x11,
    ELEMENT_CLASS = 0x12,
    ELEMENT_CLASS_VARIABLE = 0x13,
    ELEMENT_ARRAY = 0x14,
    ELEMENT_INSTANTIATION = 0x15,
    ELEMENT_TYPED_BY_REF = 0x16,
    ELEMENT_NATIVE_INT = 0x18,
    ELEMENT_NATIVE_UINT = 0x19,
    ELEMENT_FUNCTION_POINTER = 0x1b,
    ELEMENT_OBJECT = 0x1c,
    ELEMENT_VECTOR = 0x1d,
    ELEMENT_METHOD_VARIABLE = 0x1e,
    ELEMENT_REQUIRED_MODIFIER = 0x1f,
    ELEMENT_OPTIONAL_MODIFIER = 0x20,
    ELEMENT_SENTINEL = 0x41,
};

struct table_layout {
    const uint8_t *rows;
    uint32_t count;
    uint8_t row_size;
    uint8_t offsets[METADATA_COLUMN_LIMIT + 1];
};

struct metadata {
    const uint8_t *root;
    struct span strings;
    struct span blobs;
    struct span literals;
    struct span guids;
    const uint8_t *pdb_id; // NULL unless this is a portable PDB
    bool is_cut;           // some stream lies past the end
    struct table_layout tables[TABLES_READ];
};

// Rows count from 1; row 0 is none.
struct token {
    enum metadata_table table;
    uint32_t row;
};

struct type_name {
    const char *space;
    const char *name;
    struct token outer; // the enclosing type or, for a reference to an outermost type, the scope that has it
};

// `bytes` starts at the root and may go on past the metadata.
bool metadata_open(struct metadata *metadata, struct span bytes);
uint32_t metadata_cell(const struct metadata *metadata, enum metadata_table id, uint32_t row, unsigned column);
const char *metadata_string(const struct metadata *metadata, enum metadata_table id, uint32_t row, unsigned column);
// Each takes the value of a cell.
struct span metadata_blob(const struct metadata *metadata, uint32_t offset);
const uint8_t *metadata_guid(const struct metadata *metadata, uint32_t number);
// The UTF-16 of an ldstr's token, and one more byte.
struct span metadata_literal(const struct metadata *metadata, uint32_t token);

const char *metadata_assembly_name(const struct metadata *metadata);
// The id that differs between builds of an assembly. NULL when there is none.
const uint8_t *metadata_version_id(const struct metadata *metadata);
const char *metadata_reference_name(const struct metadata *metadata, uint32_t assembly_ref);
struct span metadata_method_signature(const struct metadata *metadata, uint32_t method_def);
// The type that has the method or the field in this row. `column` is TypeDef's, for those members.
struct token metadata_owner(const struct metadata *metadata, uint32_t row, unsigned column);
struct token metadata_member_parent(const struct metadata *metadata, uint32_t member_ref);
struct token metadata_generic_method(const struct metadata *metadata, uint32_t method_spec);
struct token metadata_base_type(const struct metadata *metadata, uint32_t type_def);
// Of a TypeDef, a TypeRef or an ExportedType.
struct type_name metadata_type_name(const struct metadata *metadata, struct token type);
// The underlying type of an enum or of a struct that the runtime treats as one, and ELEMENT_NONE for any other type.
enum element_type metadata_enum_type(const struct metadata *metadata, uint32_t type_def);

// Each takes its value off `blob`. When there is none, it gives 0 and sets the blob's bytes to NULL.
uint8_t blob_take_byte(struct span *blob);
uint32_t blob_take_number(struct span *blob);
struct token blob_take_type(struct span *blob);
// Skips the modifiers before the code.
enum element_type blob_take_element(struct span *blob);

// Finds the streams and tables behind a metadata root (ECMA-335, II.22 and II.24, and the portable PDB's).
#include "shared/metadata/metadata.h"

enum {
    ROOT_VERSION_OFFSET = 16,
    STREAM_HEADER_SIZE = 8,
    TABLES_HEADER_SIZE = 24,
    PDB_HEADER_SIZE = 32,
    TABLE_ID_COUNT = 64,
    WIDE_STRINGS = 0x01,
    WIDE_GUIDS = 0x02,
    WIDE_BLOBS = 0x04,
    EXTRA_WORD = 0x40,
};

#define BIT(table) (UINT64_C(1) << (table))
#define ATTRIBUTE_TABLES                                                                                         \
    (BIT(0x00) | BIT(0x01) | BIT(0x02) | BIT(0x04) | BIT(0x06) | BIT(0x08) | BIT(0x09) | BIT(0x0a) | BIT(0x0e) | \
     BIT(0x11) | BIT(0x14) | BIT(0x17) | BIT(0x1a) | BIT(0x1b) | BIT(0x20) | BIT(0x23) | BIT(0x26) | BIT(0x27) | \
     BIT(0x28) | BIT(0x2a) | BIT(0x2b) | BIT(0x2c))

// A column that points at a row: its letter in `columns`, the bits that say which table, and the tables.
static const struct index_kind {
    char letter;
    uint8_t tag_bits;
    uint64_t tables;
} index_kinds[] = {
    {'t', 0, BIT(0x02)},
    {'f', 0, BIT(0x04)},
    {'m', 0, BIT(0x06)},
    {'p', 0, BIT(0x08)},
    {'e', 0, BIT(0x14)},
    {'y', 0, BIT(0x17)},
    {'o', 0, BIT(0x1a)},
    {'a', 0, BIT(0x23)},
    {'G', 0, BIT(0x2a)},
    {'d', 0, BIT(0x30)},
    {'v', 0, BIT(0x33)},
    {'c', 0, BIT(0x34)},
    {'i', 0, BIT(0x35)},
    {'T', 2, BIT(0x02) | BIT(0x01) | BIT(0x1b)},                                            // TypeDefOrRef
    {'R', 2, BIT(0x00) | BIT(0x1a) | BIT(0x23) | BIT(0x01)},                                // ResolutionScope
    {'P', 3, BIT(0x02) | BIT(0x01) | BIT(0x1a) | BIT(0x06) | BIT(0x1b)},                    // MemberRefParent
    {'C', 2, BIT(0x04) | BIT(0x08) | BIT(0x17)},                                            // HasConstant
    {'K', 3, BIT(0x06) | BIT(0x0a)},                                                        // CustomAttributeType
    {'H', 1, BIT(0x04) | BIT(0x08)},                                                        // HasFieldMarshal
    {'D', 2, BIT(0x02) | BIT(0x06) | BIT(0x20)},                                            // HasDeclSecurity
    {'E', 1, BIT(0x14) | BIT(0x17)},                                                        // HasSemantics
    {'M', 1, BIT(0x06) | BIT(0x0a)},                                                        // MethodDefOrRef
    {'F', 1, BIT(0x04) | BIT(0x06)},                                                        // MemberForwarded
    {'I', 2, BIT(0x26) | BIT(0x23) | BIT(0x27)},                                            // Implementation
    {'O', 1, BIT(0x02) | BIT(0x06)},                                                        // TypeOrMethodDef
    {'A', 5, ATTRIBUTE_TABLES},                                                             // HasCustomAttribute
    {'B', 5, ATTRIBUTE_TABLES | BIT(0x30) | BIT(0x32) | BIT(0x33) | BIT(0x34) | BIT(0x35)}, // HasCustomDebugInformation
};

// 2 and 4 are numbers of that size; s, g and b point into the heaps of strings, GUIDs and blobs.
static const char *const columns[TABLES_READ] = {
    [0x00] = "2sggg",     // Module
    [0x01] = "Rss",       // TypeRef
    [0x02] = "4ssTfm",    // TypeDef
    [0x03] = "f",         // FieldPtr
    [0x04] = "2sb",       // Field
    [0x05] = "m",         // MethodPtr
    [0x06] = "422sbp",    // MethodDef
    [0x07] = "p",         // ParamPtr
    [0x08] = "22s",       // Param
    [0x09] = "tT",        // InterfaceImpl
    [0x0a] = "Psb",       // MemberRef
    [0x0b] = "2Cb",       // Constant
    [0x0c] = "AKb",       // CustomAttribute
    [0x0d] = "Hb",        // FieldMarshal
    [0x0e] = "2Db",       // DeclSecurity
    [0x0f] = "24t",       // ClassLayout
    [0x10] = "4f",        // FieldLayout
    [0x11] = "b",         // StandAloneSig
    [0x12] = "te",        // EventMap
    [0x13] = "e",         // EventPtr
    [0x14] = "2sT",       // Event
    [0x15] = "ty",        // PropertyMap
    [0x16] = "y",         // PropertyPtr
    [0x17] = "2sb",       // Property
    [0x18] = "2mE",       // MethodSemantics
    [0x19] = "tMM",       // MethodImpl
    [0x1a] = "s",         // ModuleRef
    [0x1b] = "b",         // TypeSpec
    [0x1c] = "2Fso",      // ImplMap
    [0x1d] = "4f",        // FieldRVA
    [0x1e] = "44",        // EncLog
    [0x1f] = "4",         // EncMap
    [0x20] = "422224bss", // Assembly
    [0x21] = "4",         // AssemblyProcessor
    [0x22] = "444",       // AssemblyOS
    [0x23] = "22224bssb", // AssemblyRef
    [0x24] = "4a",        // AssemblyRefProcessor
    [0x25] = "444a",      // AssemblyRefOS
    [0x26] = "4sb",       // File
    [0x27] = "44ssI",     // ExportedType
    [0x28] = "44sI",      // ManifestResource
    [0x29] = "tt",        // NestedClass
    [0x2a] = "22Os",      // GenericParam
    [0x2b] = "Mb",        // MethodSpec
    [0x2c] = "GT",        // GenericParamConstraint
    [0x30] = "bgbg",      // Document
    [0x31] = "db",        // MethodDebugInformation
    [0x32] = "mivc44",    // LocalScope
    [0x33] = "22s",       // LocalVariable
    [0x34] = "sb",        // LocalConstant
    [0x35] = "ib",        // ImportScope
    [0x36] = "mm",        // StateMachineMethod
    [0x37] = "Bgb",       // CustomDebugInformation
};

struct table_sizes {
    uint8_t flags;
    uint32_t rows[TABLE_ID_COUNT];
};

static bool index_is_wide(const struct index_kind *kind, const struct table_sizes *sizes)
{
    for (unsigned table = 0; table < TABLE_ID_COUNT; table++)
        if ((kind->tables & BIT(table)) != 0 && sizes->rows[table] > (uint32_t)UINT16_MAX >> kind->tag_bits)
            return true;
    return false;
}

static bool column_is_wide(char letter, const struct table_sizes *sizes)
{
    for (size_t i = 0; i < COUNT_OF(index_kinds); i++)
        if (index_kinds[i].letter == letter)
            return index_is_wide(&index_kinds[i], sizes);
    return letter == '4' || (letter == 's' && (sizes->flags & WIDE_STRINGS) != 0) ||
           (letter == 'g' && (sizes->flags & WIDE_GUIDS) != 0) || (letter == 'b' && (sizes->flags & WIDE_BLOBS) != 0);
}

// Reads a count from `at` on for each table in the mask at `mask_at`. The result may be past the end of the stream.
static size_t read_row_counts(struct table_sizes *sizes, struct span stream, size_t mask_at, size_t at)
{
    uint64_t present = at <= stream.size ? load_u64(stream.bytes + mask_at) : 0;
    for (unsigned table = 0; table < TABLE_ID_COUNT; table++) {
        if ((present & BIT(table)) == 0)
            continue;
        if (at + sizeof(uint32_t) <= stream.size)
            sizes->rows[table] = load_u32(stream.bytes + at);
        at += sizeof(uint32_t);
    }
    return at;
}

static bool lay_out_tables(struct metadata *metadata, struct span stream, struct span pdb)
{
    if (stream.size < TABLES_HEADER_SIZE)
        return false;
    struct table_sizes own = {.flags = stream.bytes[6]};
    size_t at = read_row_counts(&own, stream, 8, TABLES_HEADER_SIZE);
    at += (own.flags & EXTRA_WORD) != 0 ? sizeof(uint32_t) : 0;
    // A PDB points into its assembly's tables too.
    struct table_sizes sizes = own;
    if (read_row_counts(&sizes, pdb, PDB_HEADER_SIZE - sizeof(uint64_t), PDB_HEADER_SIZE) <= pdb.size)
        metadata->pdb_id = pdb.bytes;
    for (unsigned id = 0; id < TABLES_READ && at <= stream.size; id++) {
        struct table_layout *table = &metadata->tables[id];
        for (size_t column = 0; columns[id] != NULL && columns[id][column] != '\0'; column++) {
            table->row_size = (uint8_t)(table->row_size + (column_is_wide(columns[id][column], &sizes) ? 4 : 2));
            table->offsets[column + 1] = table->row_size;
        }
        table->rows = stream.bytes + at;
        table->count = own.rows[id];
        at += (size_t)table->count * table->row_size;
    }
    return at <= stream.size;
}

// Empty when it is absent or out of bounds.
static struct span find_stream(struct metadata *metadata, struct span root, const char *wanted)
{
    size_t at = ROOT_VERSION_OFFSET + (size_t)load_u32(root.bytes + ROOT_VERSION_OFFSET - 4) + 4;
    unsigned count = at <= root.size ? root.bytes[at - 2] : 0;
    for (; count > 0 && at + STREAM_HEADER_SIZE < root.size; count--) {
        size_t offset = load_u32(root.bytes + at);
        size_t size = load_u32(root.bytes + at + 4);
        at += STREAM_HEADER_SIZE;
        const char *name = (const char *)root.bytes + at;
        size_t length = strnlen(name, root.size - at);
        metadata->is_cut |= offset + size > root.size;
        if (length == strlen(wanted) && memcmp(name, wanted, length) == 0 && offset + size <= root.size)
            return (struct span){root.bytes + offset, size};
        at += (length + 4) & ~(size_t)3;
    }
    return (struct span){0};
}

bool metadata_open(struct metadata *metadata, struct span bytes)
{
    if (bytes.size < ROOT_VERSION_OFFSET || memcmp(bytes.bytes, METADATA_OPENING, METADATA_OPENING_SIZE) != 0)
        return false;
    *metadata = (struct metadata){.root = bytes.bytes};
    metadata->strings = find_stream(metadata, bytes, "#Strings");
    metadata->blobs = find_stream(metadata, bytes, "#Blob");
    metadata->literals = find_stream(metadata, bytes, "#US");
    metadata->guids = find_stream(metadata, bytes, "#GUID");
    // So that every string has a terminator.
    while (metadata->strings.size > 0 && metadata->strings.bytes[metadata->strings.size - 1] != '\0')
        metadata->strings.size--;
    struct span tables = find_stream(metadata, bytes, "#~");
    return lay_out_tables(metadata, tables.size > 0 ? tables : find_stream(metadata, bytes, "#-"),
                          find_stream(metadata, bytes, "#Pdb"));
}

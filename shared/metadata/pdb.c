#include "shared/metadata/pdb.h"

#include <stdio.h>

// The columns that are read.
enum {
    DOCUMENT_NAME = 0,
    DOCUMENT_CHECKSUM_KIND = 1,
    DOCUMENT_CHECKSUM = 2,
    DOCUMENT_LANGUAGE = 3,
    METHOD_DOCUMENT = 0,
    METHOD_SEQUENCE_POINTS = 1,
    STATE_MACHINE_MOVE_NEXT = 0,
    STATE_MACHINE_KICKOFF = 1,
    CUSTOM_PARENT = 0,
    CUSTOM_KIND = 1,
    CUSTOM_VALUE = 2,
};

enum {
    PARENT_TAG_BITS = 5,
    PARENT_IS_MODULE = 7,
    PARENT_IS_DOCUMENT = 22,
    LINE_LIMIT = 0x20000000,
};

// The first word of each GUID tells it from the others that its column may hold.
static const struct {
    uint32_t guid;
    const char *name;
} algorithms[] = {
    {0x406ea660, "MD5"}, {0xff1816ec, "SHA1"}, {0x8829d00f, "SHA256"}, {0xd99cfeb1, "SHA384"}, {0xef2d1afc, "SHA512"}};
#define GUID_F_SHARP 0xab4f38c9
#define GUID_VISUAL_BASIC 0x3a12d0b8
#define GUID_EMBEDDED_SOURCE 0x0e8a571b
#define GUID_COMPILER_OPTIONS 0xb5feec05

static uint32_t guid_start(const struct metadata *pdb, enum metadata_table table, uint32_t row, unsigned column)
{
    const uint8_t *guid = metadata_guid(pdb, metadata_cell(pdb, table, row, column));
    return guid != NULL ? load_u32(guid) : 0;
}

// Of a table that is sorted by its first column: the first row in which that is not below `key`.
static uint32_t first_row_from(const struct metadata *pdb, enum metadata_table table, uint32_t key)
{
    uint32_t low = 1;
    for (uint32_t high = pdb->tables[table].count + 1; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (metadata_cell(pdb, table, middle, 0) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static struct span custom_information(const struct metadata *pdb, uint32_t parent, uint32_t kind)
{
    for (uint32_t row = first_row_from(pdb, TABLE_CUSTOM_DEBUG_INFORMATION, parent);
         metadata_cell(pdb, TABLE_CUSTOM_DEBUG_INFORMATION, row, CUSTOM_PARENT) == parent; row++)
        if (guid_start(pdb, TABLE_CUSTOM_DEBUG_INFORMATION, row, CUSTOM_KIND) == kind)
            return metadata_blob(pdb, metadata_cell(pdb, TABLE_CUSTOM_DEBUG_INFORMATION, row, CUSTOM_VALUE));
    return (struct span){0};
}

struct pdb_document pdb_document(const struct metadata *pdb, uint32_t row)
{
    uint32_t language = guid_start(pdb, TABLE_DOCUMENT, row, DOCUMENT_LANGUAGE);
    struct pdb_document document = {
        .checksum = metadata_blob(pdb, metadata_cell(pdb, TABLE_DOCUMENT, row, DOCUMENT_CHECKSUM)),
        .embedded = custom_information(pdb, row << PARENT_TAG_BITS | PARENT_IS_DOCUMENT, GUID_EMBEDDED_SOURCE),
        .language = language == GUID_F_SHARP        ? LANGUAGE_F_SHARP
                    : language == GUID_VISUAL_BASIC ? LANGUAGE_VISUAL_BASIC
                                                    : LANGUAGE_C_SHARP,
    };
    for (size_t i = 0; i < COUNT_OF(algorithms); i++)
        if (algorithms[i].guid == guid_start(pdb, TABLE_DOCUMENT, row, DOCUMENT_CHECKSUM_KIND))
            document.algorithm = algorithms[i].name;
    return document;
}

void pdb_document_name(const struct metadata *pdb, uint32_t row, char *name, size_t room)
{
    struct span parts = metadata_blob(pdb, metadata_cell(pdb, TABLE_DOCUMENT, row, DOCUMENT_NAME));
    const char separator[] = {(char)blob_take_byte(&parts), '\0'};
    name[0] = '\0';
    size_t length = 0;
    for (const char *before = ""; parts.size > 0 && length < room; before = separator) {
        struct span part = metadata_blob(pdb, blob_take_number(&parts));
        length += (size_t)snprintf(name + length, room - length, "%s%.*s", before, (int)part.size,
                                   part.size > 0 ? (const char *)part.bytes : "");
    }
}

// Names and values take turns, and each ends in a zero.
const char *pdb_defined_symbols(const struct metadata *pdb)
{
    static const char name[] = "\0define";
    struct span options = custom_information(pdb, 1 << PARENT_TAG_BITS | PARENT_IS_MODULE, GUID_COMPILER_OPTIONS);
    if (options.size == 0 || options.bytes[options.size - 1] != '\0')
        return NULL;
    const char *found = memmem(options.bytes, options.size - 1, name, sizeof name);
    return found != NULL ? found + sizeof name : "";
}

uint32_t pdb_state_machine(const struct metadata *pdb, uint32_t method_def)
{
    for (uint32_t row = 1; row <= pdb->tables[TABLE_STATE_MACHINE_METHOD].count; row++)
        if (metadata_cell(pdb, TABLE_STATE_MACHINE_METHOD, row, STATE_MACHINE_KICKOFF) == method_def)
            return metadata_cell(pdb, TABLE_STATE_MACHINE_METHOD, row, STATE_MACHINE_MOVE_NEXT);
    return 0;
}

uint32_t pdb_kickoff(const struct metadata *pdb, uint32_t move_next)
{
    uint32_t row = first_row_from(pdb, TABLE_STATE_MACHINE_METHOD, move_next);
    return metadata_cell(pdb, TABLE_STATE_MACHINE_METHOD, row, STATE_MACHINE_MOVE_NEXT) == move_next
               ? metadata_cell(pdb, TABLE_STATE_MACHINE_METHOD, row, STATE_MACHINE_KICKOFF)
               : 0;
}

struct sequence_points pdb_sequence_points(const struct metadata *pdb, uint32_t method_def)
{
    struct sequence_points points = {
        .rest =
            metadata_blob(pdb, metadata_cell(pdb, TABLE_METHOD_DEBUG_INFORMATION, method_def, METHOD_SEQUENCE_POINTS)),
        .last.document = metadata_cell(pdb, TABLE_METHOD_DEBUG_INFORMATION, method_def, METHOD_DOCUMENT),
    };
    blob_take_number(&points.rest); // the signature of the locals
    if (points.last.document == 0)
        points.last.document = blob_take_number(&points.rest);
    return points;
}

// The sign is the lowest bit. The result wraps, for adding.
static uint32_t take_signed(struct span *blob)
{
    size_t before = blob->size;
    uint32_t number = blob_take_number(blob);
    unsigned bits = before - blob->size == 1 ? 6 : before - blob->size == 2 ? 13 : 28;
    return (number >> 1) - ((number & 1) << bits);
}

bool sequence_points_next(struct sequence_points *points, struct sequence_point *point)
{
    struct span *rest = &points->rest;
    struct sequence_point *last = &points->last;
    uint32_t step = 0;
    for (;;) {
        if (rest->size == 0)
            return false;
        step = blob_take_number(rest);
        if (step != 0 || !points->started)
            break;
        last->document = blob_take_number(rest);
    }
    points->started = true;
    last->il_offset += step;
    uint32_t lines = blob_take_number(rest);
    uint32_t columns = lines == 0 ? blob_take_number(rest) : take_signed(rest);
    *point = (struct sequence_point){.il_offset = last->il_offset, .document = last->document};
    if (lines != 0 || columns != 0) {
        uint32_t (*take)(struct span *) = last->line == 0 ? blob_take_number : take_signed;
        last->line += take(rest);
        last->column += take(rest);
        last->end_line = last->line + lines;
        last->end_column = last->column + columns;
        *point = *last;
        if (last->line == 0 || last->line >= LINE_LIMIT)
            *rest = (struct span){0};
    }
    return rest->bytes != NULL;
}

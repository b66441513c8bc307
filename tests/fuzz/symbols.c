// Each input is read as an assembly and as a portable PDB.
#include "shared/metadata/image.h"
#include "shared/metadata/pdb.h"
#include "shared/symbols/internal.h"
#include "tests/fuzz/target.h"

enum {
    ROWS_TRIED = 64
};

uint64_t fuzz_points_read;

// A sanitizer sees a span that reaches too far only when it is read.
static void touch(struct span bytes)
{
    static volatile uint8_t last;
    last = bytes.size > 0 ? bytes.bytes[0] ^ bytes.bytes[bytes.size - 1] : last;
}

static void touch_text(const char *text)
{
    touch((struct span){(const uint8_t *)text, strlen(text) + 1});
}

static void read_types(const struct metadata *metadata, uint32_t row)
{
    static const enum metadata_table tables[] = {TABLE_TYPE_DEF, TABLE_TYPE_REF, TABLE_EXPORTED_TYPE};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        struct type_name name = metadata_type_name(metadata, (struct token){tables[i], row});
        touch_text(name.name);
        touch_text(name.space);
    }
    metadata_enum_type(metadata, row);
    touch_text(metadata_reference_name(metadata, row));
    for (struct span signature = metadata_method_signature(metadata, row); signature.size > 0;)
        blob_take_element(&signature);
}

static void read_lines(const struct metadata *pdb, uint32_t row)
{
    char name[64];
    pdb_document_name(pdb, row, name, sizeof name);
    touch_text(name);
    struct pdb_document document = pdb_document(pdb, row);
    touch(document.checksum);
    struct buffer source = {0};
    symbols_inflate(document.embedded, &source);
    buffer_free(&source);
    struct sequence_points points = pdb_sequence_points(pdb, row);
    for (struct sequence_point point; sequence_points_next(&points, &point);)
        fuzz_points_read++;
}

static void read_metadata(const struct metadata *metadata)
{
    touch_text(metadata_assembly_name(metadata));
    touch((struct span){metadata->pdb_id, metadata->pdb_id != NULL ? METADATA_PDB_ID_SIZE : 0});
    for (uint32_t row = 0; row < ROWS_TRIED; row++) {
        read_types(metadata, row);
        read_lines(metadata, row);
    }
}

void fuzz_symbols(struct span input)
{
    struct image image;
    struct metadata pdb;
    struct buffer embedded = {0};
    if (image_open(&image, input)) {
        touch(image.pdb_checksum);
        read_metadata(&image.metadata);
        if (symbols_inflate(image.embedded_pdb, &embedded))
            input = (struct span){embedded.bytes, embedded.size};
    }
    if (metadata_open(&pdb, input))
        read_metadata(&pdb);
    buffer_free(&embedded);
}

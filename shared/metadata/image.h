// The PE file around an assembly's metadata, and what it says of its PDB.
#pragma once

#include "shared/metadata/metadata.h"

struct image {
    struct metadata metadata;
    struct span file;
    struct span sections;  // their headers
    struct span functions; // the exception table of its precompiled code; may be empty
    bool names_pdb;
    bool has_portable_pdb;
    uint8_t pdb_id[METADATA_PDB_ID_SIZE];
    const char *pdb_algorithm; // of the checksum, such as "SHA256"
    struct span pdb_checksum;  // of the PDB with its id zeroed; may be empty
    struct span embedded_pdb;  // its size in 4 bytes, then raw deflate; may be empty
};

// False for anything but an assembly. The spans point into `file`.
bool image_open(struct image *image, struct span file);
// From a relative virtual address to the end of the file. Empty when no section has it.
struct span image_bytes_from(const struct image *image, uint32_t address);

// From the header on, likewise.
static inline struct span image_method_body(const struct image *image, uint32_t method_def)
{
    return image_bytes_from(image, metadata_cell(&image->metadata, TABLE_METHOD_DEF, method_def, 0));
}

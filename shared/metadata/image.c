#include "shared/metadata/image.h"

enum {
    PE_OFFSET_AT = 0x3c,
    FILE_HEADER_SIZE = 24, // with the signature
    OPTIONAL_HEADER_64 = 0x20b,
    SECTION_SIZE = 40,
    DIRECTORY_EXCEPTION = 3,
    DIRECTORY_DEBUG = 6,
    DIRECTORY_CLR = 14,
    DEBUG_ENTRY_SIZE = 28,
    DEBUG_CODE_VIEW = 2,
    DEBUG_EMBEDDED_PDB = 17,
    DEBUG_PDB_CHECKSUM = 19,
    PORTABLE_CODE_VIEW = 0x504d, // as the minor version
    CODE_VIEW_HEADER_SIZE = 24,
};

// Empty when it is out of bounds.
static struct span part(struct span whole, size_t offset, size_t size)
{
    return offset <= whole.size && size <= whole.size - offset ? (struct span){whole.bytes + offset, size}
                                                               : (struct span){0};
}

static uint32_t word_at(struct span span, size_t offset)
{
    return part(span, offset, sizeof(uint32_t)).size > 0 ? load_u32(span.bytes + offset) : 0;
}

struct span image_bytes_from(const struct image *image, uint32_t address)
{
    for (size_t at = 0; at < image->sections.size; at += SECTION_SIZE) {
        uint32_t within = address - word_at(image->sections, at + 12);
        size_t start = (size_t)word_at(image->sections, at + 20) + within;
        if (within < word_at(image->sections, at + 16))
            return part(image->file, start, image->file.size - start);
    }
    return (struct span){0};
}

// `directory` starts with an address and a size.
static struct span follow(const struct image *image, struct span directory)
{
    struct span rest = image_bytes_from(image, word_at(directory, 0));
    return rest.size > 0 ? part(rest, 0, word_at(directory, 4)) : rest;
}

// Empty unless the data starts with `opening`.
static struct span after(struct span data, const char *opening, size_t size)
{
    return data.size >= size && memcmp(data.bytes, opening, size) == 0 ? part(data, size, data.size - size)
                                                                       : (struct span){0};
}

static void read_debug_entry(struct image *image, struct span file, struct span entry)
{
    uint32_t type = word_at(entry, 12);
    struct span data = part(file, word_at(entry, 24), word_at(entry, 16));
    // A ReadyToRun image also names a native PDB, before its own.
    if (type == DEBUG_CODE_VIEW && data.size > CODE_VIEW_HEADER_SIZE && !image->has_portable_pdb) {
        image->names_pdb = true;
        image->has_portable_pdb = word_at(entry, 8) >> 16 == PORTABLE_CODE_VIEW;
        // The id is the GUID, then the entry's time stamp.
        store_u32(mempcpy(image->pdb_id, data.bytes + 4, METADATA_PDB_ID_SIZE - 4), word_at(entry, 4));
    } else if (type == DEBUG_EMBEDDED_PDB) {
        image->embedded_pdb = after(data, "MPDB", 4);
    } else if (type == DEBUG_PDB_CHECKSUM) {
        static const char algorithms[][sizeof "SHA256"] = {"SHA256", "SHA384", "SHA512"};
        for (size_t i = 0; i < COUNT_OF(algorithms) && image->pdb_checksum.size == 0; i++) {
            image->pdb_algorithm = algorithms[i];
            image->pdb_checksum = after(data, algorithms[i], sizeof algorithms[i]);
        }
    }
}

bool image_open(struct image *image, struct span file)
{
    *image = (struct image){.file = file};
    size_t start = word_at(file, PE_OFFSET_AT);
    if (after(file, "MZ", 2).size == 0 || after(part(file, start, FILE_HEADER_SIZE), "PE\0", 4).size == 0)
        return false;
    struct span optional = part(file, start + FILE_HEADER_SIZE, word_at(file, start + 20) & UINT16_MAX);
    size_t section_count = word_at(file, start + 4) >> 16;
    image->sections = part(file, start + FILE_HEADER_SIZE + optional.size, section_count * SECTION_SIZE);
    size_t directories = (word_at(optional, 0) & UINT16_MAX) == OPTIONAL_HEADER_64 ? 112 : 96;

    image->functions = follow(image, part(optional, directories + 8 * (size_t)DIRECTORY_EXCEPTION, 8));
    struct span debug = follow(image, part(optional, directories + 8 * (size_t)DIRECTORY_DEBUG, 8));
    for (size_t at = 0; at < debug.size; at += DEBUG_ENTRY_SIZE)
        read_debug_entry(image, file, part(debug, at, DEBUG_ENTRY_SIZE));
    struct span clr = follow(image, part(optional, directories + 8 * (size_t)DIRECTORY_CLR, 8));
    return metadata_open(&image->metadata, follow(image, part(clr, 8, 8))) &&
           metadata_version_id(&image->metadata) != NULL;
}

// Takes the unwind tables out of a library or a precompiled assembly.
#include <stdlib.h>

#include "record/guest/unwind/unwind.h"
#include "shared/metadata/image.h"

enum {
    LONGEST_UNWIND_INFO = 4 + 2 * (UINT8_MAX + 1) + RUNTIME_FUNCTION_SIZE,
};

static bool find_in_assembly(struct span file, struct unwind_tables *tables)
{
    // A composite image has code, and no metadata to open.
    struct image image;
    bool has_metadata = image_open(&image, file);
    if (IS_ARM64 || image.functions.size < RUNTIME_FUNCTION_SIZE)
        return false;
    uint32_t first = UINT32_MAX, last = 0;
    for (size_t at = 0; at + RUNTIME_FUNCTION_SIZE <= image.functions.size; at += RUNTIME_FUNCTION_SIZE) {
        uint32_t info = load_u32(image.functions.bytes + at + 8);
        first = info < first ? info : first;
        last = info > last ? info : last;
    }
    uint32_t start = load_u32(image.functions.bytes);
    struct span code = image_bytes_from(&image, start), infos = image_bytes_from(&image, first);
    if (code.size == 0 || infos.size == 0)
        return false;
    size_t size = (size_t)(last - first) + LONGEST_UNWIND_INFO;
    *tables = (struct unwind_tables){.shift = start - (uint64_t)(code.bytes - file.bytes),
                                     .descriptions_at = first,
                                     .descriptions = {infos.bytes, size < infos.size ? size : infos.size},
                                     .index = image.functions,
                                     .is_assembly = true,
                                     .has_metadata = has_metadata};
    return true;
}

struct unwind_tables *unwind_tables_copy(struct span file, uint64_t code_end)
{
    struct unwind_tables found;
    if (!unwind_tables_of_library(file, code_end, &found) && !find_in_assembly(file, &found))
        return NULL;
    struct unwind_tables *copy = malloc(sizeof *copy + found.index.size + found.descriptions.size);
    if (copy == NULL)
        return NULL;
    *copy = found;
    uint8_t *bytes = (uint8_t *)(copy + 1);
    copy->index.bytes = memcpy(bytes, found.index.bytes, found.index.size);
    copy->descriptions.bytes = memcpy(bytes + found.index.size, found.descriptions.bytes, found.descriptions.size);
    return copy;
}

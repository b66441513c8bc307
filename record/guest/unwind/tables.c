// Takes the unwind tables out of a library or a precompiled assembly.
#include <elf.h>
#include <stdlib.h>

#include "record/guest/unwind/unwind.h"
#include "shared/metadata/image.h"

enum {
    LONGEST_UNWIND_INFO = 4 + 2 * UINT8_MAX,
    EH_HEADER_SIZE = 12,
    // Version 1, and the encodings that linkers use: all has four bytes.
    EH_HEADER_OPENING = 0x3B031B01,
};

static bool find_in_assembly(struct span file, struct unwind_tables *tables)
{
    // A composite image has code, and no metadata to open.
    struct image image;
    image_open(&image, file);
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
                                     .is_assembly = true};
    return true;
}

// The last segment of this type and with these flags that starts at or before `offset`.
static bool find_segment(struct span file, uint32_t type, uint32_t flags, uint64_t offset, Elf64_Phdr *found)
{
    Elf64_Ehdr header;
    Elf64_Phdr segment;
    memcpy(&header, file.bytes, sizeof header);
    if (header.e_phoff > file.size || header.e_phnum > (file.size - header.e_phoff) / sizeof segment)
        return false;
    for (size_t i = header.e_phnum; i-- > 0;) {
        memcpy(found, file.bytes + header.e_phoff + i * sizeof segment, sizeof segment);
        if (found->p_type == type && (found->p_flags & flags) == flags && found->p_offset <= offset)
            return found->p_offset <= file.size && found->p_filesz <= file.size - found->p_offset;
    }
    return false;
}

static bool find_in_library(struct span file, uint64_t code_end, struct unwind_tables *tables)
{
    Elf64_Phdr code, header, holder;
    if (file.size < sizeof(Elf64_Ehdr) || memcmp(file.bytes, ELFMAG, SELFMAG) != 0 ||
        !find_segment(file, PT_LOAD, PF_X, code_end - 1, &code) ||
        !find_segment(file, PT_GNU_EH_FRAME, 0, UINT64_MAX, &header) || header.p_filesz < EH_HEADER_SIZE ||
        !find_segment(file, PT_LOAD, 0, header.p_offset, &holder))
        return false;
    const uint8_t *bytes = file.bytes + header.p_offset;
    uint64_t frames_at = header.p_vaddr + 4 + (uint64_t)(int32_t)load_u32(bytes + 4);
    uint64_t skipped = frames_at - holder.p_vaddr, index_size = (uint64_t)load_u32(bytes + 8) * EH_INDEX_ENTRY_SIZE;
    if (load_u32(bytes) != EH_HEADER_OPENING || skipped >= holder.p_filesz ||
        index_size > header.p_filesz - EH_HEADER_SIZE)
        return false;
    // .eh_frame ends with an entry of no size, or with its segment.
    struct span frames = {file.bytes + holder.p_offset + skipped, 0};
    for (size_t room = holder.p_filesz - skipped, size; room - frames.size >= 4; frames.size += 4 + size)
        if ((size = load_u32(frames.bytes + frames.size)) == 0 || size > room - frames.size - 4)
            break;
    *tables = (struct unwind_tables){.shift = code.p_vaddr - code.p_offset,
                                     .descriptions_at = frames_at,
                                     .descriptions = frames,
                                     .index = {bytes + EH_HEADER_SIZE, index_size},
                                     .index_base = header.p_vaddr};
    return true;
}

struct unwind_tables *unwind_tables_copy(struct span file, uint64_t code_end)
{
    struct unwind_tables found;
    if (!find_in_library(file, code_end, &found) && !find_in_assembly(file, &found))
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

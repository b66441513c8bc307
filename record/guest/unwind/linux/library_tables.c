#include <elf.h>

#include "record/guest/unwind/unwind.h"

enum {
    EH_HEADER_SIZE = 12,
    // Version 1, and the encodings that linkers use: all has four bytes.
    EH_HEADER_OPENING = 0x3B031B01,
};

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

bool unwind_tables_of_library(struct span file, uint64_t code_end, struct unwind_tables *tables)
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

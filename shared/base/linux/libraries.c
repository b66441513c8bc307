#include <dlfcn.h>
#include <elf.h>
#include <link.h>
#include <stdio.h>
#include <sys/param.h>

#include "shared/base/system.h"

void *library_load(const char **path, struct error *error)
{
    void *library = dlopen(*path, RTLD_LAZY);
    struct link_map *loaded;
    if (library == NULL || dlinfo(library, RTLD_DI_LINKMAP, (void *)&loaded) != 0) {
        error_set(error, "%s", dlerror());
        return NULL;
    }
    *path = loaded->l_name;
    return library;
}

void *library_symbol(void *library, const char *name)
{
    return dlsym(library, name);
}

const void *library_base(const void *address)
{
    Dl_info found;
    return dladdr(address, &found) != 0 ? found.dli_fbase : NULL;
}

static void find_version(struct library_marks *marks, struct span data)
{
    static const char marker[] = "@(#)Version ";
    const uint8_t *found = memmem(data.bytes, data.size, marker, sizeof marker - 1);
    if (found == NULL)
        return;
    char text[64];
    snprintf(text, sizeof text, "%.*s", (int)MIN(sizeof text - 1, (size_t)(data.bytes + data.size - found)), found);
    unsigned *numbers = marks->version;
    // NOLINTNEXTLINE(cert-err34-c): nine digits cannot overflow.
    if (sscanf(text + strlen(marker), "%9u.%9u.%9u.%9u", &numbers[0], &numbers[1], &numbers[2], &numbers[3]) < 3)
        numbers[0] = 0;
}

static void find_build_id(struct library_marks *marks, struct span notes)
{
    Elf64_Nhdr note;
    for (size_t at = 0; at + sizeof note <= notes.size;) {
        memcpy(&note, notes.bytes + at, sizeof note);
        size_t name = at + sizeof note;
        size_t id = name + roundup((size_t)note.n_namesz, sizeof note.n_type);
        at = id + roundup((size_t)note.n_descsz, sizeof note.n_type);
        if (at > notes.size || note.n_type != NT_GNU_BUILD_ID || note.n_namesz != sizeof ELF_NOTE_GNU ||
            memcmp(notes.bytes + name, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) != 0)
            continue;
        for (size_t i = 0; i < note.n_descsz && 2 * i + 2 < sizeof marks->build_id; i++)
            snprintf(marks->build_id + 2 * i, 3, "%02x", notes.bytes[id + i]);
    }
}

static bool holds(struct span file, uint64_t offset, uint64_t size)
{
    return offset <= file.size && size <= file.size - offset;
}

bool library_read_marks(struct span file, struct library_marks *marks)
{
    Elf64_Ehdr header;
    Elf64_Phdr segment;
    if (file.size < sizeof header)
        return false;
    memcpy(&header, file.bytes, sizeof header);
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        !holds(file, header.e_phoff, header.e_phnum * sizeof segment))
        return false;
    // Backwards, since the version is in the small writable segment near the end.
    for (size_t i = header.e_phnum; i-- > 0;) {
        memcpy(&segment, file.bytes + header.e_phoff + i * sizeof segment, sizeof segment);
        if (!holds(file, segment.p_offset, segment.p_filesz))
            return false;
        struct span contents = {file.bytes + segment.p_offset, segment.p_filesz};
        if (segment.p_type == PT_NOTE)
            find_build_id(marks, contents);
        else if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) && marks->version[0] == 0)
            find_version(marks, contents);
    }
    return true;
}

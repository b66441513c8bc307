#include "shared/base/jit_build.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shared/base/bytes.h"

// The major version that the runtime's build gives to everything that is not an official build.
enum {
    UNOFFICIAL_MAJOR = 42
};

// A pre-release's own name is only in the folder of its install or pack.
static bool name_by_folder(struct jit_build *build, const char *path)
{
    char release[sizeof build->version + 1];
    int length = snprintf(release, sizeof release, "/%s", build->version);
    // The nearest such folder counts: a whole install may be named after a version too.
    const char *folder = NULL;
    for (const char *at = path; (at = strstr(at, release)) != NULL; at++)
        folder = at;
    static const char *const kinds[] = {"-alpha.", "-preview.", "-rc."};
    for (size_t i = 0; folder != NULL && i < COUNT_OF(kinds); i++) {
        if (strncmp(folder + length, kinds[i], strlen(kinds[i])) == 0) {
            snprintf(build->version, sizeof build->version, "%.*s", (int)strcspn(folder + 1, "/"), folder + 1);
            return true;
        }
    }
    return false;
}

// Previews and release candidates are numbered as N.0.0 is, and were built before it.
static bool is_known_release(unsigned major, unsigned patch_and_year, unsigned day)
{
    static const struct {
        unsigned major, year, day;
    } firsts[] = {{8, 23, 53103}, {9, 24, 52809}, {10, 25, 52411}, {11, 26, 53018}};
    for (size_t i = 0; i < COUNT_OF(firsts); i++)
        if (major == firsts[i].major)
            return patch_and_year != firsts[i].year ? patch_and_year > firsts[i].year : day >= firsts[i].day;
    return patch_and_year >= 100;
}

// In "10.0.1226.42308" the third number is the patch followed by two digits of the year. The last rises with the date.
static void find_version(struct jit_build *build, struct span data, const char *path)
{
    static const char marker[] = "@(#)Version ";
    const uint8_t *found = memmem(data.bytes, data.size, marker, sizeof marker - 1);
    if (found == NULL)
        return;
    char text[64];
    snprintf(text, sizeof text, "%.*s", (int)MIN(sizeof text - 1, (size_t)(data.bytes + data.size - found)), found);
    unsigned major, minor, patch, day = 0;
    // NOLINTNEXTLINE(cert-err34-c): nine digits cannot overflow.
    if (sscanf(text + strlen(marker), "%9u.%9u.%9u.%9u", &major, &minor, &patch, &day) < 3 || major == UNOFFICIAL_MAJOR)
        return;
    snprintf(build->version, sizeof build->version, "%u.%u.%u", major, minor, patch / 100);
    if (!name_by_folder(build, path) && !is_known_release(major, patch, day))
        snprintf(build->version, sizeof build->version, "%u.%u.%u.%u", major, minor, patch, day);
}

static void find_build_id(struct jit_build *build, struct span notes)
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
        for (size_t i = 0; i < note.n_descsz && 2 * i + 2 < sizeof build->build_id; i++)
            snprintf(build->build_id + 2 * i, 3, "%02x", notes.bytes[id + i]);
    }
}

static bool holds(struct span file, uint64_t offset, uint64_t size)
{
    return offset <= file.size && size <= file.size - offset;
}

static bool read_segments(struct jit_build *build, struct span file, const char *path)
{
    Elf64_Ehdr header;
    Elf64_Phdr segment;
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
            find_build_id(build, contents);
        else if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) && jit_build_is_local(build))
            find_version(build, contents, path);
    }
    return true;
}

bool jit_build_read(struct jit_build *build, const char *path)
{
    *build = (struct jit_build){.version = JIT_VERSION_LOCAL};
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    struct stat status;
    void *bytes = MAP_FAILED;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && (size_t)status.st_size >= sizeof(Elf64_Ehdr))
        bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    bool is_elf = bytes != MAP_FAILED && read_segments(build, (struct span){bytes, (size_t)status.st_size}, path);
    if (bytes != MAP_FAILED)
        munmap(bytes, (size_t)status.st_size);
    if (!is_elf)
        errno = ENOEXEC;
    return is_elf;
}

bool jit_build_is_local(const struct jit_build *build)
{
    return strcmp(build->version, JIT_VERSION_LOCAL) == 0;
}

#include "shared/base/jit_build.h"

#include <errno.h>
#include <stdio.h>

#include "shared/base/system.h"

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
static void name_version(struct jit_build *build, const unsigned numbers[4], const char *path)
{
    unsigned major = numbers[0], minor = numbers[1], patch = numbers[2], day = numbers[3];
    if (major == 0 || major == UNOFFICIAL_MAJOR)
        return;
    snprintf(build->version, sizeof build->version, "%u.%u.%u", major, minor, patch / 100);
    if (!name_by_folder(build, path) && !is_known_release(major, patch, day))
        snprintf(build->version, sizeof build->version, "%u.%u.%u.%u", major, minor, patch, day);
}

bool jit_build_read(struct jit_build *build, const char *path)
{
    *build = (struct jit_build){.version = JIT_VERSION_LOCAL};
    struct span file;
    if (!file_map(path, &file))
        return false;
    struct library_marks marks = {0};
    bool is_library = library_read_marks(file, &marks);
    file_unmap(file);
    name_version(build, marks.version, path);
    snprintf(build->build_id, sizeof build->build_id, "%s", marks.build_id);
    if (!is_library)
        errno = ENOEXEC;
    return is_library;
}

bool jit_build_is_local(const struct jit_build *build)
{
    return strcmp(build->version, JIT_VERSION_LOCAL) == 0;
}

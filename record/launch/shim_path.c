#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/launch/launch.h"
#include "shared/base/hash.h"

bool launch_can_preload(const char *path)
{
    // The loader also expands $LIB and its kin.
    return strpbrk(path, " :$\n") == NULL;
}

char *launch_find_beside(const char *folder, const char *name, struct error *error)
{
    AUTO_FREE char *program = realpath("/proc/self/exe", NULL);
    if (program == NULL) {
        error_errno(error, "cannot find %s without /proc/self/exe", name);
        return NULL;
    }
    *strrchr(program, '/') = '\0';
    AUTO_FREE char *expected = must_format("%s/../%s/%s", program, folder, name);
    char *found = realpath(expected, NULL);
    if (found == NULL)
        error_errno(error, "cannot find %s", expected);
    return found;
}

char *launch_find_installed(const char *name, struct error *error)
{
    return launch_find_beside("lib/jitrr", name, error);
}

// Whoever could write in the directory could choose the code that is preloaded.
static bool make_own_directory(const char *path, struct error *error)
{
    struct stat status;
    if ((mkdir(path, 0755) != 0 && errno != EEXIST) || lstat(path, &status) != 0)
        return error_errno(error, "cannot create %s", path);
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)) != 0)
        return error_set(error, "%s is not a directory that only you can write in; set TMPDIR to another place", path);
    return true;
}

// The link stays, since a build server that outlives the command hands LD_PRELOAD on to its children.
static char *link_to_shim(const char *shim, struct error *error)
{
    const char *parent = getenv("TMPDIR");
    if (parent == NULL || parent[0] != '/' || !launch_can_preload(parent))
        parent = "/tmp";
    AUTO_FREE char *directory = must_format("%s/jitrr-links-%u", parent, geteuid());
    char *link = must_format("%s/%016" PRIx64 "-" SHIM_FILE_NAME, directory, hash_64(shim, strlen(shim)));
    if (make_own_directory(directory, error) &&
        (symlink(shim, link) == 0 || errno == EEXIST || error_errno(error, "cannot create %s", link)))
        return link;
    error_prefix(error, "LD_PRELOAD cannot hold the path %s, so it needs a link", shim);
    free(link);
    return NULL;
}

char *launch_find_shim(struct error *error)
{
    char *shim = launch_find_installed(SHIM_FILE_NAME, error);
    if (shim == NULL || launch_can_preload(shim))
        return shim;
    char *link = link_to_shim(shim, error);
    free(shim);
    return link;
}

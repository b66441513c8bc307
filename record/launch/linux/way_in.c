#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/launch/launch.h"
#include "shared/base/hash.h"
#include "shared/support/files.h"

const struct way_in way_in = {"LD_PRELOAD", ':', "sh", "The command must let LD_PRELOAD reach it."};

// There is no way to quote a space or a colon, and the loader expands $LIB and its kin.
static bool can_preload(const char *path)
{
    return strpbrk(path, " :$\n") == NULL;
}

bool way_in_takes_path(const char *shim, struct error *error)
{
    return (shim[0] == '/' && can_preload(shim)) ||
           error_set(error, "an absolute path with no space, colon or '$', which LD_PRELOAD cannot hold");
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
    if (parent == NULL || parent[0] != '/' || !can_preload(parent))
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
    if (shim == NULL || can_preload(shim))
        return shim;
    char *link = link_to_shim(shim, error);
    free(shim);
    return link;
}

// The shim goes last, since some libraries insist on being first. An enclosing recording's shim is dropped.
void way_in_open(struct text_list *environment, const struct launch_settings *settings)
{
    const char *inherited = getenv("LD_PRELOAD");
    AUTO_FREE char *libraries = must_duplicate(inherited != NULL ? inherited : "");
    AUTO_FREE_BY(buffer_free) struct buffer preload = {0};
    char *rest;
    for (char *library = strtok_r(libraries, " :", &rest); library != NULL; library = strtok_r(NULL, " :", &rest)) {
        if (strstr(path_name(library), SHIM_FILE_NAME) == NULL)
            buffer_printf(&preload, "%s:", library);
    }
    // A way up to the root that only glibc knows. musl finds no such file and goes on, but would die of loading it.
    // The program's own folder may have been removed, so it serves only on a system that has no /lib.
    buffer_printf(&preload, "%s/../../../../../../../../../../../..%s", access("/lib", F_OK) == 0 ? "/$LIB" : "$ORIGIN",
                  settings->shim);
    environment_set(environment, "LD_PRELOAD", buffer_text(&preload));
}

void way_in_describe(struct text_list *environment, const struct launch_settings *settings)
{
    environment_set(environment, way_in.variable, settings->shim);
}

const char *way_in_obstacle(const struct text_list *environment)
{
    (void)environment;
    return NULL;
}

struct text_list way_in_command(const struct launch_settings *settings, char *const *command)
{
    (void)settings;
    struct text_list words = {0};
    text_list_add_all(&words, command);
    return words;
}

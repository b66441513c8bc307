#include "record/launch/file_kinds.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_can_replace(const char *input, const char *output)
{
    struct stat old;
    if (lstat(output, &old) != 0)
        return true;
    return S_ISREG(old.st_mode) && old.st_uid == geteuid() && access(output, W_OK) == 0 &&
           chown(input, old.st_uid, old.st_gid) == 0 && chmod(input, old.st_mode & ACCESSPERMS) == 0;
}

bool file_is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool file_copy_link(const char *from, const char *to, struct error *error)
{
    char link[PATH_MAX] = "";
    return (readlink(from, link, sizeof link - 1) > 0 && (symlink(link, to) == 0 || errno == EEXIST)) ||
           error_errno(error, "cannot copy %s", from);
}

#include "shared/dotnet/places.h"

#include <pwd.h>
#include <unistd.h>

#include "shared/dotnet/dotnet_install.h"
#include "shared/dotnet/nuget.h"
#include "shared/support/files.h"

char *user_home(void)
{
    const char *home = getenv("HOME");
    if (home != NULL && home[0] != '\0')
        return must_duplicate(home);
    const struct passwd *user = getpwuid(getuid());
    return user != NULL ? must_duplicate(user->pw_dir) : NULL;
}

char *user_cache(void)
{
    return home_path(".cache");
}

static void add_registered_root(struct text_list *roots, const char *path)
{
    AUTO_FREE_BY(buffer_free) struct buffer text = {0};
    const char *line = file_read_whole(path, &text, SIZE_MAX) ? strtok((char *)buffer_text(&text), "\r\n") : NULL;
    if (line != NULL)
        text_list_add(roots, line);
}

struct text_list system_dotnet_roots(void)
{
    struct text_list roots = {0};
    add_registered_root(&roots, "/etc/dotnet/install_location_" HOST_ARCHITECTURE);
    add_registered_root(&roots, "/etc/dotnet/install_location");
    text_list_add_all(&roots, (char *[]){"/usr/share/dotnet", "/usr/lib/dotnet", "/usr/lib64/dotnet",
                                         "/usr/local/share/dotnet", "/opt/dotnet", "/snap/dotnet-sdk/current", NULL});
    return roots;
}

bool folder_link(const char *folder, const char *link)
{
    unlink(link);
    return symlink(folder, link) == 0;
}

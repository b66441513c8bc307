#include "shared/dotnet/places.h"

#include "shared/base/windows/win32.h"
#include "shared/dotnet/nuget.h"

static char *folder_in(const char *variable, const char *inside)
{
    const char *value = getenv(variable);
    if (value == NULL || value[0] == '\0')
        return NULL;
    char *folder = must_format("%s%s", value, inside);
    path_use_slashes(folder);
    return folder;
}

char *user_home(void)
{
    return folder_in("USERPROFILE", "");
}

char *user_cache(void)
{
    return folder_in("LOCALAPPDATA", "");
}

static char *registered_root(void)
{
    wchar_t root[PATH_MAX];
    if (RegGetValueW(HKEY_LOCAL_MACHINE, L"SOFTWARE\\WOW6432Node\\dotnet\\Setup\\InstalledVersions\\" HOST_ARCHITECTURE,
                     L"InstallLocation", RRF_RT_REG_SZ, NULL, root, &(DWORD){sizeof root}) != ERROR_SUCCESS)
        return NULL;
    return win32_narrow(root);
}

struct text_list system_dotnet_roots(void)
{
    char *const found[] = {registered_root(), folder_in("ProgramFiles", "/dotnet"),
                           folder_in("LOCALAPPDATA", "/Microsoft/dotnet")};
    struct text_list roots = {0};
    for (size_t i = 0; i < COUNT_OF(found); i++)
        if (found[i] != NULL)
            text_list_take(&roots, found[i]);
    return roots;
}

bool folder_link(const char *folder, const char *link)
{
    wchar_t wide_folder[PATH_MAX], wide_link[PATH_MAX];
    if (!win32_path(wide_folder, folder) || !win32_path(wide_link, link))
        return false;
    RemoveDirectoryW(wide_link);
    return CreateSymbolicLinkW(wide_link, wide_folder,
                               SYMBOLIC_LINK_FLAG_DIRECTORY | SYMBOLIC_LINK_FLAG_ALLOW_UNPRIVILEGED_CREATE) != 0;
}

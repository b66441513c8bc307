#include "shared/support/environment.h"

#include <wchar.h>

#include "shared/base/windows/win32.h"

struct text_list environment_inherit(void)
{
    struct text_list environment = {0};
    wchar_t *block = GetEnvironmentStringsW();
    for (const wchar_t *variable = block; block != NULL && *variable != L'\0'; variable += wcslen(variable) + 1)
        text_list_take(&environment, win32_narrow(variable));
    FreeEnvironmentStringsW(block);
    return environment;
}

bool variable_has_prefix(const char *variable, const char *prefix)
{
    return strncasecmp(variable, prefix, strlen(prefix)) == 0;
}

// A folder may be in quotes.
struct text_list environment_search_path(void)
{
    AUTO_FREE_BY(text_list_free) struct text_list environment = environment_inherit();
    struct text_list folders = {0};
    text_list_add_parts(&folders, environment_get(&environment, "PATH"), ";\"");
    LIST_EACH (folder, folders)
        path_use_slashes(*folder);
    return folders;
}

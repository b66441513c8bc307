#include "shared/support/environment.h"

#include <string.h>
#include <unistd.h>

struct text_list environment_inherit(void)
{
    struct text_list environment = {0};
    text_list_add_all(&environment, environ);
    return environment;
}

bool variable_has_prefix(const char *variable, const char *prefix)
{
    return strncmp(variable, prefix, strlen(prefix)) == 0;
}

struct text_list environment_search_path(void)
{
    struct text_list folders = {0};
    text_list_add_parts(&folders, getenv("PATH"), ":");
    return folders;
}

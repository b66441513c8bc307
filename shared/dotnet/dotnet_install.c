#include "shared/dotnet/dotnet_install.h"

#include <ctype.h>

#include "shared/dotnet/nuget.h"
#include "shared/dotnet/places.h"
#include "shared/support/environment.h"
#include "shared/support/files.h"

char *home_path(const char *inside)
{
    AUTO_FREE char *home = user_home();
    return home != NULL ? must_format("%s/%s", home, inside) : NULL;
}

char *cache_path(const char *inside)
{
    const char *chosen = getenv("XDG_CACHE_HOME");
    AUTO_FREE char *cache = chosen != NULL && path_is_absolute(chosen) ? must_duplicate(chosen) : user_cache();
    return cache != NULL ? must_format("%s/jitrr/%s", cache, inside) : NULL;
}

static void add_root(struct string_table *roots, const char *root)
{
    if (root == NULL || root[0] == '\0')
        return;
    AUTO_FREE char *copy = must_duplicate(root);
    path_use_slashes(copy);
    string_table_add(roots, copy);
}

static void add_roots_on_path(struct string_table *roots)
{
    AUTO_FREE_BY(text_list_free) struct text_list folders = environment_search_path();
    LIST_EACH (folder, folders) {
        AUTO_FREE char *program = must_format("%s/" DOTNET_PROGRAM, *folder);
        AUTO_FREE char *real = path_whole(program);
        if (real != NULL) {
            *strrchr(real, '/') = '\0';
            add_root(roots, real);
        }
    }
}

struct string_table dotnet_roots(void)
{
    struct string_table roots = {0};
    add_roots_on_path(&roots);
    add_root(&roots, getenv(HOST_ROOT_VARIABLE));
    add_root(&roots, getenv("DOTNET_ROOT"));
    AUTO_FREE_BY(text_list_free) struct text_list usual = system_dotnet_roots();
    LIST_EACH (root, usual)
        add_root(&roots, *root);
    AUTO_FREE char *own = home_path(".dotnet");
    add_root(&roots, own);
    return roots;
}

static bool has_file(const char *folder, const char *name)
{
    AUTO_FREE char *path = must_format("%s/%s", folder, name);
    return system_file_exists(path);
}

static char *dotnet_beside(const char *neighbour)
{
    AUTO_FREE_BY(string_table_free) struct string_table roots = dotnet_roots();
    for (size_t i = 0; i < roots.count; i++) {
        if (has_file(roots.rows[i]->text, DOTNET_PROGRAM) && has_file(roots.rows[i]->text, neighbour))
            return must_format("%s/" DOTNET_PROGRAM, roots.rows[i]->text);
    }
    return NULL;
}

char *dotnet_program(void)
{
    return dotnet_beside("host");
}

char *dotnet_with_sdk(void)
{
    return dotnet_beside("sdk");
}

void dotnet_prepare_for_reading(struct text_list *environment)
{
    environment_set(environment, "DOTNET_NOLOGO", "1");
    // On Windows it would write in the console's code page.
    environment_set(environment, "DOTNET_CLI_FORCE_UTF8_ENCODING", "1");
}

long version_major(const char *version)
{
    return strtol(version, NULL, 10);
}

bool version_is_exact(const char *text)
{
    for (int part = 0; part < 3; part++) {
        size_t digits = strspn(text, "0123456789");
        if (digits == 0 || (part < 2 && text[digits] != '.'))
            return false;
        text += digits + (part < 2);
    }
    if (*text == '-') {
        while (isalnum((unsigned char)*text) || *text == '.' || *text == '-')
            text++;
    }
    return *text == '\0';
}

bool version_is_major(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && digits < 4 && text[digits] == '\0';
}

bool version_is_newer(const char *left, const char *right)
{
    size_t length = strcspn(left, "-");
    if (length == strcspn(right, "-") && strncmp(left, right, length) == 0 && left[length] != right[length])
        return left[length] == '\0';
    return strverscmp(left, right) > 0;
}

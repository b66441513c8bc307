#include "shared/dotnet/dotnet_install.h"

#include <ctype.h>
#include <libgen.h>
#include <pwd.h>
#include <unistd.h>

#include "shared/dotnet/nuget.h"
#include "shared/support/files.h"

char *home_path(const char *inside)
{
    const char *home = getenv("HOME");
    if (home != NULL && home[0] != '\0')
        return must_format("%s/%s", home, inside);
    const struct passwd *user = getpwuid(getuid());
    return user != NULL ? must_format("%s/%s", user->pw_dir, inside) : NULL;
}

char *cache_path(const char *inside)
{
    const char *chosen = getenv("XDG_CACHE_HOME");
    AUTO_FREE char *cache = chosen != NULL && chosen[0] == '/' ? must_duplicate(chosen) : home_path(".cache");
    return cache != NULL ? must_format("%s/jitrr/%s", cache, inside) : NULL;
}

static void add_root(struct string_table *roots, const char *root)
{
    if (root != NULL && root[0] != '\0')
        string_table_add(roots, root);
}

static void add_roots_on_path(struct string_table *roots)
{
    for (const char *path = getenv("PATH"); path != NULL && *path != '\0'; path += *path == ':') {
        size_t length = strcspn(path, ":");
        AUTO_FREE char *program = must_format("%.*s/dotnet", (int)length, path);
        AUTO_FREE char *real = realpath(program, NULL);
        if (real != NULL)
            add_root(roots, dirname(real));
        path += length;
    }
}

static void add_registered_root(struct string_table *roots, const char *path)
{
    AUTO_FREE_BY(buffer_free) struct buffer text = {0};
    if (file_read_whole(path, &text, SIZE_MAX))
        add_root(roots, strtok((char *)buffer_text(&text), "\r\n"));
}

struct string_table dotnet_roots(void)
{
    static const char *const usual[] = {"/usr/share/dotnet",       "/usr/lib/dotnet", "/usr/lib64/dotnet",
                                        "/usr/local/share/dotnet", "/opt/dotnet",     "/snap/dotnet-sdk/current"};
    struct string_table roots = {0};
    add_roots_on_path(&roots);
    add_root(&roots, getenv(HOST_ROOT_VARIABLE));
    add_root(&roots, getenv("DOTNET_ROOT"));
    add_registered_root(&roots, "/etc/dotnet/install_location_" HOST_ARCHITECTURE);
    add_registered_root(&roots, "/etc/dotnet/install_location");
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        add_root(&roots, usual[i]);
    AUTO_FREE char *own = home_path(".dotnet");
    add_root(&roots, own);
    return roots;
}

static bool has_file(const char *folder, const char *name)
{
    AUTO_FREE char *path = must_format("%s/%s", folder, name);
    return access(path, F_OK) == 0;
}

static char *dotnet_beside(const char *neighbour)
{
    AUTO_FREE_BY(string_table_free) struct string_table roots = dotnet_roots();
    for (size_t i = 0; i < roots.count; i++) {
        if (has_file(roots.rows[i]->text, "dotnet") && has_file(roots.rows[i]->text, neighbour))
            return must_format("%s/dotnet", roots.rows[i]->text);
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

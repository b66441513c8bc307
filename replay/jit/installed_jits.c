#include "replay/jit/installed_jits.h"

#include <dirent.h>
#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "replay/jit/jit.h"
#include "shared/support/memory.h"

enum {
    PROBE_SECONDS = 20,
};

static const char *home_folder(void)
{
    const char *home = getenv("HOME");
    if (home != NULL && home[0] != '\0')
        return home;
    const struct passwd *user = getpwuid(getuid());
    return user != NULL ? user->pw_dir : NULL;
}

char *nuget_packages_folder(void)
{
    const char *chosen = getenv("NUGET_PACKAGES");
    if (chosen != NULL && chosen[0] != '\0')
        return must_duplicate(chosen);
    const char *home = home_folder();
    return home != NULL ? must_format("%s/.nuget/packages", home) : NULL;
}

// Roots are kept as terminated strings, one after another.
static void add_root(struct buffer *roots, const char *root)
{
    if (root != NULL && root[0] != '\0')
        buffer_append(roots, root, strlen(root) + 1);
}

static void add_roots_on_path(struct buffer *roots)
{
    for (const char *path = getenv("PATH"); path != NULL && *path != '\0'; path += *path == ':') {
        size_t length = strcspn(path, ":");
        char *program = must_format("%.*s/dotnet", (int)length, path);
        char *real = realpath(program, NULL);
        if (real != NULL) {
            *strrchr(real, '/') = '\0';
            add_root(roots, real);
        }
        free(real);
        free(program);
        path += length;
    }
}

static void add_registered_root(struct buffer *roots, const char *path)
{
    FILE *file = fopen(path, "re");
    char line[4096];
    if (file == NULL)
        return;
    if (fgets(line, sizeof line, file) != NULL) {
        line[strcspn(line, "\r\n")] = '\0';
        add_root(roots, line);
    }
    fclose(file);
}

static struct buffer dotnet_roots(void)
{
    static const char *const usual[] = {"/usr/share/dotnet",       "/usr/lib/dotnet", "/usr/lib64/dotnet",
                                        "/usr/local/share/dotnet", "/opt/dotnet",     "/snap/dotnet-sdk/current"};
    struct buffer roots = {0};
    add_roots_on_path(&roots);
    add_root(&roots, getenv("DOTNET_ROOT_X64"));
    add_root(&roots, getenv("DOTNET_ROOT"));
    add_registered_root(&roots, "/etc/dotnet/install_location_x64");
    add_registered_root(&roots, "/etc/dotnet/install_location");
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        add_root(&roots, usual[i]);
    const char *home = home_folder();
    if (home != NULL)
        buffer_printf(&roots, "%s/.dotnet%c", home, '\0');
    return roots;
}

static bool has_file(const char *folder, const char *name)
{
    char *path = must_format("%s/%s", folder, name);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

char *dotnet_program(void)
{
    struct buffer roots = dotnet_roots();
    char *program = NULL;
    for (size_t at = 0; at < roots.size && program == NULL; at += strlen((char *)roots.bytes + at) + 1) {
        const char *root = (char *)roots.bytes + at;
        if (has_file(root, "dotnet") && has_file(root, "sdk"))
            program = must_format("%s/dotnet", root);
    }
    buffer_free(&roots);
    return program;
}

// "10.0.0" is newer than "10.0.0-rc.2".
static bool is_newer(const char *left, const char *right)
{
    size_t length = strcspn(left, "-");
    if (length == strcspn(right, "-") && strncmp(left, right, length) == 0 && left[length] != right[length])
        return left[length] == '\0';
    return strverscmp(left, right) > 0;
}

static bool is_listed(const struct installed_jits *jits, const char *path)
{
    for (size_t i = 0; i < jits->count; i++) {
        if (strcmp(jits->items[i].path, path) == 0)
            return true;
    }
    return false;
}

static void add_jit(struct installed_jits *jits, const char *path, const char *release)
{
    struct installed_jit jit = {.path = realpath(path, NULL)};
    if (jit.path == NULL || is_listed(jits, jit.path) || !jit_build_read(&jit.build, jit.path)) {
        free(jit.path);
        return;
    }
    jit.release = must_duplicate(release);
    jits->items = must_resize(jits->items, jits->count + 1, sizeof jit);
    size_t at = jits->count++;
    for (; at > 0 && is_newer(release, jits->items[at - 1].release); at--)
        jits->items[at] = jits->items[at - 1];
    jits->items[at] = jit;
}

// Looks for BASE/RELEASES/*/INSIDE/libclrjit.so.
static void add_releases(struct installed_jits *jits, const char *base, const char *releases, const char *inside)
{
    char *folder = must_format("%s/%s", base, releases);
    DIR *listing = opendir(folder);
    for (struct dirent *entry; listing != NULL && (entry = readdir(listing)) != NULL;) {
        char *path = must_format("%s/%s/%s/" JIT_LIBRARY_NAME, folder, entry->d_name, inside);
        if (entry->d_name[0] != '.')
            add_jit(jits, path, entry->d_name);
        free(path);
    }
    if (listing != NULL)
        closedir(listing);
    free(folder);
}

struct installed_jits installed_jits_find(void)
{
    static const char inside_pack[] = "runtimes/linux-x64/native";
    struct installed_jits jits = {0};
    struct buffer roots = dotnet_roots();
    for (size_t at = 0; at < roots.size; at += strlen((char *)roots.bytes + at) + 1) {
        add_releases(&jits, (char *)roots.bytes + at, "shared/Microsoft.NETCore.App", ".");
        add_releases(&jits, (char *)roots.bytes + at, "packs/" RUNTIME_PACK, inside_pack);
    }
    buffer_free(&roots);
    char *packages = nuget_packages_folder();
    if (packages != NULL)
        add_releases(&jits, packages, "microsoft.netcore.app.runtime.linux-x64", inside_pack);
    free(packages);
    return jits;
}

void installed_jits_free(struct installed_jits *jits)
{
    for (size_t i = 0; i < jits->count; i++) {
        free(jits->items[i].path);
        free(jits->items[i].release);
    }
    free(jits->items);
    *jits = (struct installed_jits){0};
}

enum probe jit_probe(const char *path, struct guid *guid)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return PROBE_REFUSED;
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        alarm(PROBE_SECONDS);
        struct error error;
        const struct jit *jit = jit_load(path, &error);
        _exit(jit == NULL || write(ends[1], jit_guid(jit), sizeof *guid) < 0);
    }
    close(ends[1]);
    bool answered = read(ends[0], guid, sizeof *guid) == sizeof *guid;
    close(ends[0]);
    int status = 0;
    if (child > 0)
        waitpid(child, &status, 0);
    return answered ? PROBE_LOADED : WIFSIGNALED(status) ? PROBE_DIED : PROBE_REFUSED;
}

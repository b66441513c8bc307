#include "shared/support/nuget.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "replay/jit/installed_jits.h"
#include "shared/base/bytes.h"
#include "shared/support/buffer.h"
#include "shared/support/temporary_folder.h"

#define PROJECT_NAME "fetch.csproj"

// It refers to no framework, so that the pack is all that restore needs.
static const char project_text[] =
    "<Project Sdk=\"Microsoft.NET.Sdk\">\n"
    "  <PropertyGroup>\n"
    "    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>\n"
    "    <DisableImplicitFrameworkReferences>true</DisableImplicitFrameworkReferences>\n"
    "    <NuGetAudit>false</NuGetAudit>\n"
    "    <RestoreRootConfigDirectory>$(JITRR_FEEDS_FROM)</RestoreRootConfigDirectory>\n"
    "    <RestorePackagesPath>$(JITRR_PACKAGES)</RestorePackagesPath>\n"
    "  </PropertyGroup>\n"
    "  <ItemGroup>\n"
    "    <PackageDownload Include=\"" RUNTIME_PACK "\" Version=\"[$(JITRR_PACK)]\" />\n"
    "  </ItemGroup>\n"
    "</Project>\n";

struct restore {
    const char *version;
    char *dotnet;
    char *packages;
    char *folder;
};

static bool write_project(void)
{
    FILE *file = fopen(PROJECT_NAME, "we");
    if (file == NULL)
        return false;
    fputs(project_text, file);
    return fclose(file) == 0;
}

static _Noreturn void become_dotnet(const struct restore *restore, int log)
{
    char here[PATH_MAX];
    // A nuget.config that applies where the user is applies to this restore too.
    setenv("JITRR_FEEDS_FROM", getcwd(here, sizeof here) != NULL ? here : restore->folder, true);
    setenv("JITRR_PACKAGES", restore->packages, true);
    setenv("JITRR_PACK", restore->version, true);
    setenv("DOTNET_NOLOGO", "1", true);
    // Standard input may be the collection.
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    // The temporary folder is open to all, so nothing above the project may add to the build.
    if (chdir(restore->folder) == 0 && write_project())
        execl(restore->dotnet, "dotnet", "restore", PROJECT_NAME, "--disable-build-servers", "-noAutoResponse",
              "-p:ImportDirectoryBuildProps=false", "-p:ImportDirectoryBuildTargets=false",
              "-p:ImportDirectoryPackagesProps=false", NULL);
    perror("error running dotnet");
    _exit(EXIT_FAILURE);
}

static bool report_failure(struct buffer *log, struct error *error)
{
    const char *text = buffer_text(log);
    const char *first_error = strstr(text, "error ");
    if (first_error != NULL)
        text = first_error;
    text += strspn(text, " \n");
    return error_set(error, "dotnet restore failed: %.*s", (int)strcspn(text, "\n"), text);
}

static bool run_restore(const struct restore *restore, struct error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_errno(error, "cannot run dotnet");
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        become_dotnet(restore, ends[1]);
    close(ends[1]);
    struct buffer log = {0};
    char chunk[4096];
    for (ssize_t size; (size = read(ends[0], chunk, sizeof chunk)) > 0;)
        buffer_append(&log, chunk, (size_t)size);
    close(ends[0]);
    int status = 0;
    if (child > 0)
        waitpid(child, &status, 0);
    bool restored = child < 0 ? error_set(error, "cannot run dotnet") : status == 0 || report_failure(&log, error);
    buffer_free(&log);
    return restored;
}

bool runtime_pack_fetch(const char *version, struct error *error)
{
    struct restore restore = {.version = version, .dotnet = dotnet_program(), .packages = nuget_packages_folder()};
    bool fetched = false;
    if (restore.dotnet == NULL) {
        error_set(error, "there is no .NET SDK");
    } else if (restore.packages == NULL) {
        error_set(error, "neither HOME nor NUGET_PACKAGES is set");
    } else {
        restore.folder = temporary_folder_make(error);
    }
    if (restore.folder != NULL) {
        fetched = run_restore(&restore, error);
        temporary_folder_remove(restore.folder);
    }
    free(restore.dotnet);
    free(restore.packages);
    return fetched;
}

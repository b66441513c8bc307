#include "shared/support/nuget.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "shared/support/child.h"
#include "shared/support/dotnet_install.h"
#include "shared/support/files.h"
#include "shared/support/memory.h"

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
    "    <PackageDownload Include=\"$(JITRR_PACKAGE)\" Version=\"[$(JITRR_RELEASE)]\" />\n"
    "  </ItemGroup>\n"
    "</Project>\n";

struct restore {
    const char *package;
    const char *version;
    char *dotnet;
    char *packages;
    char *folder;
};

char *nuget_packages_folder(void)
{
    const char *chosen = getenv("NUGET_PACKAGES");
    return chosen != NULL && chosen[0] != '\0' ? must_duplicate(chosen) : home_path(".nuget/packages");
}

static int become_dotnet(const void *argument, int log)
{
    const struct restore *restore = argument;
    const char *here = getcwd(NULL, 0);
    // A nuget.config that applies where the user is applies to this restore too.
    setenv("JITRR_FEEDS_FROM", here != NULL ? here : restore->folder, true);
    setenv("JITRR_PACKAGES", restore->packages, true);
    setenv("JITRR_PACKAGE", restore->package, true);
    setenv("JITRR_RELEASE", restore->version, true);
    setenv("DOTNET_NOLOGO", "1", true);
    // Standard input may be the collection.
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    // The temporary folder is open to all, so nothing above the project may add to the build.
    if (chdir(restore->folder) == 0 && file_write(creat(PROJECT_NAME, 0666), project_text, strlen(project_text)))
        execl(restore->dotnet, "dotnet", "restore", PROJECT_NAME, "--disable-build-servers", "-noAutoResponse",
              "-p:ImportDirectoryBuildProps=false", "-p:ImportDirectoryBuildTargets=false",
              "-p:ImportDirectoryPackagesProps=false", NULL);
    perror("error running dotnet");
    return EXIT_FAILURE;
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

bool nuget_fetch(const char *package, const char *version, struct error *error)
{
    struct restore restore = {package, version, .dotnet = dotnet_with_sdk(), .packages = nuget_packages_folder()};
    bool fetched = false;
    if (restore.dotnet == NULL)
        error_set(error, "there is no .NET SDK");
    else if (restore.packages == NULL)
        error_set(error, "neither HOME nor NUGET_PACKAGES is set");
    else
        restore.folder = temporary_folder_make(error);
    if (restore.folder != NULL) {
        struct buffer log = {0};
        fetched = child_call(become_dotnet, &restore, &log) == 0 || report_failure(&log, error);
        buffer_free(&log);
        temporary_folder_remove(restore.folder);
    }
    free(restore.dotnet);
    free(restore.packages);
    return fetched;
}

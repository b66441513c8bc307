// Released packs. `dotnet restore` fetches them, so the user's feeds, folders, proxies and signature checks all apply.
#pragma once

#include <jansson.h>

#include "shared/base/system.h"
#include "shared/support/string_table.h"
#include "shared/support/text_list.h"

#ifdef __aarch64__
#define HOST_ARCHITECTURE "arm64"
#define HOST_ROOT_VARIABLE "DOTNET_ROOT_ARM64"
#else
#define HOST_ARCHITECTURE "x64"
#define HOST_ROOT_VARIABLE "DOTNET_ROOT_X64"
#endif
#define HOST_TARGET RID_SYSTEM "-" HOST_ARCHITECTURE
#define RUNTIME_PACK "Microsoft.NETCore.App.Runtime." HOST_TARGET
#define RUNTIME_PACK_FOLDER "microsoft.netcore.app.runtime." HOST_TARGET
#define CROSSGEN_PACK "Microsoft.NETCore.App.Crossgen2." HOST_TARGET
#define CROSSGEN_PACK_FOLDER "microsoft.netcore.app.crossgen2." HOST_TARGET

// Tells the user something, as cli_message does.
typedef void notify_function(const char *format, ...) __attribute__((format(printf, 1, 2)));

// One that the SDK has written, or NULL.
json_t *json_read_file(const char *path);
// Folders of PACKAGE/VERSION in lower case: NuGet's usual one, and links to the packs that it has put elsewhere.
struct string_table nuget_folders(void);
// Adds where the packages of what is built in `folder` are: as the nearest restored project at or above it says, and as
// the nuget.config that applies there does. For that it asks the SDK, which takes a while.
void nuget_add_folders_of(struct text_list *folders, const char *folder);
// The folder of the unpacked package, which is fetched if need be, after saying so; or NULL. The caller frees it.
// `version` is exact, or a major for the newest that the feeds have. The folder is named after the exact one.
char *nuget_package(const char *package, const char *version, notify_function *notify, struct error *error);
// Restores a project of this text in a temporary folder, and gives its project.assets.json; or NULL. The variables
// are "NAME=value". JITRR_FEEDS_FROM is one more: the folder whose nuget.config applies.
json_t *nuget_restore(const char *project, const struct text_list *variables, struct error *error);
// Where that restore has put PACKAGE/VERSION, which may be NULL; or NULL. The caller frees it.
char *nuget_restored_folder(json_t *assets, const char *inside);
// Adds the versions that the feeds have, without pre-releases. False unless every feed answered, and soon.
bool nuget_versions(const char *package, struct string_table *versions, struct error *error);

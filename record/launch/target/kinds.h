// What the files behind target.h offer each other.
#pragma once

#include "record/launch/target/target.h"

struct request {
    struct target *target;
    const char *name; // for messages
    const struct target_settings *settings;
    long major;
    struct error *error;
};

// target.c

// It copies both. `dependencies` may be NULL.
void target_add_assembly(struct target *target, const char *path, const struct text_list *dependencies);
// The paths of a folder's entries in order, without the hidden ones.
struct text_list folder_paths(const char *folder);
// The project or solution that the operand is, or that is alone in that folder; or NULL. The caller frees it.
char *operand_find_project(const char *operand);

// frameworks.c

// Whether it is .NET, .NET Core or .NET Standard, and for no one system.
bool framework_is_portable(const char *framework);
// That of --framework if it is among them, or else the newest that the runtime can run. It says so if there are
// several. NULL, with the error, when none will do.
const char *framework_choose(const struct request *request, const char *owner, const struct text_list *frameworks);

// folder.c

bool folder_holds_assemblies(const char *folder);
bool folder_add(const struct request *request, const char *folder);

// package.c

bool operand_names_package(const char *operand);
bool package_add(const struct request *request, const char *operand);
bool package_add_file(const struct request *request, const char *path);

// project.c

// What the compilers call the copy, so that equal sources give equal assemblies in every run.
#define STEADY_ROOT "/jitrr-copy/"

// A copy of the user's files, which stands in for them.
struct stand_in {
    const char *bench;                // holds the copy and all that is built
    const char *copy;                 // ends in a slash
    const char *original;             // likewise
    const char *caveat;               // why it may fail to build where the user's tree does
    bool is_base;                     // so it need not have the framework that was asked for
    const struct text_list *projects; // in place of those that the solution lists, or NULL
};

// `stand_in` is NULL for a build in the user's own tree.
bool project_add(const struct request *request, const char *path, const struct stand_in *stand_in);
// As opposed to a solution.
bool path_names_project(const char *path);
// Its full path, or NULL. The caller frees it.
char *project_locate(const char *path, struct error *error);
// The nearest file of that name in a folder that holds `path`, or NULL. The caller frees it.
char *file_find_above(const char *path, const char *name);

// msbuild.c

struct build {
    const struct request *request;
    const struct stand_in *stand_in;
    char *path; // a full one, of the project or the solution
    bool is_solution;
    bool adds_symbols; // to a project that turns them off, which is then built in the temporary folder
};

// A project, and the framework to build if it has several.
struct choice {
    const char *project;
    const char *framework;
};

struct choices {
    LIST_OF(struct choice);
};

// The lines of each project's answer.
struct answers {
    LIST_OF(struct text_list);
};

// By their full paths.
bool msbuild_list_projects(const struct build *build, struct text_list *projects);
// jitrr-build.targets has the keys of both. MSBuild's errors are shown.
bool msbuild_describe(const struct build *build, const struct choices *choices, struct answers *answers);
bool msbuild_build(const struct build *build, const struct choices *choices, struct answers *answers);
// The first value of the key, or NULL.
const char *answer_value(const struct text_list *answer, const char *key);
void answer_add_values(const struct text_list *answer, const char *key, struct text_list *values);
void answers_free(struct answers *answers);

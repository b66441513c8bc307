// Asks the user's SDK about projects, and has it build them.
#include <ctype.h>
#include <limits.h>

#include "record/launch/target/kinds.h"
#include "shared/base/path.h"
#include "shared/dotnet/dotnet_install.h"
#include "shared/support/child.h"
#include "shared/support/files.h"
#include "shared/support/text.h"

#define TARGETS_FILE_NAME "jitrr-build.targets"
#define PROJECT_NAME "jitrr.proj"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

// With it the text means itself to MSBuild, on a command line and in XML.
static void append_escaped(struct buffer *to, const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++)
        buffer_printf(to, *at > SCHAR_MAX || isalnum(*at) || strchr("/._-", *at) != NULL ? "%c" : "%%%02X", *at);
}

static void add_property(struct text_list *words, const char *name, const char *value)
{
    struct buffer word = {0};
    buffer_printf(&word, "-p:%s=", name);
    append_escaped(&word, value);
    text_list_take(words, (char *)buffer_text(&word));
}

static void split_lines(struct buffer *text, struct text_list *lines)
{
    char *rest = (char *)buffer_text(text);
    rest += strncmp(rest, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0 ? strlen(BYTE_ORDER_MARK) : 0;
    // Their paths are compared with jitrr's own.
    path_use_slashes(rest);
    text_list_add_parts(lines, rest, "\r\n");
}

static struct text_list read_lines(const char *path)
{
    AUTO_FREE_BY(buffer_free) struct buffer text = {0};
    struct text_list lines = {0};
    file_read_whole(path, &text, SIZE_MAX);
    split_lines(&text, &lines);
    return lines;
}

static bool start_command(const struct build *build, struct text_list *words)
{
    char *dotnet = dotnet_with_sdk();
    if (dotnet == NULL)
        return error_set(build->request->error,
                         "cannot build %s: there is no .NET SDK. Install one, or name the assemblies that were built",
                         build->request->name);
    text_list_take(words, dotnet);
    return true;
}

// A filter's projects are listed from its solution's folder.
static char *find_solution(const char *path)
{
    json_auto_t *filter = NULL;
    AUTO_FREE_BY(buffer_free) struct buffer text = {0};
    if (path_ends_with(path, ".slnf") && file_read_whole(path, &text, SIZE_MAX))
        filter = json_loads(buffer_text(&text) + strcspn(buffer_text(&text), "{"), 0, NULL);
    const char *named = json_string_value(json_object_get(json_object_get(filter, "solution"), "path"));
    AUTO_FREE char *folder = path_folder(path);
    char *solution =
        named != NULL ? must_format("%s%s", !path_is_absolute(named) ? folder : "", named) : must_duplicate(path);
    for (char *slash = solution; named != NULL && (slash = strchr(slash, '\\')) != NULL;)
        *slash = '/';
    return solution;
}

bool msbuild_list_projects(const struct build *build, struct text_list *projects)
{
    AUTO_FREE_BY(text_list_free) struct text_list words = {0};
    if (!start_command(build, &words))
        return false;
    text_list_add_all(&words, (char *[]){"sln", (char *)build->path, "list", NULL});
    AUTO_FREE char *solution = find_solution(build->path);
    AUTO_FREE char *folder = path_folder(solution);
    AUTO_FREE_BY(buffer_free) struct buffer output = {0};
    AUTO_FREE_BY(text_list_free) struct text_list environment = environment_inherit();
    dotnet_prepare_for_reading(&environment);
    if (child_run_command(&(struct child_command){words.items, &environment, .folder = folder}, &output) != 0)
        return error_set(build->request->error, "cannot list the projects of %s: 'dotnet sln' says why above",
                         build->request->name);
    AUTO_FREE_BY(text_list_free) struct text_list lines = {0};
    split_lines(&output, &lines);
    bool is_listed = false; // a heading comes first, and then dashes
    LIST_EACH (line, lines) {
        if (is_listed)
            text_list_printf(projects, "%s%s", !path_is_absolute(*line) ? folder : "", *line);
        is_listed |= (*line)[strspn(*line, "-")] == '\0';
    }
    return true;
}

static bool write_project(const char *path, const struct choices *choices, struct error *error)
{
    AUTO_FREE_BY(buffer_free) struct buffer text = {0};
    buffer_printf(&text, "<Project>\n  <ItemGroup>\n");
    LIST_EACH (choice, *choices) {
        buffer_printf(&text, "    <JitrrProject Include=\"");
        append_escaped(&text, choice->project);
        if (choice->framework != NULL) {
            buffer_printf(&text, "\" AdditionalProperties=\"TargetFramework=");
            append_escaped(&text, choice->framework);
        }
        buffer_printf(&text, "\" />\n    <RestoreGraphProjectInputItems Include=\"");
        append_escaped(&text, choice->project);
        buffer_printf(&text, "\" />\n");
    }
    buffer_printf(&text, "  </ItemGroup>\n  <Import Project=\"$(MSBuildToolsPath)/NuGet.targets\" />\n"
                         "  <Import Project=\"$(CustomAfterMicrosoftCommonTargets)\" />\n</Project>\n");
    return file_save_text(path, buffer_text(&text), error);
}

// Nobody ships these builds. An old revision must not fail over a warning that it has gained since, and its assemblies
// should not change with HEAD.
static void add_stand_in_properties(struct text_list *words, const struct build *build)
{
    text_list_add_all(words,
                      (char *[]){"-p:PathMap=", "-p:DeterministicSourcePaths=false", "-p:TreatWarningsAsErrors=false",
                                 "-p:RunAnalyzers=false", "-p:NuGetAudit=false", "-p:EnableSourceLink=false",
                                 "-p:IncludeSourceRevisionInInformationalVersion=false", NULL});
    AUTO_FREE char *folder = path_folder(build->path);
    AUTO_FREE char *original = must_format("%s%s", build->stand_in->original, folder + strlen(build->stand_in->copy));
    add_property(words, "RestoreRootConfigDirectory", original);
    add_property(words, "JitrrBench", build->stand_in->bench);
    add_property(words, "JitrrCopy", build->stand_in->copy);
    add_property(words, "JitrrSteadyRoot", STEADY_ROOT);
    add_property(words, "JitrrOriginal", build->stand_in->original);
}

static void add_settings(struct text_list *words, const struct build *build, const char *targets)
{
    // MSBuild would look for it above jitrr's own project, where anyone may write.
    AUTO_FREE char *responses = file_find_above(build->path, "Directory.Build.rsp");
    text_list_add(words, "-noAutoResponse");
    if (responses != NULL)
        text_list_printf(words, "@%s", responses);
    text_list_add_all(words, (char *[]){"-nologo", "-noConsoleLogger", "-maxCpuCount", "-nodeReuse:false",
                                        "-p:UseSharedCompilation=false", "-p:UseRazorBuildServer=false",
                                        "-p:Configuration=Release", "-p:GeneratePackageOnBuild=false",
                                        "-p:BuildingForJitrr=true", NULL});
    add_property(words, "CustomAfterMicrosoftCommonTargets", targets);
    add_property(words, "CustomAfterMicrosoftCommonCrossTargetingTargets", targets);
    AUTO_FREE char *solution = find_solution(build->path);
    AUTO_FREE char *folder = path_folder(solution);
    if (build->is_solution)
        add_property(words, "SolutionDir", folder);
    if (build->stand_in != NULL || build->adds_symbols)
        text_list_add_all(words, (char *[]){"-p:DebugType=portable", "-p:DebugSymbols=true", NULL});
    if (build->stand_in != NULL)
        add_stand_in_properties(words, build);
}

// With the user's own paths.
static void show_errors(const char *log, const struct stand_in *stand_in)
{
    AUTO_FREE_BY(text_list_free) struct text_list lines = read_lines(log);
    LIST_EACH (line, lines) {
        AUTO_FREE_BY(buffer_free) struct buffer text = {0};
        const char *rest = *line + strspn(*line, " ");
        for (char *at = *line; path_ends_with(rest, "/" PROJECT_NAME "]") && (at = strstr(at, " [")) != NULL; at++)
            *at = path_is_absolute(at + strlen(" [")) ? '\0' : *at;
        // A parallel build numbers its projects, as in "1:7>".
        const char *number_end = rest + strspn(rest, "0123456789:");
        rest = *number_end == '>' ? number_end + 1 : rest;
        for (const char *at; stand_in != NULL && (at = strstr(rest, stand_in->copy)) != NULL;
             rest = at + strlen(stand_in->copy))
            buffer_printf(&text, "%.*s%s", (int)(at - rest), rest, stand_in->original);
        buffer_printf(&text, "%s\n", rest);
        text_print_safe_lines(stderr, buffer_text(&text), text.size);
    }
}

static bool run(const struct build *build, const struct text_list *words, const char *log)
{
    const struct request *request = build->request;
    AUTO_FREE_BY(text_list_free) struct text_list environment = environment_inherit();
    environment_set(&environment, "DOTNET_NOLOGO", "1");
    environment_set(&environment, "DOTNET_CLI_USE_MSBUILD_SERVER", "0");
    // There global.json chooses the SDK.
    AUTO_FREE char *folder = path_folder(build->path);
    struct command_run command = {.output_to_stderr = true, .folder = folder};
    command_hold_signals(&command);
    bool ran = command_run(&command, words->items, &environment, request->error);
    command_release_signals(&command);
    if (!ran || (command.exit_status == 0 && command.passed_on == 0))
        return ran;
    request->target->interrupt = command.passed_on;
    if (command.passed_on != 0)
        return error_set(request->error, "interrupted");
    show_errors(log, build->stand_in);
    return error_set(request->error, "%s does not build in Release: see the errors above%s%s", request->name,
                     build->stand_in != NULL ? build->stand_in->caveat : "",
                     build->is_solution ? ". To leave a project out, name the others, or a solution filter (.slnf)"
                                        : "");
}

static bool ask(const struct build *build, const struct choices *choices, char *const *task, struct answers *answers)
{
    struct error *error = build->request->error;
    AUTO_FREE char *targets = launch_find_installed(TARGETS_FILE_NAME, error);
    AUTO_FREE char *folder = targets != NULL ? scratch_add_folder(&build->request->target->scratch, error) : NULL;
    AUTO_FREE_BY(text_list_free) struct text_list words = {0};
    if (folder == NULL || !start_command(build, &words))
        return false;
    AUTO_FREE char *project = must_format("%s/" PROJECT_NAME, folder);
    AUTO_FREE char *log = must_format("%s/errors", folder);
    AUTO_FREE char *answered = must_format("%s/answers", folder);
    text_list_add_all(&words, (char *[]){"msbuild", project, NULL});
    text_list_add_all(&words, task);
    add_settings(&words, build, targets);
    add_property(&words, "JitrrAnswers", answered);
    if (build->adds_symbols)
        add_property(&words, "ArtifactsPath", folder);
    text_list_printf(&words, "-flp:ErrorsOnly;Verbosity=quiet;Encoding=UTF-8;LogFile=%s", log);
    if (!write_project(project, choices, error) || !run(build, &words, log))
        return false;
    AUTO_FREE_BY(text_list_free) struct text_list files = folder_paths(answered);
    LIST_EACH (file, files)
        LIST_ADD(*answers) = read_lines(*file);
    return true;
}

bool msbuild_describe(const struct build *build, const struct choices *choices, struct answers *answers)
{
    return ask(build, choices, (char *[]){"-t:JitrrDescribeAll", NULL}, answers);
}

bool msbuild_build(const struct build *build, const struct choices *choices, struct answers *answers)
{
    return ask(build, choices, (char *[]){"-restore", "-t:JitrrBuildAll", NULL}, answers);
}

static const char *value_in(const char *line, const char *key)
{
    return strncmp(line, key, strlen(key)) == 0 && line[strlen(key)] == '=' ? line + strlen(key) + 1 : NULL;
}

const char *answer_value(const struct text_list *answer, const char *key)
{
    LIST_EACH (line, *answer)
        if (value_in(*line, key) != NULL)
            return value_in(*line, key);
    return NULL;
}

void answer_add_values(const struct text_list *answer, const char *key, struct text_list *values)
{
    LIST_EACH (line, *answer)
        if (value_in(*line, key) != NULL)
            text_list_add(values, value_in(*line, key));
}

void answers_free(struct answers *answers)
{
    LIST_EACH (answer, *answers)
        text_list_free(answer);
    LIST_FREE(*answers);
}

// A project or a solution: which projects are built, for which frameworks, and what comes of them.

#include "record/launch/target/kinds.h"
#include "shared/base/path.h"
#include "shared/support/files.h"

char *file_find_above(const char *path, const char *name)
{
    for (const char *slash = path + strlen(path); (slash = memrchr(path, '/', (size_t)(slash - path))) != NULL;) {
        char *file = must_format("%.*s/%s", (int)(slash - path), path, name);
        if (system_file_exists(file))
            return file;
        free(file);
    }
    return NULL;
}

bool path_names_project(const char *path)
{
    return path_ends_with(path, ".csproj") || path_ends_with(path, ".fsproj") || path_ends_with(path, ".vbproj");
}

static const char *project_of(const struct text_list *answer)
{
    const char *project = answer_value(answer, "project");
    return project != NULL ? project : "";
}

// MSBuild answers in no fixed order.
static int compare_answers(const void *left, const void *right)
{
    return strcmp(project_of(left), project_of(right));
}

static struct text_list frameworks_of(const struct text_list *answer)
{
    struct text_list frameworks = {0};
    answer_add_values(answer, "framework", &frameworks);
    answer_add_values(answer, "only", &frameworks);
    return frameworks;
}

static bool has_framework(const struct text_list *answer, const char *wanted)
{
    AUTO_FREE_BY(text_list_free) struct text_list frameworks = frameworks_of(answer);
    LIST_EACH (framework, frameworks)
        if (wanted != NULL ? strcasecmp(*framework, wanted) == 0 : framework_is_portable(*framework))
            return true;
    return false;
}

// Why a solution's project is not wanted, or NULL.
static const char *reason_to_leave(const struct text_list *answer, const struct text_list *analyzers,
                                   const char *wanted)
{
    if (answer_value(answer, "test") != NULL)
        return "a test project";
    LIST_EACH (analyzer, *analyzers)
        if (path_is_same(*analyzer, project_of(answer)))
            return "which runs in the compiler";
    return has_framework(answer, NULL) || has_framework(answer, wanted)
               ? NULL
               : "which is only for .NET Framework or for one system";
}

struct plan {
    struct answers described;
    struct choices choices;      // their projects point into `described`
    struct text_list frameworks; // of each choice
    bool lacks_symbols;
};

static void plan_free(struct plan *plan)
{
    answers_free(&plan->described);
    LIST_FREE(plan->choices);
    text_list_free(&plan->frameworks);
}

static bool is_base(const struct build *build)
{
    return build->stand_in != NULL && build->stand_in->is_base;
}

static bool choose(const struct build *build, const struct text_list *answer, struct plan *plan)
{
    struct request request = *build->request;
    struct target_settings settings = *request.settings;
    request.settings = &settings;
    // The libraries of a solution need not all have the framework that was asked for.
    if ((build->is_solution || is_base(build)) && !has_framework(answer, settings.framework))
        settings.framework = NULL;
    const char *owner = build->is_solution ? path_file_name(project_of(answer)) : request.name;
    AUTO_FREE_BY(text_list_free) struct text_list frameworks = frameworks_of(answer);
    if (frameworks.count == 0)
        return error_set(request.error, "%s has no TargetFramework. Build it yourself, and name its assembly", owner);
    const char *framework = framework_choose(&request, owner, &frameworks);
    if (framework == NULL)
        return false;
    if (settings.framework != build->request->settings->framework && frameworks.count == 1)
        settings.notify("%s: taking %s, its only framework", owner, framework);
    text_list_add(&plan->frameworks, framework);
    framework = answer_value(answer, "only") == NULL ? plan->frameworks.items[plan->frameworks.count - 1] : NULL;
    plan->lacks_symbols |= answer_value(answer, "no_symbols") != NULL;
    LIST_ADD(plan->choices) = (struct choice){project_of(answer), framework};
    return true;
}

static bool describe(const struct build *build, struct answers *described)
{
    AUTO_FREE_BY(text_list_free) struct text_list projects = {0};
    const struct text_list *given = build->stand_in != NULL ? build->stand_in->projects : NULL;
    if (!build->is_solution)
        text_list_add(&projects, build->path);
    else if (given == NULL && !msbuild_list_projects(build, &projects))
        return false;
    struct choices all = {0};
    LIST_EACH (project, *(given != NULL ? given : &projects)) {
        if (path_names_project(*project))
            LIST_ADD(all) = (struct choice){*project, NULL};
        else if (!path_ends_with(*project, ".shproj"))
            build->request->settings->notify("leaving out %s, which is not C#, F# or Visual Basic",
                                             path_file_name(*project));
    }
    bool is_described = msbuild_describe(build, &all, described);
    LIST_FREE(all);
    LIST_SORT(*described, compare_answers);
    return is_described;
}

static void add_left_out(struct target *target, const struct text_list *answer, const char *reason)
{
    const char *name = answer_value(answer, "name");
    struct left_out *added = &LIST_ADD(target->left_out);
    *added =
        (struct left_out){must_duplicate(project_of(answer)), reason, must_duplicate(name != NULL ? name : ""), {0}};
    answer_add_values(answer, "source", &added->sources);
}

// A project with several frameworks has sources only in each of those.
static bool leave_out(const struct build *build, const struct text_list *answer, const char *reason)
{
    const struct request *request = build->request;
    request->settings->notify("leaving out %s, %s", path_file_name(project_of(answer)), reason);
    if (!request->settings->lists_left_out)
        return true;
    add_left_out(request->target, answer, reason);
    AUTO_FREE_BY(text_list_free) struct text_list frameworks = {0};
    AUTO_FREE_BY(answers_free) struct answers described = {0};
    struct choices choices = {0};
    answer_add_values(answer, "framework", &frameworks);
    LIST_EACH (framework, frameworks)
        LIST_ADD(choices) = (struct choice){project_of(answer), *framework};
    bool is_described = choices.count == 0 || msbuild_describe(build, &choices, &described);
    LIST_FREE(choices);
    LIST_EACH (each, described)
        add_left_out(request->target, each, reason);
    return is_described;
}

static bool make_plan(const struct build *build, struct plan *plan)
{
    const struct request *request = build->request;
    const char *wanted = request->settings->framework;
    if (!describe(build, &plan->described))
        return false;
    AUTO_FREE_BY(text_list_free) struct text_list analyzers = {0};
    LIST_EACH (answer, plan->described)
        answer_add_values(answer, "analyzer", &analyzers);
    bool has_wanted = wanted == NULL || is_base(build);
    LIST_EACH (answer, plan->described) {
        const char *reason = build->is_solution ? reason_to_leave(answer, &analyzers, wanted) : NULL;
        if (!(reason != NULL ? leave_out(build, answer, reason) : choose(build, answer, plan)))
            return false;
        has_wanted |= reason == NULL && has_framework(answer, wanted);
    }
    if (plan->choices.count == 0)
        return error_set(request->error, "%s has no project to compile; name one, and it will not be left out",
                         request->name);
    return has_wanted || error_set(request->error, "no project of %s is built for %s", request->name, wanted);
}

static bool take_assembly(const struct request *request, const struct answers *built, const char *project,
                          const char *framework)
{
    LIST_EACH (answer, *built) {
        const char *assembly = answer_value(answer, "assembly");
        if (strcmp(project_of(answer), project) != 0 || !has_framework(answer, framework) || assembly == NULL)
            continue;
        AUTO_FREE_BY(text_list_free) struct text_list dependencies = {0};
        answer_add_values(answer, "reference", &dependencies);
        target_add_assembly(request->target, assembly, &dependencies);
        return true;
    }
    return error_set(request->error, "the build of %s made no assembly for %s", project, framework);
}

// A link to a project stands where it is, as for `dotnet build`.
char *project_locate(const char *path, struct error *error)
{
    AUTO_FREE char *given = path_folder(path);
    AUTO_FREE char *folder = path_is_readable(path) ? path_whole(given) : NULL;
    if (folder == NULL)
        error_errno(error, "cannot read %s", path);
    return folder != NULL ? must_format("%s/%s", folder, path_name(path)) : NULL;
}

bool project_add(const struct request *request, const char *path, const struct stand_in *stand_in)
{
    AUTO_FREE char *full = project_locate(path, request->error);
    if (full == NULL)
        return false;
    struct build build = {request, stand_in, full, .is_solution = !path_names_project(path)};
    AUTO_FREE_BY(plan_free) struct plan plan = {0};
    AUTO_FREE_BY(answers_free) struct answers built = {0};
    request->settings->notify("building %s in Release", request->name);
    if (!make_plan(&build, &plan))
        return false;
    build.adds_symbols = plan.lacks_symbols && stand_in == NULL;
    if (!msbuild_build(&build, &plan.choices, &built))
        return false;
    for (uint32_t i = 0; i < plan.choices.count; i++) {
        if (!take_assembly(request, &built, plan.choices.items[i].project, plan.frameworks.items[i]))
            return false;
    }
    LIST_EACH (answer, built) {
        const char *assembly = answer_value(answer, "assembly");
        if (assembly != NULL && file_is_assembly(assembly))
            text_list_add(&request->target->symbols, assembly);
        answer_add_values(answer, "root", &request->target->symbols);
        answer_add_values(answer, "source", &request->target->symbols);
    }
    return true;
}

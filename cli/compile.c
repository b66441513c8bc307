#include "record/launch/compile/compile.h"

#include <inttypes.h>

#include "cli/collect.h"
#include "cli/command.h"
#include "cli/options/options.h"
#include "cli/options/record_options.h"
#include "cli/options/targets.h"
#include "diff/target_recording.h"
#include "replay/pool/progress.h"
#include "shared/support/files.h"
#include "shared/support/text.h"

#define DEFAULT_OUTPUT "jitrr.mch"

enum {
    EXIT_JIT_FAILED = 1,
    SHOWN_REASONS = 10,
};

enum {
    OPTION_JSON = 0x100,
    OPTION_READY_TO_RUN,
    OPTION_TARGET,
    OPTION_JIT,
    OPTION_THIN,
    OPTION_TIMEOUT,
    OPTION_FOLLOW_CALLS,
    OPTION_RUN_STATIC_CONSTRUCTORS,
};

struct compile_options {
    struct record_options record;
    struct compile_job job;
    struct pool_options limits;
    struct targets targets;
    const char *output;
    const char *json;
};

static const struct argp_option option_table[] = {
    {"output", 'o', "FILE", 0, "The collection to write (" DEFAULT_OUTPUT "); a name that ends in .gz is compressed",
     0},
    {"json", OPTION_JSON, "FILE", 0, "Write the summary as JSON, with each method that was skipped", 0},
    {"follow-calls", OPTION_FOLLOW_CALLS, NULL, 0,
     "Also record what the code calls directly, in any assembly, and so on from there", 0},
    {"run-static-constructors", OPTION_RUN_STATIC_CONSTRUCTORS, NULL, 0,
     "Initialise the classes first, so that 'static readonly' fields become constants. This runs the TARGET's code", 0},
    {"r2r", OPTION_READY_TO_RUN, NULL, 0, "Compile ReadyToRun code, with crossgen2", 0},
    {"target", OPTION_TARGET, "RID", 0, "The same, for linux-x64, linux-arm64, osx-arm64, win-x64 or win-arm64", 0},
    {"jit", OPTION_JIT, "JIT", 0, "Compile with this JIT: a library, its folder or a version such as 10.0.0", 0},
    {"thin", OPTION_THIN, NULL, 0, "Leave out the compile results, which only 'replay --verify' needs", 0},
    {"timeout", OPTION_TIMEOUT, "SECONDS", 0, "Skip a method that takes longer (default: 60); 0 waits for ever", 0},
    {0},
};

static const char *parse_target(struct argp_state *state, const char *argument)
{
    for (const char *const *target = compile_targets; *target != NULL; target++) {
        if (strcasecmp(*target, argument) == 0)
            return *target;
    }
    argp_error(state, "--target takes linux-x64, linux-arm64, osx-arm64, win-x64 or win-arm64, not '%s'", argument);
    return NULL;
}

static const char *option_for_runtime(const struct compile_job *job)
{
    if (job->follows_calls)
        return "--follow-calls";
    if (job->instantiations.count > 0)
        return "--instantiate";
    return job->runs_static_constructors ? "--run-static-constructors" : NULL;
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct compile_options *options = state->input;
    struct error error;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->record.filter;
        state->child_inputs[1] = &options->targets.settings;
        state->child_inputs[2] = &options->job;
        options->record.settings.filter = &options->record.filter;
        return 0;
    case 'o':
        if (strcmp(argument, "-") == 0 || argument[0] == '\0')
            argp_error(state, "-o takes the name of a file");
        options->output = argument;
        return 0;
    case OPTION_JSON:
        options->json = argument;
        return 0;
    case OPTION_TARGET:
        options->job.target = parse_target(state, argument);
        // fall through
    case OPTION_READY_TO_RUN:
        options->job.ready_to_run = true;
        return 0;
    case OPTION_JIT:
        options->record.settings.jit = argument;
        return 0;
    case OPTION_FOLLOW_CALLS:
        options->job.follows_calls = true;
        return 0;
    case OPTION_RUN_STATIC_CONSTRUCTORS:
        options->job.runs_static_constructors = true;
        return 0;
    case OPTION_THIN:
        options->record.settings.thin = true;
        return 0;
    case OPTION_TIMEOUT:
        if (!pool_set_timeout(&options->limits, argument, &error))
            argp_error(state, "%s", error.text);
        return 0;
    case ARGP_KEY_ARG:
        text_list_add(&options->targets.operands, argument);
        return 0;
    case ARGP_KEY_END:
        if (options->job.ready_to_run && option_for_runtime(&options->job) != NULL)
            argp_error(state, "%s needs the runtime's JIT, so it does not go with --r2r or --target",
                       option_for_runtime(&options->job));
        if (options->job.target != NULL && options->record.settings.jit != NULL &&
            !path_ends_with(options->record.settings.jit, LIBRARY_SUFFIX))
            argp_error(state, "with --target, --jit takes that target's library; for a release, pass --runtime");
        return 0;
    case ARGP_KEY_NO_ARGS:
        argp_error(state, "name a project or an assembly, such as bin/Release/net10.0/Library.dll");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_child children[] = {{&filter_parser, 0, "Record only some methods:", 0},
                                             {&target_parser, 0, NULL, 0},
                                             {&instantiate_parser, 0, NULL, 0},
                                             {0}};
static const struct argp parser = {
    .options = option_table,
    .parser = parse_option,
    .args_doc = "TARGET...",
    .doc = "Record optimised code for every method of a TARGET, and run none of it. " TARGET_HELP "\v"
           "Exit status: 0 done, though methods may have been skipped; 1 the JIT crashed or hung; 255 an error.\n\n"
           "Examples:\n"
           "  jitrr compile -o library.mch src/Library/Library.csproj\n"
           "  jitrr compile --target linux-arm64 -o arm64.mch bin/Release/net10.0/Library.dll",
    .children = children,
};

__attribute__((format(printf, 1, 2))) static void notify(const char *format, ...)
{
    char text[sizeof(struct error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    progress_erase();
    cli_warn(text);
}

static void print_counts(struct compile_job *job)
{
    // Rounded down, so that 100% means all.
    size_t tenths = job->compiled * 1000 / job->methods;
    cli_message("compiled %zu of %zu methods (%zu.%zu%%)", job->compiled, job->methods, tenths / 10, tenths % 10);
    if (job->follows_calls)
        cli_message("and %zu other method%s that they call", job->callees.count, job->callees.count == 1 ? "" : "s");
    string_table_sort(&job->reasons);
    for (size_t i = 0; i < job->reasons.count && i < SHOWN_REASONS; i++) {
        fprintf(stderr, "  %zu skipped: ", (size_t)job->reasons.rows[i]->count);
        text_print_safe(stderr, job->reasons.rows[i]->text);
        fputc('\n', stderr);
    }
    if (job->reasons.count > SHOWN_REASONS)
        fprintf(stderr, "  and more, for %zu other reasons; --json lists them\n", job->reasons.count - SHOWN_REASONS);
}

static bool save_json(const struct compile_job *job, const char *path, struct error *error)
{
    json_t *skipped = json_array();
    for (const struct compile_input *input = job->inputs; input < job->inputs + job->input_count; input++) {
        LIST_EACH (method, input->methods) {
            if (!method->is_compiled)
                json_array_append_new(
                    skipped,
                    json_pack("{s:o, s:o, s:o, s:o}", "name", json_safe_text(method->name), "il_hash",
                              json_sprintf("%016" PRIx64, method->il_hash), "assembly", json_safe_text(input->name),
                              "reason", json_safe_text(method->reason != NULL ? method->reason : "was not reached")));
        }
    }
    json_auto_t *result =
        json_pack("{s:I, s:I, s:I, s:I, s:I, s:o}", "methods", (json_int_t)job->methods, "compiled",
                  (json_int_t)job->compiled, "callees", (json_int_t)job->callees.count, "contexts",
                  (json_int_t)job->collect->merged.saved, "failed", (json_int_t)job->failed, "skipped", skipped);
    return cli_save_json(path, result, error);
}

static int compile(struct compile_options *options)
{
    struct compile_job *job = &options->job;
    struct error error;
    options->record.settings.runtime = &options->targets.runtime;
    if (!output_is_writable(options->json, &error) || !targets_find(&options->targets, &error) ||
        !record_options_resolve(&options->record, &error))
        return cli_fail("%s", error.text);
    target_fill_job(&options->targets.found, &options->targets.settings, job);
    if (job->runs_static_constructors)
        cli_message("running the static constructors, which may call any of the library's code");
    progress_begin();
    bool compiled = compile_assemblies(job, &error);
    progress_end();
    if (job->collect->ended) {
        collect_print_summary(job->collect, false);
        print_counts(job);
    }
    int status = compiled ? job->failed > 0 ? EXIT_JIT_FAILED : 0 : cli_fail("%s", error.text);
    if (job->collect->ended && options->json != NULL && !save_json(job, options->json, &error))
        status = cli_fail("%s", error.text);
    return status;
}

int compile_main(int argc, char **argv)
{
    struct compile_options options = {.output = DEFAULT_OUTPUT, .limits.timeout_seconds = DEFAULT_TIMEOUT_SECONDS};
    cli_parse(&parser, argc, argv, 0, &options);
    struct collect collect = {&options.record.settings, options.output, .warn = cli_warn};
    options.job.collect = &collect;
    options.job.timeout = options.limits.timeout_seconds;
    options.job.notify = notify;
    options.job.on_progress = show_compile_progress;
    int status = compile(&options);
    compile_job_free(&options.job);
    collect_free(&collect);
    record_options_free(&options.record);
    targets_finish(&options.targets);
    interrupt_die_of(collect.run.interrupt);
    return status;
}

#include "cli/explaining.h"

#include "cli/command.h"
#include "report/json/json.h"

enum {
    KEY_INLINEE = 0x3000,
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct explaining *run = state->input;
    struct error error;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &run->symbol_paths;
        state->child_inputs[1] = &run->options;
        state->child_inputs[2] = &run->targets.settings;
        run->options.select.targets = &run->targets.operands;
    } else if (key != KEY_INLINEE) {
        return ARGP_ERR_UNKNOWN;
    } else if (!filter_add(&run->options.select.pool.selection.filter, FILTER_INLINEE, argument, &error)) {
        argp_error(state, "%s", error.text);
    }
    return 0;
}

const struct argp explaining_parser = {
    .options =
        (const struct argp_option[]){
            {"inlinee", KEY_INLINEE, "GLOB", 0, "Only methods into which a method of this name was inlined", 0}, {0}},
    .parser = parse_option,
    .children =
        (const struct argp_child[]){
            {&symbols_parser, 0, NULL, 0}, {&replay_parser, 0, NULL, 0}, {&target_parser, 0, "For a TARGET:", 2}, {0}},
};

static void suggest_methods(const struct compile_job *job, const struct filter *filter)
{
    AUTO_FREE_BY(string_table_free) struct string_table names = {0};
    for (const struct compile_input *input = job->inputs; input < job->inputs + job->input_count; input++) {
        LIST_EACH (method, input->methods) {
            if (method->reason == NULL)
                string_table_add(&names, method->name);
            else if (compile_filter_takes(filter, method->name) && method->reason != NULL)
                cli_message("%s %s", method->name, method->reason);
        }
    }
    advise_from_names(&names, filter, cli_message);
}

struct symbols *explaining_prepare(struct explaining *run)
{
    bool is_runtimes_code = run->options.jit.name == NULL && run->options.settings.options.count == 0;
    struct targets *targets = &run->targets;
    struct error error = {0};
    if (targets->operands.count > 0 &&
        !(targets_find(targets, &error) &&
          targets_record(targets, &run->options.select.pool, is_runtimes_code, &error))) {
        run->status = cli_fail("%s", error.text);
        if (error.is_no_match)
            suggest_methods(&targets->job, &run->options.select.pool.selection.filter);
        exit(explaining_finish(run));
    }
    LIST_EACH (path, targets->found.symbols)
        text_list_add(&run->symbol_paths, *path);
    return cli_open_symbols(&run->symbol_paths);
}

bool explaining_hides_callees(const struct explaining *run)
{
    return run->targets.operands.count > 0 && !run->options.select.pool.selection.has_numbers;
}

bool explaining_run(struct explaining *run)
{
    struct explain_job *job = &run->job;
    job->pool = &run->options.select.pool;
    job->jit = &run->options.jit;
    job->settings = &run->options.settings;
    job->notify = cli_message;
    struct error error;
    run->status = (int)explain_run(job, &error);
    cli_note_side(&job->result.setup, SIDE_BASE, &run->options.select, job->jit, job->settings);
    if (run->targets.operands.count > 0)
        cli_note_targets(&job->result.setup, &run->targets.settings, &job->pool->selection.filter);
    if (run->status == POOL_FINISHED) {
        run->summary = result_finish(&job->result, &error) ? replay_json(&job->result, &error) : NULL;
        run->status = run->summary != NULL ? result_status(&job->result) : cli_fail("%s", error.text);
        return run->summary != NULL;
    }
    cli_message("%s", error.text);
    if (error.is_no_match)
        advise_on_methods(&job->pool->inputs, &job->pool->selection.filter, job, cli_message);
    return false;
}

void explaining_note_gaps(const struct explaining *run)
{
    static const char *const notes[] = {
        [GAP_SAMPLE_PLACES] =
            "time by line and instruction is shown only for the JIT build and options that were sampled",
        [GAP_NAMES] = "a recording made with --lean has no names of callees and types, and no lines of inlinees",
        [GAP_DEFINITIONS] =
            "a recording of format 1 has no types' names, source lines or time by instruction: record it again",
    };
    if (run->job.gap != GAP_NONE)
        cli_message("%s", notes[run->job.gap]);
}

int explaining_finish(struct explaining *run)
{
    if (run->summary != NULL) {
        fflush(stdout);
        struct document problems = {.is_for_terminal = true};
        summarize_problems(&problems, &run->job.result);
        document_write(&problems, stderr);
        LIST_EACH (warning, run->job.result.setup.warnings)
            cli_message("warning: %s", *warning);
        targets_note_skipped(&run->targets);
    }
    json_decref(run->summary);
    replay_options_free(&run->options);
    result_free(&run->job.result);
    text_list_free(&run->symbol_paths);
    targets_finish(&run->targets);
    return run->status;
}

#include "cli/explaining.h"

#include <inttypes.h>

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
    } else if (key == KEY_INLINEE) {
        if (!filter_add(&run->options.select.pool.selection.filter, FILTER_INLINEE, argument, &error))
            argp_error(state, "%s", error.text);
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

const struct argp explaining_parser = {
    .options =
        (const struct argp_option[]){
            {"inlinee", KEY_INLINEE, "GLOB", 0, "Only methods into which a method of this name was inlined", 0}, {0}},
    .parser = parse_option,
    .children = (const struct argp_child[]){{&symbols_parser, 0, NULL, 0}, {&replay_parser, 0, NULL, 0}, {0}},
};

static void announce_jit(void *state)
{
    const struct chosen_jit *chosen = &((struct explaining *)state)->options.jit;
    if (chosen->reason == NULL)
        return;
    struct buffer text = {0};
    chosen_jit_describe(chosen, &text);
    cli_message("JIT: %s", buffer_text(&text));
    buffer_free(&text);
}

static void watch(void *state, const struct explained *it)
{
    (void)state;
    const struct work_result *work = it->work;
    const struct side_outcome *outcome = &it->replayed.comparison.sides[SIDE_BASE];
    if (outcome->status == STATUS_OK && outcome->code_size == 0)
        cli_message("context %" PRIu64 " has no code, as when it was recorded: %s", work->number, work->name);
    else if (outcome->status == STATUS_OK && it->explanation.instructions == 0 && it->listing.size == 0)
        cli_message("the JIT printed no listing of context %" PRIu64 ": %s", work->number, work->name);
}

json_t *explaining_run(struct explaining *run, struct explain_job job, int *status)
{
    job.pool = &run->options.select.pool;
    job.jit = &run->options.jit;
    job.settings = &run->options.settings;
    job.notify = cli_message;
    job.result = &run->result;
    job.watcher = run;
    job.start = announce_jit;
    job.watch = watch;
    run->result = (struct result){setup_of(RUN_REPLAY), .drops_clean_rows = true};
    struct error error;
    *status = (int)explain_run(&job, &run->gap, &error);
    cli_note_side(&run->result.setup, SIDE_BASE, &run->options.select, job.jit, job.settings);
    if (*status == POOL_FINISHED) {
        json_t *summary = result_finish(&run->result, &error) ? replay_json(&run->result, &error) : NULL;
        *status = summary != NULL ? result_status(&run->result) : cli_fail("%s", error.text);
        return summary;
    }
    cli_message("%s", error.text);
    if (error.is_no_match)
        advise_on_methods(&job.pool->inputs, &job.pool->selection.filter, &job, cli_message);
    return NULL;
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
    if (run->gap != GAP_NONE)
        cli_message("%s", notes[run->gap]);
}

void explaining_finish(struct explaining *run, json_t *summary)
{
    if (summary != NULL) {
        fflush(stdout);
        struct document problems = {.is_for_terminal = true};
        summarize_problems(&problems, &run->result);
        document_write(&problems, stderr);
        LIST_EACH (warning, run->result.setup.warnings)
            cli_message("warning: %s", *warning);
    }
    json_decref(summary);
    replay_options_free(&run->options);
    result_free(&run->result);
    text_list_free(&run->symbol_paths);
}

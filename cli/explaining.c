#include "cli/explaining.h"

#include <inttypes.h>
#include <stdlib.h>

#include "cli/command.h"
#include "cli/replay_summary.h"
#include "shared/format/origin.h"
#include "shared/support/text.h"

enum {
    KEY_INLINEE = 0x3000,
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct explaining *run = state->input;
    if (key == ARGP_KEY_INIT) {
        state->child_inputs[0] = &run->symbol_paths;
        state->child_inputs[1] = &run->options;
    } else if (key == KEY_INLINEE) {
        if (!filter_add(&run->options.select.pool.selection.filter, FILTER_INLINEE, argument, &run->error))
            argp_error(state, "%s", run->error.text);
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

static bool has_wanted_inlinee(const struct filter *filter, const struct explanation *explanation)
{
    for (uint32_t i = 1; i < explanation->frame_count; i++)
        if (filter_takes_inlinee(filter, explanation->frames[i].name))
            return true;
    return !filter_has(filter, FILTER_INLINEE);
}

static bool receive(void *state, const struct work_result *work)
{
    struct explaining *run = state;
    if (work->status == WORK_DAMAGED) {
        cli_message("%s", work->cause);
        replay_totals_add_damage(&run->totals, work);
        return true;
    }
    struct replayed replayed = replayer_read(work);
    const struct side_outcome *outcome = &replayed.comparison.sides[SIDE_BASE];
    struct span printed = replayed.printed[SIDE_BASE], rest = printed;
    struct explanation explanation = {0};
    bool is_explained = run->replayer.compile != NULL && explanation_unpack(&rest, &explanation);
    bool is_wanted = has_wanted_inlinee(&run->options.select.pool.selection.filter, &explanation);
    if (is_wanted || outcome->status != STATUS_OK) {
        run->received++;
        replay_totals_add(&run->totals, work, &replayed, &run->options.jit);
    }
    run->lacks_format_2 |= is_explained && work->context->notes.header.format_version < 2;
    run->is_lean |= is_explained && notes_origin(&work->context->notes).is_lean;
    run->lacks_sample_offsets |= is_explained && work->samples > 0 && explanation.samples == 0;
    if (is_wanted && (is_explained || run->replayer.compile == NULL))
        run->stopped = !run->receive(run, work, rest.size > 0 ? rest : printed, is_explained ? &explanation : NULL);
    if (is_wanted && outcome->status == STATUS_OK && outcome->code_size == 0)
        cli_message("context %" PRIu64 " has no code, as when it was recorded: %s", work->number, work->name);
    else if (is_wanted && outcome->status == STATUS_OK && (is_explained ? explanation.instructions : printed.size) == 0)
        cli_message("the JIT printed no listing of context %" PRIu64 ": %s", work->number, work->name);
    explanation_free(&explanation);
    return !run->stopped;
}

json_t *explaining_run(struct explaining *run, const char *activity, int *status)
{
    run->replayer.jits = &run->options.jit;
    run->replayer.jit_count = 1;
    run->replayer.settings[SIDE_BASE] = run->options.settings;
    run->totals = replay_totals_create(false);
    struct string_table left_out = {0};
    struct pool_job job = {
        .activity = activity,
        .notify = cli_message,
        .jits = &run->options.jit,
        .jit_count = 1,
        .left_out = &left_out,
        .state = run,
        .start = announce_jit,
        .run = replayer_run,
        .receive = receive,
    };
    const struct filter *filter = &run->options.select.pool.selection.filter;
    struct error error;
    *status = (int)pool_run(&run->options.select.pool, &job, &error);
    json_t *summary = cli_describe_replay(&run->options, "");
    replay_totals_finish(&run->totals, summary);
    replay_totals_add_left_out(&left_out, summary);
    string_table_free(&left_out);
    if (*status != 0) {
        cli_message("%s", error.text);
        if (strncmp(error.text, FILTER_NO_MATCH, strlen(FILTER_NO_MATCH)) == 0)
            cli_advise_on_methods(&run->options.select.pool.inputs, filter, &run->options);
    } else if (run->stopped && run->error.text[0] != '\0') {
        *status = cli_fail("%s", run->error.text);
    } else if (run->received == 0 && filter_has(filter, FILTER_INLINEE)) {
        *status = cli_fail(FILTER_NO_MATCH " %s: such a method is called, but the JIT did not inline it",
                           filter_describe(filter, error.text, sizeof error.text));
    } else {
        *status = replay_result_status(summary);
        return summary;
    }
    json_decref(summary);
    return NULL;
}

void explaining_note_gaps(const struct explaining *run)
{
    if (run->lacks_format_2)
        cli_message(
            "a recording of format 1 has no types' names, source lines or time by instruction: record it again");
    else if (run->is_lean)
        cli_message("a recording made with --lean has no names of callees and types, and no lines of inlinees");
    else if (run->lacks_sample_offsets)
        cli_message("time by line and instruction is shown only for the JIT build and options that were sampled");
}

void explaining_finish(struct explaining *run, json_t *summary)
{
    if (summary != NULL) {
        fflush(stdout);
        replay_print_problems(stderr, summary);
        cli_warn_of_jit_options(&run->options.jit, &run->options.settings);
    }
    json_decref(summary);
    replayer_free(&run->replayer);
    replay_options_free(&run->options);
    buffer_free(&run->symbol_paths);
}

void print_short_name(FILE *stream, const char *name)
{
    const char *end = strrchr(name, ')');
    end = end != NULL ? end + 1 : name + strlen(name);
    struct buffer text = {0};
    size_t word = 0;
    for (bool in_method = false; name < end; name++) {
        buffer_append(&text, name, 1);
        if (strchr("[](),:", *name) != NULL) {
            in_method = *name == ':';
            word = text.size;
        } else if (*name == '.' && !in_method && memchr(text.bytes + word, '<', text.size - word) == NULL) {
            text.size = word;
        }
    }
    text_print_safe(stream, text.size > 0 ? buffer_text(&text) : "(no name)");
    buffer_free(&text);
}

void print_source_place(FILE *stream, const struct source_place *source)
{
    const char *name = source->file;
    for (const char *at = name; *at != '\0'; at++)
        name = *at == '/' || (*at == '\\' && strchr(source->file, '/') == NULL) ? at + 1 : name;
    fprintf(stream, "%s:%" PRIu32, name, source->line);
}

void print_source_text(FILE *stream, const struct source_place *source)
{
    const char *text = source_line_text(source, source->line);
    if (text != NULL)
        fprintf(stream, "  %s", text + strspn(text, " \t"));
}

void print_share(FILE *stream, uint64_t part, uint64_t whole)
{
    double percent = whole > 0 ? 100 * (double)part / (double)whole : 0;
    if (part > 0 && percent < 0.05)
        fputs(" <0.1%", stream);
    else
        fprintf(stream, "%5.1f%%", percent);
}

#include <inttypes.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/options.h"
#include "cli/replay_summary.h"
#include "replay/report/replay_totals.h"

enum {
    KEY_DIFFABLE = 0x100,
};

struct disasm {
    struct replayer replayer;
    struct replay_options options;
    FILE *listings;
    struct replay_totals totals;
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    (void)argument;
    struct disasm *disasm = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &disasm->options;
    else if (key == KEY_DIFFABLE)
        disasm->options.settings.listing = LISTING_DIFFABLE;
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp parser = {
    .options = (const struct argp_option[]){{"diffable", KEY_DIFFABLE, NULL, 0, "Leave out addresses", 0}, {0}},
    .parser = parse_option,
    .args_doc = "INPUT...",
    .doc = "Print the JIT's own listing of recorded methods.\v"
           "The inputs and the exit status are as for 'jitrr replay'.\n\n"
           "Example:\n"
           "  jitrr disasm --method 'Program:Main' --tier optimized app.mch\n"
           "  jitrr disasm --hot 3 --jit-option JitDisasmWithCodeBytes=1 app.mch",
    .children = (const struct argp_child[]){{&replay_parser, 0, NULL, 0}, {0}},
};

static void announce_jit(void *state)
{
    const struct chosen_jit *chosen = &((struct disasm *)state)->options.jit;
    if (chosen->reason == NULL)
        return;
    struct buffer text = {0};
    chosen_jit_describe(chosen, &text);
    cli_message("JIT: %s", buffer_text(&text));
    buffer_free(&text);
}

static bool receive(void *state, const struct work_result *work)
{
    struct disasm *disasm = state;
    if (work->status == WORK_DAMAGED) {
        cli_message("%s", work->cause);
        replay_totals_add_damage(&disasm->totals, work);
        return true;
    }
    struct replayed replayed = replayer_read(work);
    const struct side_outcome *outcome = &replayed.comparison.sides[SIDE_BASE];
    jit_output_write(disasm->listings, replayed.printed[SIDE_BASE]);
    if (outcome->status == STATUS_OK && outcome->code_size == 0)
        cli_message("context %" PRIu64 " has no code, as when it was recorded: %s", work->number, work->name);
    else if (outcome->status == STATUS_OK && replayed.printed[SIDE_BASE].size == 0)
        cli_message("the JIT printed no listing of context %" PRIu64 ": %s", work->number, work->name);
    replay_totals_add(&disasm->totals, work, &replayed, &disasm->options.jit);
    return !ferror(disasm->listings);
}

static enum pool_ending run(struct disasm *disasm, struct error *error)
{
    disasm->listings = jit_output_open(&disasm->options.settings, error);
    if (disasm->listings == NULL)
        return POOL_FAILED;
    disasm->replayer = (struct replayer){&disasm->options.jit, 1, .settings = {disasm->options.settings}};
    struct pool_job job = {
        // A pager at the other end of a pipe has the terminal too.
        .activity = lseek(fileno(disasm->listings), 0, SEEK_CUR) >= 0 ? "Listing" : NULL,
        .notify = cli_message,
        .jits = &disasm->options.jit,
        .jit_count = 1,
        .state = disasm,
        .start = announce_jit,
        .run = replayer_run,
        .receive = receive,
    };
    enum pool_ending ending = pool_run(&disasm->options.select.pool, &job, error);
    return jit_output_close(disasm->listings, error) ? ending : POOL_FAILED;
}

int disasm_main(int argc, char **argv)
{
    static struct disasm disasm = {.options.settings.listing = LISTING_PLAIN};
    cli_parse(&parser, argc, argv, 0, &disasm);
    disasm.totals = replay_totals_create(false);
    struct error error;
    int status = (int)run(&disasm, &error);
    json_t *result = cli_describe_replay(&disasm.options, "");
    replay_totals_finish(&disasm.totals, result);
    if (status == 0) {
        fflush(stdout);
        replay_print_problems(stderr, result);
        cli_warn_of_jit_options(&disasm.options.jit, &disasm.options.settings);
        status = replay_result_status(result);
    } else {
        cli_message("%s", error.text);
    }
    json_decref(result);
    replayer_free(&disasm.replayer);
    replay_options_free(&disasm.options);
    return status;
}

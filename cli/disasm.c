#include <unistd.h>

#include "cli/command.h"
#include "cli/explaining.h"

enum {
    KEY_DIFFABLE = 0x100,
    KEY_SOURCE,
};

struct disasm {
    struct explaining run;
    bool shows_source;
    struct disassembly all;
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    (void)argument;
    struct disasm *disasm = state->input;
    enum listing_mode *listing = &disasm->run.options.settings.listing;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &disasm->run;
    else if (key == KEY_DIFFABLE)
        *listing = LISTING_DIFFABLE;
    else if (key == KEY_SOURCE)
        disasm->shows_source = true;
    else if (key != ARGP_KEY_END)
        return ARGP_ERR_UNKNOWN;
    else if ((disasm->shows_source |= disasm->run.symbol_paths.count > 0) && *listing == LISTING_DIFFABLE)
        argp_error(state, "--diffable leaves out the offsets and addresses that --source needs");
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"diffable", KEY_DIFFABLE, NULL, 0, "Leave out addresses", 0},
            {"source", KEY_SOURCE, NULL, 0,
             "Add inlinees, what numbers stand for, samples and, with --symbols or a TARGET, source lines", 0},
            {0},
        },
    .parser = parse_option,
    .args_doc = "INPUT...\nTARGET...",
    .doc = "Print the JIT's own listing of recorded methods, or of a TARGET's. " TARGET_HELP "\v"
           "The inputs and the exit status are as for 'jitrr replay'.\n\n"
           "Examples:\n"
           "  jitrr disasm --source src/Lib/Lib.csproj --method Parser:Next\n"
           "  jitrr disasm --method 'Program:Main' --tier optimized app.mch\n"
           "  jitrr disasm --hot 3 --source --symbols bin/Release app.mch",
    .children = (const struct argp_child[]){{&explaining_parser, 0, NULL, 0}, {0}},
};

static bool add_listing(void *state, const struct explained *it, struct error *error)
{
    struct disasm *disasm = state;
    if (explaining_hides_callees(&disasm->run) && notes_following(&it->work->context->notes) == FOLLOWING_CALLEE)
        return true;
    return (disasm->shows_source ? disassembly_add_with_source : disassembly_add_plain)(&disasm->all, it, error);
}

int disasm_main(int argc, char **argv)
{
    static struct disasm disasm = {.run.options.settings.listing = LISTING_PLAIN};
    struct explaining *run = &disasm.run;
    cli_parse(&parser, argc, argv, 0, &disasm);
    const struct selection *selection = &run->options.select.pool.selection;
    bool is_chosen = filter_has(&selection->filter, FILTER_INLINEE) || filter_has(&selection->filter, FILTER_METHOD) ||
                     selection->hottest > 0;
    struct disassembly *all = &disasm.all;
    *all = (struct disassembly){.symbols = explaining_prepare(run),
                                .labels_namesakes = is_chosen && run->options.settings.listing == LISTING_PLAIN};
    run->job.detail = disasm.shows_source ? DETAIL_LINES : DETAIL_LISTING;
    run->job.receive = add_listing;
    run->job.receiver = &disasm;
    struct error error;
    if ((all->stream = jit_output_open(&run->options.settings, &error)) != NULL) {
        // A pager at the other end of a pipe has the terminal too.
        run->job.activity = lseek(fileno(all->stream), 0, SEEK_CUR) >= 0 ? "Listing" : NULL;
        explaining_run(run);
    }
    if (all->stream == NULL || !disassembly_finish(all, &error) || !jit_output_close(all->stream, &error))
        run->status = cli_fail("%s", error.text);
    if (disasm.shows_source)
        explaining_note_gaps(run);
    symbols_close(all->symbols);
    return explaining_finish(run);
}

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/explaining.h"

enum {
    KEY_DIFFABLE = 0x100,
    KEY_SOURCE,
};

// A listing that waits, because another of its name may follow.
struct held_listing {
    const struct string_row *name;
    char *label;
    struct spooled place;
};

struct disasm {
    struct explaining run; // first, so that its receiver finds the rest
    bool shows_source;
    bool holds;
    struct symbols *symbols;
    FILE *listings;
    LIST(struct held_listing) held;
    struct string_table names;
    struct spool spool;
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
    else if ((disasm->shows_source |= disasm->run.symbol_paths.size > 0) && *listing == LISTING_DIFFABLE)
        argp_error(state, "--diffable leaves out the offsets and addresses that --source needs");
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"diffable", KEY_DIFFABLE, NULL, 0, "Leave out addresses", 0},
            {"source", KEY_SOURCE, NULL, 0,
             "Add inlinees, the classes behind numbers, samples and, with --symbols, source lines", 0},
            {0},
        },
    .parser = parse_option,
    .args_doc = "INPUT...",
    .doc = "Print the JIT's own listing of recorded methods.\v"
           "The inputs and the exit status are as for 'jitrr replay'.\n\n"
           "Example:\n"
           "  jitrr disasm --method 'Program:Main' --tier optimized app.mch\n"
           "  jitrr disasm --hot 3 --source --symbols bin/Release app.mch",
    .children = (const struct argp_child[]){{&explaining_parser, 0, NULL, 0}, {0}},
};

// The label follows the JIT's heading.
static void print_listing(FILE *stream, struct span text, const char *label)
{
    const uint8_t *end = text.size > 0 ? memchr(text.bytes, '\n', text.size) : NULL;
    size_t heading = end != NULL ? (size_t)(end + 1 - text.bytes) : 0;
    jit_output_write(stream, (struct span){text.bytes, heading});
    fputs(heading > 0 ? label : "", stream);
    if (heading < text.size)
        jit_output_write(stream, (struct span){text.bytes + heading, text.size - heading});
}

static bool receive(struct explaining *run, const struct work_result *work, struct span printed,
                    const struct explanation *explanation)
{
    struct disasm *disasm = (struct disasm *)run;
    struct buffer label = {0};
    buffer_printf(&label, "; context %" PRIu64 ", process ", work->number);
    describe_process(work->context, &label);
    buffer_printf(&label, "\n");
    struct held_listing held = {0};
    bool received = true;
    if (disasm->shows_source) {
        print_source_listing(disasm->listings, disasm->symbols, explanation, buffer_text(&label));
    } else if (!disasm->holds) {
        print_listing(disasm->listings, printed, "");
    } else if ((received = spool_append(&disasm->spool, printed, &held.place, &run->error))) {
        held.name = string_table_add(&disasm->names, work->name);
        held.label = must_duplicate(buffer_text(&label));
        LIST_ADD(disasm->held) = held;
    }
    buffer_free(&label);
    return received && !ferror(disasm->listings);
}

static bool print_held(struct disasm *disasm, struct error *error)
{
    struct buffer text = {0};
    bool read = true;
    LIST_EACH (held, disasm->held) {
        read = read && spool_read(&disasm->spool, held->place, &text, error);
        if (read)
            print_listing(disasm->listings, (struct span){text.bytes, text.size},
                          held->name->count > 1 ? held->label : "");
        free(held->label);
    }
    buffer_free(&text);
    free(disasm->held.items);
    string_table_free(&disasm->names);
    spool_free(&disasm->spool);
    return read;
}

// --inlinee needs the explanation to choose by, and the listing as the JIT prints it.
static void list_after_explaining(const struct chosen_jit *jit, const struct jit_settings *settings,
                                  const struct context *context, struct compilation *compilation)
{
    struct buffer packed = {0};
    explain_compile(jit, settings, context, false, compilation, &packed);
    compile_context(jit->jit, settings, context, compilation);
    buffer_append(&packed, compilation->printed.bytes, compilation->printed.size);
    buffer_free(&compilation->printed);
    compilation->printed = packed;
}

int disasm_main(int argc, char **argv)
{
    static struct disasm disasm = {.run = {.options.settings.listing = LISTING_PLAIN, .receive = receive}};
    struct explaining *run = &disasm.run;
    cli_parse(&parser, argc, argv, 0, &disasm);
    const struct selection *selection = &run->options.select.pool.selection;
    bool by_inlinee = filter_has(&selection->filter, FILTER_INLINEE);
    disasm.holds = run->options.settings.listing == LISTING_PLAIN &&
                   (by_inlinee || filter_has(&selection->filter, FILTER_METHOD) || selection->hottest > 0);
    run->replayer.compile = disasm.shows_source ? explain_fully : by_inlinee ? list_after_explaining : NULL;
    disasm.symbols = cli_open_symbols(&run->symbol_paths);
    struct error error;
    int status = 0;
    json_t *summary = NULL;
    // A pager at the other end of a pipe has the terminal too.
    if ((disasm.listings = jit_output_open(&run->options.settings, &error)) != NULL)
        summary = explaining_run(run, lseek(fileno(disasm.listings), 0, SEEK_CUR) >= 0 ? "Listing" : NULL, &status);
    if (disasm.listings == NULL || !print_held(&disasm, &error) || !jit_output_close(disasm.listings, &error))
        status = cli_fail("%s", error.text);
    if (disasm.shows_source)
        explaining_note_gaps(run);
    explaining_finish(run, summary);
    symbols_close(disasm.symbols);
    return status;
}

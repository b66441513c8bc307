#include <inttypes.h>

#include "cli/command.h"
#include "cli/options/options.h"
#include "record/launch/collect.h"
#include "replay/redact/redaction.h"
#include "shared/collection/index.h"
#include "shared/support/text.h"

enum {
    KEY_GOOD_JIT = 0x100,
    KEY_KEEP_NUMBERS,
    KEY_JSON,
};

struct redact {
    struct replay_options options;
    struct chosen_jit jits[2]; // the faulty one, and a good one
    const char *output_path;
    const char *json_path;
    struct redaction redaction;
    struct output *output;
    struct buffer checked; // a line for each context
    uint64_t contexts;
    int status;
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct redact *redact = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &redact->options;
    else if (key == 'o')
        redact->output_path = argument;
    else if (key == KEY_GOOD_JIT)
        redact->jits[1].name = argument;
    else if (key == KEY_KEEP_NUMBERS)
        redact->redaction.keeps_numbers = true;
    else if (key == KEY_JSON)
        redact->json_path = argument;
    else if (key != ARGP_KEY_END)
        return ARGP_ERR_UNKNOWN;
    else if (redact->output_path == NULL)
        argp_error(state, "name the file to write with -o");
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"output", 'o', "FILE", 0, "The collection to write", 0},
            {"good-jit", KEY_GOOD_JIT, "JIT", 0,
             "A JIT without the fault, which must still replay it (default: the newest installed)", 0},
            {"keep-numbers", KEY_KEEP_NUMBERS, NULL, 0, "Leave the numbers in the IL, for a fault that depends on them",
             0},
            {"json", KEY_JSON, "FILE", 0, "Write how much was replaced, and all that was kept", 0},
            {0},
        },
    .parser = parse_option,
    .args_doc = "-o FILE INPUT...",
    .doc = "Replace the names, literals and static values in recorded methods, and keep their fault.\v"
           "Each step is checked by replay. What had to stay is listed. The IL, and so the logic, remains.\n\n"
           "Exit status: 0 the file is written. A context that does not replay as recorded gives what 'jitrr replay "
           "--verify' would, and nothing is written.\n\n"
           "Example:\n"
           "  jitrr redact -o public.mc --jit 10.0.0 --good-jit 10.0.12 bug/repro.mc",
    .children = (const struct argp_child[]){{&replay_parser, 0, NULL, 0}, {0}},
};

// Redaction starts processes of its own.
static void run_nothing(void *state, const struct context *context, struct buffer *result)
{
    (void)state, (void)context, (void)result;
}

static bool receive(void *state, const struct work_result *work)
{
    struct redact *redact = state;
    struct redaction *redaction = &redact->redaction;
    if (work->status == WORK_DAMAGED) {
        redact->status = cli_fail("%s", work->cause);
        return false;
    }
    struct error error;
    redact->status = (int)redaction_run(redaction, work->context, &error);
    if (redact->status != 0) {
        cli_message("cannot redact context %" PRIu64 ", %s: %s", work->number, work->name, error.text);
        return false;
    }
    redact->contexts++;
    struct context redacted;
    context_open(&redacted, redaction->context.bytes, redaction->context.size, CHECK_FRAMING, &error);
    output_write_context(redact->output, &redacted, false);
    AUTO_FREE char *line =
        redaction->original.ending == REHEARSAL_COMPILED
            ? must_duplicate("its code is the same, but for the values that were replaced")
            : must_format("the JIT still %s%s", redaction->original.ending == REHEARSAL_FAILED ? "fails: " : "",
                          redaction->original.message);
    AUTO_FREE char *whole =
        must_format("%s is now %s: %s.", work->name, notes_text(&redacted.notes, NOTE_METHOD_NAME), line);
    text_append_safe(&redact->checked, whole, strlen(whole));
    buffer_append(&redact->checked, "\n", 1);
    return true;
}

static void print_summary(struct redact *redact)
{
    const struct redaction *redaction = &redact->redaction;
    printf("%s\nNames and values replaced: %" PRIu64 ". Answers dropped: %" PRIu64 ".\n", buffer_text(&redact->checked),
           redaction->replaced, redaction->dropped);
    size_t core_count = 0;
    printf("\nKept:\n");
    for (size_t i = 0; i < redaction->kept.count; i++) {
        const struct string_row *kept = redaction->kept.rows[i];
        if (redaction_keeps_for_core(kept))
            core_count++;
        else
            printf("  %s: %s\n", kept->text, (const char *)kept->value);
    }
    printf("  names of the core library, which --json lists: %zu\n\n"
           "The IL's logic remains: a reader can follow what each method and its inlinees compute.\n"
           "So do numbers from -128 to 32, the lengths of literals, the layouts of types and profile "
           "counts.\n"
           "'jitrr mcs disclose' and 'jitrr mcs ildump' show what the file holds.\n",
           core_count);
}

static bool save_json(const struct redact *redact, struct error *error)
{
    const struct redaction *redaction = &redact->redaction;
    json_t *kept = json_array();
    for (size_t i = 0; i < redaction->kept.count; i++)
        json_array_append_new(kept, json_pack("{s:o, s:s}", "text", json_safe_text(redaction->kept.rows[i]->text),
                                              "reason", redaction->kept.rows[i]->value));
    json_auto_t *object =
        json_pack("{s:I, s:I, s:I, s:o}", "contexts", (json_int_t)redact->contexts, "replaced",
                  (json_int_t)redaction->replaced, "dropped", (json_int_t)redaction->dropped, "kept", kept);
    return redact->json_path == NULL || cli_save_json(redact->json_path, object, error);
}

static int run(struct redact *redact)
{
    struct pool_options *pool = &redact->options.select.pool;
    pool->workers = 0;
    redact->jits[0].name = redact->options.jit.name;
    struct redaction *redaction = &redact->redaction;
    redaction->jit = &redact->jits[0];
    redaction->good_jit = &redact->jits[1];
    redaction->notify = cli_message;
    redaction->settings = &redact->options.settings;
    redaction->timeout_seconds = pool->timeout_seconds;
    struct pool_job job = {.activity = "Redacting",
                           .reads_results = true,
                           .notify = cli_message,
                           .jits = redact->jits,
                           .jit_count = redact->jits[1].name != NULL ? 2 : 1,
                           .state = redact,
                           .run = run_nothing,
                           .receive = receive};
    struct error error;
    enum pool_ending ending = pool_run(pool, &job, &error);
    if (ending != POOL_FINISHED) {
        cli_message("%s", error.text);
        return (int)ending;
    }
    if (redact->status != 0)
        return redact->status;
    if (!save_json(redact, &error))
        return cli_fail("%s", error.text);
    struct output *whole = redact->output;
    redact->output = NULL;
    if (!output_commit(whole, &error))
        return cli_fail("%s", error.text);
    // An index of the file that this one replaces could have the identities of the originals.
    AUTO_FREE char *old_index = index_find(redact->output_path);
    if (old_index != NULL)
        system_file_remove(old_index);
    return 0;
}

// A stream could not be taken back, and may be the one that gets the summary, which has the old names.
static bool open_output(struct redact *redact, struct error *error)
{
    redact->output = output_open_collection(redact->output_path, error);
    return redact->output != NULL &&
           (output_draft_path(redact->output) != NULL ||
            error_set(error, "-o must name an ordinary file, and %s is none", redact->output_path));
}

int redact_main(int argc, char **argv)
{
    static struct redact redact;
    cli_parse(&parser, argc, argv, 0, &redact);
    const struct inputs *inputs = &redact.options.select.pool.inputs;
    struct error error;
    bool is_ready = inputs_spare(inputs, redact.output_path, &error) &&
                    inputs_spare(inputs, redact.json_path, &error) && open_output(&redact, &error) &&
                    output_is_writable(redact.json_path, &error);
    int status = is_ready ? run(&redact) : cli_fail("%s", error.text);
    if (status == 0)
        print_summary(&redact);
    else
        cli_message("%s was not written", redact.output_path);
    output_discard(redact.output);
    buffer_free(&redact.checked);
    redaction_free(&redact.redaction);
    for (size_t i = 0; i < COUNT_OF(redact.jits); i++)
        chosen_jit_free(&redact.jits[i]);
    replay_options_free(&redact.options);
    return status;
}

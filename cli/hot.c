#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/param.h>

#include "cli/command.h"
#include "cli/options/options.h"
#include "report/explain/explain.h"
#include "report/explain/time.h"

enum {
    KEY_TOP = 0x2000,
    KEY_JSON,
    DEFAULT_TOP = 25,
    BAR_WIDTH = 20,
    PARTS_FOR_A_CALLER = 100, // it is listed for what it calls when that is more than one such part of the run
};

struct hot_options {
    struct inputs inputs;
    struct hot_ranking ranking;
    size_t top;
    const char *json_path;
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct hot_options *options = state->input;
    struct error error;
    switch (key) {
    case ARGP_KEY_INIT:
        state->child_inputs[0] = &options->ranking.filter;
        return 0;
    case KEY_TOP:
        options->top = (size_t)cli_number(state, "--top", argument, 0, LONG_MAX);
        return 0;
    case KEY_JSON:
        options->json_path = argument;
        return 0;
    case ARGP_KEY_ARG:
        if (!inputs_add(&options->inputs, argument, &error))
            exit(cli_fail("%s", error.text));
        return 0;
    case ARGP_KEY_NO_ARGS:
        argp_error(state, "no INPUT was given");
        return EINVAL;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"top", KEY_TOP, "N", 0, "List this many methods (default: 25); 0 lists all", 0},
            {"json", KEY_JSON, "FILE", 0, "Also write the whole ranking as JSON; '-' writes it in place of the list",
             0},
            {0},
        },
    .parser = parse_option,
    .args_doc = "INPUT...",
    .doc = "Rank recorded methods by the CPU time that was sampled in them.\v"
           "Example:\n"
           "  jitrr collect --sample -o app.mch -- dotnet app.dll\n"
           "  jitrr hot app.mch\n"
           "  jitrr disasm --hot 1 app.mch",
    .children = (const struct argp_child[]){{&recorded_filter_parser, 0, NULL, 0}, {0}},
};

static int tier_width(const struct hot_ranking *ranking, const uint32_t *order, size_t count)
{
    size_t width = strlen("Tier");
    for (size_t i = 0; i < count; i++)
        width = MAX(width, strlen(tier_name(ranking->methods.items[order[i]].tier)));
    return (int)width;
}

// `figure` is the offset in a method of the count that they are in the order of.
static void print_methods(const struct hot_ranking *ranking, const uint32_t *order, size_t count, const char *heading,
                          size_t figure)
{
    int width = tier_width(ranking, order, count);
    double whole = (double)MAX(ranking->tally.totals.samples, 1), largest = 1;
    printf("%6s  %-*s  %8s  %6s  %7s  %-*s  Method\n", heading, BAR_WIDTH, "", "Samples", "Total", "Context", width,
           "Tier");
    for (size_t i = 0; i < count; i++) {
        const struct hot_method *method = &ranking->methods.items[order[i]];
        uint64_t samples = load_u64((const char *)method + figure);
        largest = MAX(largest, (double)samples);
        char bar[BAR_WIDTH + 1] = {samples > 0 ? '#' : '\0'}, lead[128];
        memset(bar, '#', (size_t)((double)BAR_WIDTH * (double)samples / largest + 0.5));
        int indent = printf("%5.1f%%  %-*s  %8" PRIu64 "  %5.1f%%  %7" PRIu64 "  %-*s  ", 100 * (double)samples / whole,
                            BAR_WIDTH, bar, samples, 100 * (double)method->total / whole, method->context, width,
                            tier_name(method->tier));
        puts(method->name);
        snprintf(lead, sizeof lead, "%*s  called by ", indent, "");
        time_print_callers(stdout, lead, ranking, method);
    }
}

static int compare_outside(const void *left, const void *right, void *methods)
{
    const struct hot_method *a = (const struct hot_method *)methods + *(const uint32_t *)left;
    const struct hot_method *b = (const struct hot_method *)methods + *(const uint32_t *)right;
    return a->outside != b->outside ? ORDER(b->outside, a->outside) : ORDER(a->context, b->context);
}

static void print_tables(const struct hot_ranking *ranking, size_t top)
{
    size_t limit = top > 0 ? top : SIZE_MAX;
    LIST(uint32_t) callers = {0};
    LIST_EACH (number, ranking->order)
        if (ranking->methods.items[*number].outside > ranking->tally.totals.samples / PARTS_FOR_A_CALLER)
            LIST_ADD(callers) = *number;
    LIST_SORT_WITH(callers, compare_outside, ranking->methods.items);
    puts("");
    print_methods(ranking, ranking->order.items, MIN(limit, ranking->order.count), "Own",
                  offsetof(struct hot_method, samples));
    if (limit < ranking->order.count)
        printf("and %zu more; --top 0 lists them all\n", ranking->order.count - limit);
    if (callers.count > 0) {
        puts("\nTime in helpers, the collector and other code with no context, by the method that called it:");
        print_methods(ranking, callers.items, MIN(limit, callers.count), "Share", offsetof(struct hot_method, outside));
    }
    LIST_FREE(callers);
}

static void print_ranking(const struct hot_ranking *ranking, size_t top)
{
    time_print(stdout, &ranking->tally);
    if (ranking->order.count > 0)
        print_tables(ranking, top);
    else if (ranking->tally.totals.samples == 0)
        cli_message("the program was too brief or, with --sample=manual, never called jitrr_sample_start");
    else
        cli_message("no sample fell in these methods");
    if (ranking->tally.totals.precompiled > ranking->tally.in_contexts)
        cli_message(
            "precompiled code took more time than these methods; 'collect --all-methods' has the JIT compile it");
}

static bool write_json(const struct hot_ranking *ranking, const char *path, struct error *error)
{
    json_t *object = time_to_json(&ranking->tally), *methods = json_array();
    LIST_EACH (number, ranking->order) {
        const struct hot_method *method = &ranking->methods.items[*number];
        json_t *entry = json_pack("{s:s, s:s}", "name", method->name, "tier", tier_name(method->tier));
        json_set_count(entry, "samples", method->samples);
        json_set_count(entry, "context", method->context);
        json_array_append_new(methods, time_with_calls(entry, ranking, method));
    }
    json_object_set_new(object, "methods", methods);
    bool written = cli_save_json(path, object, error);
    json_decref(object);
    return written;
}

static int run(const struct hot_options *options, struct hot_ranking *ranking)
{
    struct error error;
    if (!inputs_spare(&options->inputs, options->json_path, &error) ||
        !hot_ranking_read(ranking, &options->inputs, (struct reader_options){.check = CHECK_INPUTS, .warn = cli_warn},
                          &error))
        return cli_fail("%s", error.text);
    hot_ranking_finish(ranking);
    if (ranking->counts.contexts > 0 && ranking->tally.runs == 0)
        return cli_fail("%s no samples: " SAMPLES_ADVICE,
                        options->inputs.count == 1 ? "the collection has" : "the collections have");
    if (ranking->matched == 0 && !filter_is_empty(&ranking->filter)) {
        cli_message(FILTER_NO_MATCH " %s", filter_describe(&ranking->filter, error.text, sizeof error.text));
        advise_on_methods(&options->inputs, &ranking->filter, NULL, cli_message);
        return EXIT_ERROR;
    }
    if (ranking->counts.contexts > 0 && (options->json_path == NULL || strcmp(options->json_path, "-") != 0))
        print_ranking(ranking, options->top);
    if (options->json_path != NULL && !write_json(ranking, options->json_path, &error))
        return cli_fail("%s", error.text);
    return ranking->counts.damaged > 0 ? EXIT_ERROR : 0;
}

int hot_main(int argc, char **argv)
{
    struct hot_options options = {.top = DEFAULT_TOP};
    cli_parse(&parser, argc, argv, 0, &options);
    int status = run(&options, &options.ranking);
    hot_ranking_free(&options.ranking);
    inputs_free(&options.inputs);
    return status;
}

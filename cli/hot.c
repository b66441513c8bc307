#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>

#include "cli/command.h"
#include "cli/options/options.h"
#include "report/explain/explain.h"
#include "shared/collection/hot_methods.h"

enum {
    KEY_TOP = 0x2000,
    KEY_JSON,
    DEFAULT_TOP = 25,
    BAR_WIDTH = 20,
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

static double ratio(uint64_t part, uint64_t whole)
{
    return whole > 0 ? (double)part / (double)whole : 0;
}

static double interval_milliseconds(const struct sample_totals *totals)
{
    return ratio(totals->cpu_nanoseconds, totals->samples) / 1e6;
}

static uint64_t remainder_of(uint64_t whole, uint64_t part)
{
    return whole > part ? whole - part : 0;
}

// In compiled code whose context was filtered out or left behind.
static uint64_t unrecorded_samples(const struct sample_tally *tally)
{
    const struct sample_totals *totals = &tally->totals;
    return remainder_of(remainder_of(remainder_of(totals->samples, totals->precompiled), totals->native),
                        tally->in_contexts);
}

static uint64_t library_samples(const struct sample_tally *tally)
{
    return remainder_of(remainder_of(tally->totals.native, tally->in_jit), tally->in_runtime);
}

static void print_totals(const struct hot_ranking *ranking)
{
    const struct sample_tally *tally = &ranking->tally;
    const struct sample_totals *totals = &tally->totals;
    printf("%" PRIu64 " sample%s from %zu process%s", totals->samples, totals->samples == 1 ? "" : "s", tally->runs,
           tally->runs == 1 ? "" : "es");
    if (totals->samples == 0) {
        puts("");
        return;
    }
    printf(", one for each %.1f ms of CPU time\n", interval_milliseconds(totals));
    printf("%.1f%% in recorded methods, ", 100 * ratio(tally->in_contexts, totals->samples));
    if (unrecorded_samples(tally) > 0)
        printf("%.1f%% in other compiled methods, ", 100 * ratio(unrecorded_samples(tally), totals->samples));
    printf("%.1f%% in precompiled code, %.1f%% in native code\n", 100 * ratio(totals->precompiled, totals->samples),
           100 * ratio(totals->native, totals->samples));
    if (!ranking->tally.lacks_native_parts && totals->native > 0)
        printf("native code: %.1f%% in the JIT, %.1f%% in the runtime, %.1f%% in other libraries\n",
               100 * ratio(tally->in_jit, totals->samples), 100 * ratio(tally->in_runtime, totals->samples),
               100 * ratio(library_samples(tally), totals->samples));
}

static void print_methods(const struct hot_ranking *ranking, size_t top)
{
    size_t count = top > 0 && top < ranking->methods.count ? top : ranking->methods.count;
    int tier_width = (int)strlen("Tier");
    for (size_t i = 0; i < count; i++)
        if ((int)strlen(tier_name(ranking->methods.items[i].tier)) > tier_width)
            tier_width = (int)strlen(tier_name(ranking->methods.items[i].tier));
    printf("\n%6s  %-*s  %8s  %7s  %-*s  Method\n", "Share", BAR_WIDTH, "", "Samples", "Context", tier_width, "Tier");
    for (size_t i = 0; i < count; i++) {
        const struct hot_method *method = &ranking->methods.items[i];
        char bar[BAR_WIDTH + 1] = "#";
        double length = ratio(method->samples, ranking->methods.items[0].samples);
        memset(bar, '#', (size_t)((double)BAR_WIDTH * length + 0.5));
        printf("%5.1f%%  %-*s  %8" PRIu64 "  %7" PRIu64 "  %-*s  %s\n",
               100 * ratio(method->samples, ranking->tally.totals.samples), BAR_WIDTH, bar, method->samples,
               method->context, tier_width, tier_name(method->tier), method->name);
    }
    if (count < ranking->methods.count)
        printf("and %zu more; --top 0 lists them all\n", ranking->methods.count - count);
}

static void print_ranking(const struct hot_ranking *ranking, size_t top)
{
    print_totals(ranking);
    if (ranking->methods.count > 0)
        print_methods(ranking, top);
    else if (ranking->tally.totals.samples == 0)
        cli_message("the program was too brief or, with --sample=manual, never called jitrr_sample_start");
    else
        cli_message("no sample fell in these methods");
    if (ranking->tally.totals.precompiled > ranking->tally.in_contexts)
        cli_message(
            "precompiled code took more time than these methods; 'collect --all-methods' has the JIT compile it");
}

static json_int_t json_count(uint64_t count)
{
    return count < INT64_MAX ? (json_int_t)count : INT64_MAX;
}

static bool write_json(const struct hot_ranking *ranking, const char *path, struct error *error)
{
    json_t *methods = json_array();
    LIST_EACH (method, ranking->methods)
        json_array_append_new(methods, json_pack("{s:s, s:s, s:I, s:I}", "name", method->name, "tier",
                                                 tier_name(method->tier), "samples", json_count(method->samples),
                                                 "context", json_count(method->context)));
    const struct sample_totals *totals = &ranking->tally.totals;
    json_t *object = json_pack("{s:I, s:I, s:I, s:I, s:f, s:I, s:o}", "samples", json_count(totals->samples),
                               "precompiled", json_count(totals->precompiled), "native", json_count(totals->native),
                               "unrecorded", json_count(unrecorded_samples(&ranking->tally)), "interval_ms",
                               round(1000 * interval_milliseconds(totals)) / 1000, "processes",
                               json_count(ranking->tally.runs), "methods", methods);
    if (!ranking->tally.lacks_native_parts)
        json_object_update_new(object, json_pack("{s:I, s:I, s:I}", "native_jit", json_count(ranking->tally.in_jit),
                                                 "native_runtime", json_count(ranking->tally.in_runtime),
                                                 "native_libraries", json_count(library_samples(&ranking->tally))));
    bool written = cli_save_json(path, object, error);
    json_decref(object);
    return written;
}

static int run(const struct hot_options *options, struct hot_ranking *ranking)
{
    struct error error;
    if (!inputs_spare(&options->inputs, options->json_path, &error) ||
        !hot_ranking_read(ranking, &options->inputs, cli_warn, &error))
        return cli_fail("%s", error.text);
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

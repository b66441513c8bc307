#include <limits.h>

#include "cli/command.h"
#include "cli/explaining.h"

enum {
    KEY_JSON = 0x100,
    KEY_TOP,
    KEY_ALL_INLINES,
    DEFAULT_TOP = 10,
};

struct explain {
    struct explaining run;
    struct survey survey;
    struct report_files files;
    long top; // -1 unless given
    bool shows_all_inlines;
    struct output *page;
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct explain *explain = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &explain->run;
    else if (key == KEY_TOP)
        explain->top = cli_number(state, "--top", argument, 0, LONG_MAX);
    else if (key == KEY_ALL_INLINES)
        explain->shows_all_inlines = true;
    else if (key != 'o' && key != KEY_JSON)
        return ARGP_ERR_UNKNOWN;
    else if (argument[0] == '\0')
        argp_error(state, "the name of an output is empty");
    else
        *(key == 'o' ? &explain->files.folder : &explain->files.json_path) = argument;
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"output", 'o', "DIR", 0, "Write index.html, a page to browse the methods, to DIR", 0},
            {"json", KEY_JSON, "FILE", 0, "Write every method's explanation; '-' writes it in place of the text", 0},
            {"top", KEY_TOP, "N", 0,
             "Print the N hottest methods; 0 prints all (default: all that were chosen by name or number, or else 10)",
             0},
            {"all-inlines", KEY_ALL_INLINES, NULL, 0,
             "Print each of the framework's inlinees, and do not fold them into the line that calls them", 0},
            {0},
        },
    .parser = parse_option,
    .args_doc = "INPUT...\nTARGET...",
    .doc = "Say what the JIT made of recorded methods: inlines, calls, allocations, range checks, and where the time "
           "goes. " TARGET_HELP " None of its code runs.\v"
           "The inputs and the exit status are as for 'jitrr replay'.\n\n"
           "Examples:\n"
           "  jitrr explain src/Lib/Lib.csproj --method Parser:Next\n"
           "  jitrr collect --sample -o app.mch -- dotnet bin/Release/net10.0/app.dll\n"
           "  jitrr explain --symbols bin/Release --method Parser:Next --tier optimized app.mch\n"
           "  jitrr explain --symbols bin/Release -o report app.mch",
    .children = (const struct argp_child[]){{&explaining_parser, 0, NULL, 0}, {0}},
};

static bool open_outputs(struct explain *explain, struct error *error)
{
    if (!report_files_open(&explain->files, &explain->run.options.select.pool.inputs, error))
        return false;
    if (explain->files.folder == NULL)
        return true;
    char *path = must_format("%s/index.html", explain->files.folder);
    explain->page = output_open(path, error);
    free(path);
    return explain->page != NULL;
}

static bool chooses_methods(const struct selection *selection)
{
    return selection->has_numbers || selection->hottest > 0 || filter_has(&selection->filter, FILTER_METHOD) ||
           filter_has(&selection->filter, FILTER_INLINEE);
}

static bool report(struct explain *explain, struct error *error)
{
    bool is_chosen = chooses_methods(&explain->run.options.select.pool.selection);
    size_t top = explain->top > 0                ? (size_t)explain->top
                 : explain->top == 0             ? SIZE_MAX
                 : explain->files.folder != NULL ? 0
                 : is_chosen                     ? SIZE_MAX
                                                 : DEFAULT_TOP;
    bool json_takes_stdout = report_files_take_stdout(&explain->files);
    struct survey_report data = {&explain->survey, explain->run.summary,
                                 explain->run.job.result.setup.sides[SIDE_BASE].explain_command};
    if (!survey_finish(&explain->survey, &explain->run.job, error) ||
        !report_fill(&explain->files.json, survey_write_json, &data, error) ||
        !report_fill(&explain->page, survey_write_page, &data, error) ||
        (!json_takes_stdout && !survey_print(stdout, &explain->survey, top, explain->shows_all_inlines, error)))
        return false;
    if (explain->files.folder != NULL)
        fprintf(json_takes_stdout ? stderr : stdout, "Open %s/index.html\n", explain->files.folder);
    explaining_note_gaps(&explain->run);
    return true;
}

int explain_main(int argc, char **argv)
{
    static struct explain explain = {
        .run.job = {.receive = survey_add, .receiver = &explain.survey, .activity = "Explaining"}, .top = -1};
    cli_parse(&parser, argc, argv, 0, &explain);
    explain.survey.symbols = explaining_prepare(&explain.run);
    explain.survey.graph.framework = explain.run.targets.apart;
    const struct selection *selection = &explain.run.options.select.pool.selection;
    explain.survey.lists_callees = !explaining_hides_callees(&explain.run) &&
                                   (chooses_methods(selection) || filter_has(&selection->filter, FILTER_ASSEMBLY));
    explain.run.job.detail = explain.files.folder != NULL ? DETAIL_LINES : DETAIL_SITES;
    struct error error;
    if (!open_outputs(&explain, &error) || (explaining_run(&explain.run) && !report(&explain, &error)))
        explain.run.status = cli_fail("%s", error.text);
    report_files_close(&explain.files);
    output_discard(explain.page);
    survey_free(&explain.survey);
    return explaining_finish(&explain.run);
}

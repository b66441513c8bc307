// jitrr check
#include "replay/check/check.h"

#include "cli/command.h"
#include "cli/options/options.h"
#include "cli/options/targets.h"
#include "report/check/notices.h"
#include "shared/support/files.h"

enum {
    KEY_FORBID = 0x100,
    KEY_JSON,
    KEY_IF_ANY,
};

struct checking {
    struct targets targets;
    struct pool_options pool;
    struct text_list symbol_paths;
    struct report_files files;
    struct check check;
};

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct checking *it = state->input;
    if (key == ARGP_KEY_INIT) {
        void *inputs[] = {&it->targets.settings, &it->targets.job, &it->symbol_paths, &it->pool,
                          &it->pool.selection.filter};
        memcpy((void *)state->child_inputs, (void *)inputs, sizeof inputs);
    } else if (key == KEY_FORBID) {
        it->check.forbidden |= cli_kinds(state, "--forbid", argument);
    } else if (key == KEY_IF_ANY) {
        it->check.notices.needs_no_rule = true;
    } else if (key == ARGP_KEY_ARG) {
        text_list_add(&it->targets.operands, argument);
    } else if (key == ARGP_KEY_NO_ARGS) {
        argp_error(state, "name a project, a solution, an assembly, a folder of build output or a package");
    } else if (key != 'o' && key != KEY_JSON) {
        return ARGP_ERR_UNKNOWN;
    } else if (argument[0] == '\0') {
        argp_error(state, "the name of an output is empty");
    } else {
        *(key == 'o' ? &it->files.folder : &it->files.json_path) = argument;
    }
    return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"forbid", KEY_FORBID, "KIND,...", 0,
             "Forbid these in every method that the filter takes: allocation, range_check, call, indirect_call, cast, "
             "store_check, write_barrier, class_init, generic_lookup, division, struct_copy, zeroing, lock, "
             "unoptimized, or all",
             0},
            {"if-any", KEY_IF_ANY, NULL, 0, "Succeed if the TARGET has no rule, as one framework's build may not", 0},
            {"output", 'o', "DIR", 0, "Write summary.md and check.sarif to DIR", 0},
            {"json", KEY_JSON, "FILE", 0, "Write the whole result to FILE", 0},
            {0},
        },
    .parser = parse_option,
    .args_doc = "TARGET...",
    .doc = "Hold the code that the JIT makes to the rules in its source. None of the code runs. " TARGET_HELP "\v"
           "A rule is a comment. On a line of its own it covers the method that holds or follows it, and at the end of "
           "a line it covers that line:\n"
           "  // jitrr: forbid allocation, indirect_call\n"
           "  // jitrr: allow allocation: rare in real input\n\n"
           "Examples:\n"
           "  jitrr check Lib.sln\n"
           "  jitrr check --forbid allocation --method 'Parser:*' --exclude Parser:ToString Lib.dll\n\n"
           "Exit status: 0 every rule holds, 2 a violation, 255 a rule could not be checked, or there is none.",
    .children = (const struct argp_child[]){{&target_parser, 0, NULL, 0},
                                            {&instantiate_parser, 0, NULL, 0},
                                            {&symbols_parser, 0, NULL, 0},
                                            {&workers_parser, 0, NULL, 0},
                                            {&filter_parser, 0, "Which methods:", 2},
                                            {0}},
};

static bool read_rules(struct checking *it, struct error *error)
{
    struct target *found = &it->targets.found;
    struct inputs inputs = {0};
    LIST_EACH (path, found->assemblies)
        LIST_ADD(inputs) = (struct input){.path = *path};
    LIST_EACH (path, it->targets.operands)
        LIST_ADD(inputs) = (struct input){.path = *path};
    bool is_well = report_files_open(&it->files, &inputs, error);
    LIST_FREE(inputs);
    target_add_neighbours(found);
    LIST_EACH (path, found->symbols) {
        text_list_add(&it->symbol_paths, *path);
        if (path_ends_with(*path, ".dll") || path_ends_with(*path, ".exe"))
            check_count_as_own(&it->check, *path);
    }
    if (is_well)
        it->check.rules.symbols = it->check.survey.symbols = cli_open_symbols(&it->symbol_paths);
    LIST_EACH (path, found->assemblies)
        is_well = is_well && check_add_assembly(&it->check, *path, &it->pool.selection.filter, error);
    LIST_EACH (left, found->left_out) {
        if (is_well && filter_takes_assembly(&it->pool.selection.filter, left->assembly))
            LIST_EACH (path, left->sources)
                check_add_left_out(&it->check, *path, left->project, left->reason);
    }
    return is_well;
}

// Of a method that was compiled, its context tells whether the filter takes it.
static void list_methods(struct checked_assembly *assembly, const struct compile_job *job, const struct filter *filter)
{
    for (const struct compile_input *input = job->inputs; input < job->inputs + job->input_count; input++) {
        if (strcmp(input->path, assembly->path) != 0 || assembly->methods.count > 0)
            continue;
        LIST_EACH (method, input->methods)
            LIST_ADD(assembly->methods) = (struct checked_method){
                method->token, method->name, method->is_compiled ? NULL : method->reason,
                .is_taken =
                    filter_is_empty(filter) || (!method->is_compiled && compile_filter_takes(filter, method->name))};
    }
}

static bool run(struct checking *it, struct error *error)
{
    if (!targets_find(&it->targets, error) || !read_rules(it, error))
        return false;
    if (!check_has_rules(&it->check))
        return true;
    // --if-any excuses a TARGET without rules, and not a filter that takes none of them.
    it->check.notices.needs_no_rule = false;
    struct pool_options recorded = it->pool;
    if (!it->check.needs_all)
        recorded.selection.filter = it->check.needed;
    bool is_recorded = targets_record(&it->targets, &recorded, true, error);
    it->check.survey.graph.framework = it->targets.apart;
    it->pool.inputs = recorded.inputs;
    LIST_EACH (assembly, it->check.assemblies)
        list_methods(assembly, &it->targets.job, &it->pool.selection.filter);
    if (is_recorded)
        return check_run(&it->check, &it->pool, error) == POOL_FINISHED;
    // The methods that could not be compiled may be why there is no recording, and their rules are to say so.
    if (it->targets.job.reasons.count > 0)
        cli_message("%s", error->text);
    return it->targets.job.reasons.count > 0;
}

int check_main(int argc, char **argv)
{
    static struct checking it = {.targets.settings.lists_left_out = true, .check.rules.is_for_check = true};
    cli_parse(&parser, argc, argv, 0, &it);
    it.check.lists_calls = it.files.json_path != NULL;
    struct error error;
    bool is_done = run(&it, &error);
    if (is_done) {
        check_finish(&it.check);
        notices_print(report_files_take_stdout(&it.files) ? stderr : stdout, &it.check.notices);
        is_done = notices_write(&it.files, &it.check.notices, &error);
    }
    int status = is_done ? notices_status(&it.check.notices) : cli_fail("%s", error.text);
    report_files_close(&it.files);
    check_free(&it.check);
    inputs_free(&it.pool.inputs);
    selection_free(&it.pool.selection);
    text_list_free(&it.symbol_paths);
    targets_finish(&it.targets);
    return status;
}

#include "replay/compare/builds/recordings.h"

#include "replay/compare/jits/asmdiffs.h"
#include "replay/compare/live_options.h"
#include "replay/explain/rules/rules.h"
#include "replay/jit/installed_jits.h"
#include "shared/dotnet/dotnet_install.h"
#include "shared/support/files.h"

// The assemblies that both sides have, but not in the same builds.
static void find_rebuilt(struct string_table *rebuilt, struct catalog catalogs[SIDE_COUNT])
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct string_table *own = &catalogs[side].modules, *theirs = &catalogs[SIDE_DIFF - side].modules;
        for (size_t i = 0; i < own->count; i++) {
            const char *build = own->rows[i]->text;
            AUTO_FREE char *assembly = must_format("%.*s", (int)strcspn(build, "\n"), build);
            if (string_table_find(theirs, assembly) != NULL && string_table_find(theirs, build) == NULL)
                string_table_add(rebuilt, assembly);
        }
    }
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < catalogs[side].methods.count; i++) {
            struct method_entry *method = catalogs[side].methods.rows[i]->value;
            method->is_rebuilt = string_table_find(rebuilt, method->assembly) != NULL;
        }
    }
}

// Whether the diff has an assembly that is new. In a run, one may only have happened to be loaded.
static bool mark_new_assemblies(struct catalog catalogs[SIDE_COUNT])
{
    bool has_new = false;
    for (size_t i = 0; catalogs_are_whole(catalogs) && i < catalogs[SIDE_DIFF].methods.count; i++) {
        struct method_entry *method = catalogs[SIDE_DIFF].methods.rows[i]->value;
        if (!method->is_callee && method->token != 0 &&
            string_table_find(&catalogs[SIDE_BASE].modules, method->assembly) == NULL)
            has_new = method->is_rebuilt = true;
    }
    return has_new;
}

// The compared methods need not name the core library. The JIT that came with it then tells.
static bool frameworks_differ(const struct catalog catalogs[SIDE_COUNT], const struct string_table *rebuilt)
{
    const char *core = "System.Private.CoreLib";
    const struct catalog *base = &catalogs[SIDE_BASE], *diff = &catalogs[SIDE_DIFF];
    if (string_table_find(&base->modules, core) != NULL && string_table_find(&diff->modules, core) != NULL)
        return string_table_find(rebuilt, core) != NULL;
    return base->jit_builds.count > 0 && string_table_find(&diff->jit_builds, base->jit_builds.rows[0]->text) == NULL;
}

static bool names_option(const struct text_list *options, const char *option)
{
    for (size_t i = 0; i < options->count; i++) {
        if (strncmp(options->items[i], option, strcspn(option, "=") + 1) == 0)
            return true;
    }
    return false;
}

// To those that the user asked for, it adds those that the JIT was seen to read.
static void describe_options(struct setup *setup, struct text_list *options, const struct catalog *catalog)
{
    for (size_t i = 0; i < options->count && catalog->methods.count > 0; i++) {
        char *name = must_format("%.*s", (int)strcspn(options->items[i], "="), options->items[i]);
        if (!names_option(&catalog->options, options->items[i]) && option_needs_runtime(name) == NULL)
            setup_warn(setup,
                       "the JIT never read the option %s. It may be misspelt, or an option of the runtime or of "
                       "Checked builds",
                       name);
        free(name);
    }
    for (size_t i = 0; i < catalog->options.count; i++) {
        if (!names_option(options, catalog->options.items[i]))
            text_list_add_safe(options, catalog->options.items[i]);
    }
}

// The nearest installed JIT would hide what an upgrade changed. The text is the recording's, so it must name no file.
static void name_recorded_jit(struct chosen_jit *jit, struct catalog *catalog)
{
    const char *version = catalog->jits.count == 1 ? catalog->jits.rows[0]->text : "";
    if (catalog->is_ahead_of_time || !version_is_exact(version) || system_file_exists(version))
        return;
    jit->name = version;
    // Several builds of one version may be installed.
    struct installed_jits installed = installed_jits_find();
    LIST_EACH (each, installed) {
        if (jit->name == version && string_table_find(&catalog->jit_builds, each->build.build_id) != NULL)
            jit->name = catalog->jit_path = must_duplicate(each->path);
    }
    installed_jits_free(&installed);
}

static void assess(struct circumstances *circumstances, struct setup *setup, const struct catalog catalogs[SIDE_COUNT])
{
    struct side_setup *sides = setup->sides;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        describe_options(setup, &sides[side].options, &catalogs[side]);
    struct buffer features = {0};
    circumstances->jit_differs = setup->jits_differ ||
                                 !text_list_has_all(&sides[SIDE_BASE].options, &sides[SIDE_DIFF].options) ||
                                 !text_list_has_all(&sides[SIDE_DIFF].options, &sides[SIDE_BASE].options) ||
                                 catalogs_differ_in_features(catalogs, &features);
    buffer_free(&features);
    circumstances->is_whole = catalogs_are_whole(catalogs);
    if (circumstances->same_program && !circumstances->jit_differs && setup->alerts.count == 0)
        setup_alert(
            setup, ALERT_ONLY_TELLS,
            "Both sides are the same build, on the same JIT with the same options, so only the run can differ.");
    note_edits(circumstances, &catalogs[SIDE_DIFF]);
}

static void join_graphs(struct circumstances *circumstances, struct catalog catalogs[SIDE_COUNT], bool takes_shortcuts)
{
    // A comment may allow a site on one side alone.
    bool shares = takes_shortcuts && !circumstances->jit_differs && !catalogs[SIDE_BASE].has_allowances &&
                  !catalogs[SIDE_DIFF].has_allowances;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        circumstances->graphs[side] = &catalogs[side].graph;
        catalogs[side].graph.is_lazy = true;
        catalogs[side].graph.twin = shares ? &catalogs[SIDE_DIFF - side].graph : NULL;
        for (size_t i = 0; i < catalogs[side].methods.count; i++) {
            const struct method_entry *method = catalogs[side].methods.rows[i]->value;
            if (method->summary != NULL && method->partner != NULL)
                method->summary->partner = method->partner->summary;
        }
    }
}

static bool has_same_code(const struct circumstances *circumstances, const struct method_entry *diff)
{
    const struct method_entry *base = diff->partner;
    return !diff->is_swapped && base->fingerprint.code_hash == diff->fingerprint.code_hash &&
           (base->fingerprint.padding == diff->fingerprint.padding || !circumstances->jit_differs);
}

struct weighing {
    const struct circumstances *circumstances;
    LIST(struct method_entry *) methods;
};

static bool weigh_callees(void *state, uint32_t number, struct error *error)
{
    (void)error;
    const struct weighing *it = state;
    struct method_entry *diff = it->methods.items[number];
    diff->costs_otherwise = callees_allocate_otherwise(it->circumstances, diff->partner->summary, diff->summary);
    return true;
}

static bool have_one_framework(struct framework *const frameworks[SIDE_COUNT])
{
    if (frameworks[SIDE_BASE] == NULL || frameworks[SIDE_DIFF] == NULL)
        return frameworks[SIDE_BASE] == frameworks[SIDE_DIFF];
    return memcmp(&frameworks[SIDE_BASE]->build, &frameworks[SIDE_DIFF]->build, sizeof(struct identity)) == 0;
}

// Finds the methods of whole builds that have the same code, and whose callees cost otherwise.
static enum pool_ending weigh_equal_methods(struct pipeline *pipeline, struct catalog catalogs[SIDE_COUNT],
                                            struct error *error)
{
    struct weighing it = {pipeline->circumstances, {0}};
    bool suspects_all =
        pipeline->takes_no_shortcuts || it.circumstances->jit_differs || !have_one_framework(pipeline->frameworks);
    enum pool_ending ending = suspects_all ? POOL_FINISHED : find_suspects(pipeline, error);
    for (size_t i = 0; i < catalogs[SIDE_DIFF].methods.count; i++) {
        struct method_entry *method = catalogs[SIDE_DIFF].methods.rows[i]->value;
        if (method->partner != NULL && method->summary != NULL && (suspects_all || method->summary->is_suspect) &&
            has_same_code(it.circumstances, method))
            LIST_ADD(it.methods) = method;
    }
    if (ending == POOL_FINISHED)
        ending = pipeline_with_callees(pipeline, it.methods.count, weigh_callees, &it, error);
    LIST_FREE(it.methods);
    return ending;
}

// Otherwise a callee is explained when it is first asked for.
static enum pool_ending explain_all_callees(struct pipeline *pipeline, struct error *error)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        LIST_EACH (method, pipeline->circumstances->graphs[side]->methods)
            call_graph_need(*method);
    }
    return pipeline_complete_graphs(pipeline, 1, error);
}

static bool add_pair(struct pipeline *pipeline, struct method_entry *diff, struct error *error)
{
    const struct method_entry *const methods[SIDE_COUNT] = {diff->partner, diff};
    const struct method_entry *base = diff->partner;
    samples_combine(&diff->samples, (struct span){base->samples.bytes, base->samples.size});
    struct comparison comparison = {
        .context = diff->number,
        .base_context = base->number,
        .context_size = diff->context_size,
        .name = diff->name,
        .tier = diff->tier,
        .side_samples = {base->time, diff->time},
        .samples = {diff->samples.bytes, diff->samples.size},
    };
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct method_entry *method = methods[side];
        comparison.sides[side] = (struct side_outcome){.status = method->fingerprint.status,
                                                       .code_size = method->fingerprint.code_size,
                                                       .query = method->query,
                                                       .message = method->message};
    }
    bool is_same = has_same_code(pipeline->circumstances, diff);
    if (base->fingerprint.status != STATUS_OK || diff->fingerprint.status != STATUS_OK ||
        (is_same && !diff->costs_otherwise))
        return result_add(pipeline->result, &comparison, error);
    comparison.sections = 1U << SECTION_CODE;
    struct pair pair = {
        {base->number, diff->number},
        .optimizes = {tier_is_optimized(base->tier), tier_is_optimized(diff->tier)},
        .has_same_code = is_same,
        .is_swapped = diff->is_swapped,
        .left_out = {{base->osr_reach.bytes, base->osr_reach.size}, {diff->osr_reach.bytes, diff->osr_reach.size}},
        .initializes_otherwise = base->fingerprint.class_checks != diff->fingerprint.class_checks};
    return pipeline_add(pipeline, pair, &comparison, error);
}

static bool has_ways_in(const struct circumstances *circumstances, const struct method_entry *method)
{
    const struct method_entry *base = method->partner->way_in, *diff = method->way_in;
    return base != NULL && diff != NULL && base->summary != NULL && diff->summary != NULL && base->tier == diff->tier &&
           !circumstances->jit_differs;
}

// OSR code lacks what comes before its loop. So a method that was edited is compared a second time: all of it, if the
// sides' OSR code starts in different loops.
static bool add_ways_in(struct pipeline *pipeline, const struct method_entry *method, struct error *error)
{
    struct method_entry *base = method->partner->way_in, *diff = method->way_in;
    if (!has_ways_in(pipeline->circumstances, method) || base->fingerprint.code_hash == diff->fingerprint.code_hash)
        return true;
    if (!osr_entries_agree(method->osr_entry, method->partner->osr_entry))
        base->osr_reach.size = diff->osr_reach.size = 0;
    diff->partner = base;
    return add_pair(pipeline, diff, error);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static bool add_methods(struct pipeline *pipeline, const struct catalog catalogs[SIDE_COUNT], enum side side,
                        struct error *error)
{
    const struct catalog *catalog = &catalogs[side];
    struct result *result = pipeline->result;
    struct text_list *unpaired = &result->only[side];
    const struct method_entry *unseen = NULL;
    size_t unseen_count = 0;
    result->damaged += catalog->damaged;
    result->side_runs[side] = catalog->tally.totals;
    result->lacks_sampled_calls |= catalog->lacks_sampled_calls;
    for (size_t i = 0; i < catalog->methods.count; i++) {
        struct method_entry *method = catalog->methods.rows[i]->value;
        const struct method_entry *partner = method->partner;
        if (method->is_callee)
            continue;
        bool lacks_code = method->fingerprint.lacks_code ||
                          (partner != NULL ? partner->fingerprint.lacks_code : method->lacks_counterpart_code);
        bool has_same_tier = partner != NULL && !lacks_code && pair_is_comparable(catalogs, method);
        bool is_compared = has_same_tier && osr_entries_agree(method->osr_entry, partner->osr_entry);
        if (side == SIDE_DIFF && has_same_tier &&
            !((!is_compared || add_pair(pipeline, method, error)) && add_ways_in(pipeline, method, error)))
            return false;
        if (is_compared)
            continue;
        if (side == SIDE_DIFF && partner != NULL && !lacks_code && !catalogs_are_whole(catalogs) &&
            !(has_same_tier && has_ways_in(pipeline->circumstances, method)) && is_edited(method) &&
            unseen_count++ == 0)
            unseen = method;
        if (partner == NULL && !lacks_code)
            text_list_add_safe(unpaired, method->name);
        else if (side == SIDE_DIFF && !lacks_code)
            LIST_ADD(result->other_tier) =
                (struct other_tier){method->number, result_text(result, method->name), {partner->tier, method->tier}};
        // Any context may be the one that carries its run's total.
        sample_tally_add(&result->samples, (struct span){method->samples.bytes, method->samples.size});
    }
    if (unseen != NULL)
        alert_to_unseen_edits(&result->setup, unseen, unseen_count);
    LIST_SORT(*unpaired, by_text);
    return true;
}

static enum pool_ending compare_pairs(struct pipeline *pipeline, struct catalog catalogs[SIDE_COUNT],
                                      struct error *error)
{
    enum pool_ending ending = pipeline->takes_no_shortcuts ? explain_all_callees(pipeline, error) : POOL_FINISHED;
    if (ending == POOL_FINISHED && pipeline->circumstances->is_whole)
        ending = weigh_equal_methods(pipeline, catalogs, error);
    if (ending != POOL_FINISHED)
        return ending;
    if (!add_methods(pipeline, catalogs, SIDE_BASE, error) || !add_methods(pipeline, catalogs, SIDE_DIFF, error))
        return POOL_FAILED;
    ending = explain_added_methods(pipeline, &catalogs[SIDE_DIFF], error);
    return ending == POOL_FINISHED ? pipeline_finish(pipeline, error) : ending;
}

enum pool_ending recordings_compare(struct pipeline *pipeline, struct chosen_jit jits[SIDE_COUNT],
                                    const struct listed_methods listed[SIDE_COUNT], struct error *error)
{
    struct setup *setup = &pipeline->result->setup;
    const struct filter *filter = &pipeline->limits->selection.filter;
    struct catalog catalogs[SIDE_COUNT] = {0};
    struct circumstances circumstances = {0};
    struct rulebook rules[SIDE_COUNT] = {{.symbols = pipeline->symbols}, {.symbols = pipeline->symbols}};
    enum pool_ending ending = POOL_FINISHED;
    for (enum side side = 0; side < SIDE_COUNT && ending == POOL_FINISHED; side++) {
        catalogs[side].listed = &listed[side];
        catalogs[side].graph.rules = &rules[side];
        catalogs[side].graph.framework = pipeline->frameworks[side];
        pipeline->sources[side].jit = &jits[side];
        pipeline->sources[side].settings.steadies_guard = true;
        if (!catalog_read(&catalogs[side], &pipeline->sources[side].inputs, filter, pipeline->notify, error)) {
            error_prefix(error, "%s", side_name(side));
            ending = POOL_FAILED;
        }
        name_recorded_jit(&jits[side], &catalogs[side]);
    }
    AUTO_FREE_BY(string_table_free) struct string_table rebuilt = {0};
    find_rebuilt(&rebuilt, catalogs);
    circumstances.same_program = !mark_new_assemblies(catalogs) && rebuilt.count == 0;
    circumstances.framework_differs = frameworks_differ(catalogs, &rebuilt);
    for (enum side side = 0; side < SIDE_COUNT && ending == POOL_FINISHED; side++)
        ending = catalog_outline(&catalogs[side], pipeline, side, error);
    pipeline->sources[SIDE_BASE].settings.ignores_subjects = pipeline->sources[SIDE_DIFF].settings.ignores_subjects =
        catalogs[SIDE_BASE].lacks_subjects || catalogs[SIDE_DIFF].lacks_subjects;
    if (ending == POOL_FINISHED)
        ending = catalogs_fingerprint(catalogs, pipeline, error);
    if (ending == POOL_FINISHED) {
        mark_counterparts_of_uncompiled(catalogs);
        catalogs_pair(catalogs, &rebuilt, &circumstances.renames, pipeline);
        for (enum side side = 0; side < SIDE_COUNT; side++)
            catalog_count_definitions(&catalogs[side], catalogs_are_whole(catalogs));
        catalogs_find_swapped_lambdas(catalogs);
        add_uncompiled(pipeline->result, catalogs, circumstances.same_program);
        describe_jits(setup, jits);
        if (!pipeline->lacks_base)
            alert_to_misfits(setup, catalogs);
        for (enum side side = 0; side < SIDE_COUNT; side++)
            alert_to_other_jit(setup, &jits[side], &catalogs[side], side);
        assess(&circumstances, setup, catalogs);
        warn_of_rules(setup, &rules[SIDE_DIFF]);
        join_graphs(&circumstances, catalogs, !pipeline->takes_no_shortcuts);
        pipeline->circumstances = &circumstances;
        ending = compare_pairs(pipeline, catalogs, error);
        pipeline->circumstances = NULL;
    }
    string_table_free(&circumstances.edited);
    string_table_free(&circumstances.other_subjects);
    renames_free(&circumstances.renames);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        catalog_free(&catalogs[side]);
        rulebook_free(&rules[side]);
    }
    return ending;
}

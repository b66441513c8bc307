#include "replay/compare/builds/recordings.h"

#include <unistd.h>

#include "replay/compare/jits/asmdiffs.h"
#include "replay/compare/live_options.h"
#include "replay/jit/installed_jits.h"
#include "shared/dotnet/dotnet_install.h"

// Whether each build of an assembly that the other side has is there too.
static bool has_no_own_build(const struct catalog *catalog, const struct catalog *other)
{
    bool has_none = true;
    for (size_t i = 0; has_none && i < catalog->modules.count; i++) {
        const char *build = catalog->modules.rows[i]->text;
        char *assembly = must_format("%.*s", (int)strcspn(build, "\n"), build);
        has_none =
            string_table_find(&other->modules, assembly) == NULL || string_table_find(&other->modules, build) != NULL;
        free(assembly);
    }
    return has_none;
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
    if (catalog->is_ahead_of_time || !version_is_exact(version) || access(version, F_OK) == 0)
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
    circumstances->same_program = has_no_own_build(&catalogs[SIDE_BASE], &catalogs[SIDE_DIFF]) &&
                                  has_no_own_build(&catalogs[SIDE_DIFF], &catalogs[SIDE_BASE]);
    if (circumstances->same_program && !circumstances->jit_differs && setup->alerts.count == 0)
        setup_alert(
            setup, ALERT_ONLY_TELLS,
            "Both sides are the same build, on the same JIT with the same options, so only the run can differ.");
    for (size_t i = 0; i < catalogs[SIDE_DIFF].methods.count; i++) {
        const struct method_entry *method = catalogs[SIDE_DIFF].methods.rows[i]->value;
        const struct method_entry *partner = method->partner;
        if (partner != NULL && method->fingerprint.code_size > 0 && partner->fingerprint.code_size > 0 &&
            method->fingerprint.il_hash != partner->fingerprint.il_hash)
            circumstances_add_edit(circumstances, method->mark);
    }
}

static bool add_pair(struct pipeline *pipeline, struct method_entry *diff, struct error *error)
{
    const struct method_entry *const methods[SIDE_COUNT] = {diff->partner, diff};
    const struct method_entry *base = diff->partner;
    if (base->tier != diff->tier) {
        LIST_ADD(pipeline->result->other_tier) =
            (struct other_tier){diff->number, result_text(pipeline->result, diff->name), {base->tier, diff->tier}};
        return true;
    }
    samples_combine(&diff->samples, (struct span){base->samples.bytes, base->samples.size});
    struct comparison comparison = {
        .context = diff->number,
        .base_context = base->number,
        .context_size = diff->context_size,
        .name = diff->name,
        .tier = diff->tier,
        .samples = {diff->samples.bytes, diff->samples.size},
    };
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct method_entry *method = methods[side];
        comparison.sides[side] = (struct side_outcome){.status = method->fingerprint.status,
                                                       .code_size = method->fingerprint.code_size,
                                                       .query = method->query,
                                                       .message = method->message};
    }
    if (base->fingerprint.status != STATUS_OK || diff->fingerprint.status != STATUS_OK ||
        base->fingerprint.code_hash == diff->fingerprint.code_hash)
        return result_add(pipeline->result, &comparison, error);
    comparison.sections = 1U << SECTION_CODE;
    struct pair pair = {{base->number, diff->number},
                        .initializes_otherwise = base->fingerprint.class_checks != diff->fingerprint.class_checks};
    return pipeline_add(pipeline, pair, &comparison, error);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static bool add_methods(struct pipeline *pipeline, const struct catalog *catalog, enum side side, struct error *error)
{
    struct result *result = pipeline->result;
    struct text_list *unpaired = &result->only[side];
    result->damaged += catalog->damaged;
    for (size_t i = 0; i < catalog->methods.count; i++) {
        struct method_entry *method = catalog->methods.rows[i]->value;
        if (method->is_callee)
            continue;
        if (method->partner == NULL)
            text_list_add_safe(unpaired, method->name);
        else if (side == SIDE_DIFF && !add_pair(pipeline, method, error))
            return false;
        // Any context may be the one that carries its run's total.
        if (method->partner == NULL || method->partner->tier != method->tier)
            sample_tally_add(&result->samples, (struct span){method->samples.bytes, method->samples.size});
    }
    LIST_SORT(*unpaired, by_text);
    return true;
}

enum pool_ending recordings_compare(struct pipeline *pipeline, struct chosen_jit jits[SIDE_COUNT], struct error *error)
{
    struct setup *setup = &pipeline->result->setup;
    const struct filter *filter = &pipeline->limits->selection.filter;
    struct catalog catalogs[SIDE_COUNT] = {0};
    struct circumstances circumstances = {0};
    enum pool_ending ending = POOL_FINISHED;
    for (enum side side = 0; side < SIDE_COUNT && ending == POOL_FINISHED; side++) {
        pipeline->sources[side].jit = &jits[side];
        pipeline->sources[side].settings.steadies_guard = true;
        if (!catalog_read(&catalogs[side], &pipeline->sources[side].inputs, filter, pipeline->notify, error)) {
            error_prefix(error, "%s", side_name(side));
            ending = POOL_FAILED;
        }
        name_recorded_jit(&jits[side], &catalogs[side]);
    }
    for (enum side side = 0; side < SIDE_COUNT && ending == POOL_FINISHED; side++)
        ending = catalog_fingerprint(&catalogs[side], &catalogs[SIDE_DIFF - side], pipeline, side, error);
    if (ending == POOL_FINISHED) {
        catalogs_pair(catalogs);
        describe_jits(setup, jits);
        alert_to_misfits(setup, catalogs);
        for (enum side side = 0; side < SIDE_COUNT; side++)
            alert_to_other_jit(setup, &jits[side], &catalogs[side], side);
        assess(&circumstances, setup, catalogs);
        pipeline->circumstances = &circumstances;
        bool added = add_methods(pipeline, &catalogs[SIDE_BASE], SIDE_BASE, error) &&
                     add_methods(pipeline, &catalogs[SIDE_DIFF], SIDE_DIFF, error);
        ending = added ? pipeline_finish(pipeline, error) : POOL_FAILED;
        pipeline->circumstances = NULL;
    }
    string_table_free(&circumstances.edited);
    catalog_free(&catalogs[SIDE_BASE]);
    catalog_free(&catalogs[SIDE_DIFF]);
    return ending;
}

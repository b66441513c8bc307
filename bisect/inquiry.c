#include "bisect/inquiry.h"

// `bisection` keeps its count of runs.
static bool bisect(const struct inquiry *inquiry, enum dotnet_code code, struct bisection *bisection,
                   struct error *error)
{
    const struct bisect_options *options = inquiry->options;
    struct dotnet_settings settings = {options->runtime.version ? &options->runtime : NULL, options->jit.path,
                                       options->good_jit.path, code};
    struct target *target =
        options->zjit ? zjit_target(inquiry->directory, error) : dotnet_target(inquiry->directory, &settings, error);
    if (!target)
        return false;
    const struct trial_rules *rules = code == CODE_SELF_JUMPS ? &inquiry->hang_rules : &options->rules;
    *bisection = (struct bisection){
        .trials = {target, rules, options->repeat, inquiry->directory, inquiry->after_run,
                   .runs = inquiry->bisection.trials.runs},
        .on_fallback = inquiry->on_fallback,
    };
    bisection_run(bisection);
    return true;
}

static bool always_fails(const struct bisection *bisection)
{
    return bisection->verdict == VERDICT_FAILS_REGARDLESS ||
           (bisection->verdict == VERDICT_NOTHING_OPTIMIZED && bisection->failed_at_first);
}

static void discard(struct bisection *bisection)
{
    if (bisection->trials.target)
        bisection->trials.target->free(bisection->trials.target);
    bisection_free(bisection);
}

// Whether the new bisection got further than the first, and so has taken its place. Nobody asked for it, so its errors
// leave the first verdict standing. `cures_nothing` may be NULL.
static bool bisect_again(struct inquiry *inquiry, enum dotnet_code code, bool *cures_nothing)
{
    struct bisection next = {0};
    if (!bisect(inquiry, code, &next, &(struct error){0}))
        return false;
    inquiry->bisection.trials.runs = next.trials.runs;
    if (next.trials.broken)
        inquiry->options->notify("that did not work: %s", next.trials.error.text);
    if (cures_nothing)
        *cures_nothing = always_fails(&next);
    bool got_further = bisection_has_culprits(&next) || next.verdict == VERDICT_CONTRADICTION || interrupt_caught();
    discard(got_further ? &inquiry->bisection : &next);
    if (got_further) {
        inquiry->bisection = next;
        inquiry->code = code;
    }
    return got_further;
}

static bool try_good_jit(struct inquiry *inquiry, const struct release *release)
{
    struct bisect_options *options = inquiry->options;
    const char *suspect = options->jit.name ? options->jit.build.version : inquiry->bisection.first.release;
    if (!release || release->outcome == RELEASE_FAILS || strcmp(release->version, suspect) == 0 ||
        text_list_has(&inquiry->failing_jits, release->version) || interrupt_caught())
        return false;
    options->notify("optimisation is not to blame; trying the JIT of .NET %s as the good one", release->version);
    struct error error;
    bool cures_nothing = false;
    options->good_jit.name = release->version;
    if (!jit_choose(&options->good_jit, options->notify, &error))
        options->notify("%.*s", (int)strcspn(error.text, "\n"), error.text);
    else if (bisect_again(inquiry, inquiry->code, &cures_nothing))
        return true;
    if (cures_nothing)
        text_list_add(&inquiry->failing_jits, release->version);
    chosen_jit_free(&options->good_jit);
    options->good_jit = (struct chosen_jit){0};
    return false;
}

// A JIT serves only its own major. The newest may have a fix, and the oldest may predate the fault.
static bool try_other_jits(struct inquiry *inquiry)
{
    struct release_range range = releases_of_major(&inquiry->releases, inquiry->bisection.first.release);
    const struct release *passing = NULL;
    for (const struct release *release = range.begin; release < range.end && !passing; release++)
        passing = release->outcome == RELEASE_PASSES ? release : NULL;
    return range.begin && (try_good_jit(inquiry, passing) || try_good_jit(inquiry, range.end - 1) ||
                           try_good_jit(inquiry, range.begin));
}

// ilc changes the IL before the JIT sees it, so no setting of the JIT's cures what it gets wrong there.
static bool try_self_jumps(struct inquiry *inquiry)
{
    const struct trial *last = &inquiry->bisection.trials.last;
    if (!inquiry->options->aot || inquiry->options->good_jit.name || !last->was_killed)
        return false;
    inquiry->options->notify("optimisation is not to blame; making ilc's jumps to themselves throw instead");
    inquiry->hang_rules = inquiry->options->rules;
    inquiry->hang_rules.ending = memcpy(inquiry->hang_ending, last->ending, sizeof last->ending);
    return bisect_again(inquiry, CODE_SELF_JUMPS, NULL);
}

static void look_further(struct inquiry *inquiry)
{
    const struct bisect_options *options = inquiry->options;
    const struct bisection *bisection = &inquiry->bisection;
    if (always_fails(bisection) && try_self_jumps(inquiry))
        return;
    if (always_fails(bisection) && !options->good_jit.name && !options->skip_other_releases)
        inquiry->chose_good_jit = try_other_jits(inquiry);
    if (bisection->verdict == VERDICT_ONLY_PRECOMPILED) {
        options->notify("the JIT does not repeat the fault; allowing methods their precompiled code instead");
        bisect_again(inquiry, CODE_PRECOMPILED, NULL);
    }
    inquiry->releases.is_precompiled =
        inquiry->code == CODE_PRECOMPILED ||
        (bisection->trials.fallback_count > 0 && bisection->verdict != VERDICT_FAILS_REGARDLESS);
    bool is_failure_sure = bisection_has_culprits(bisection) || bisection->verdict == VERDICT_FAILS_REGARDLESS ||
                           bisection->verdict == VERDICT_ONLY_PRECOMPILED;
    // The command may run several runtimes, and only a run that keeps contexts shows which one has the culprit.
    if (is_failure_sure && !options->skip_other_releases && !interrupt_caught())
        releases_try_newest(&inquiry->releases,
                            bisection_has_culprits(bisection) ? &bisection->confirming : &bisection->first);
}

bool inquiry_run(struct inquiry *inquiry, struct error *error)
{
    struct bisect_options *options = inquiry->options;
    inquiry->releases = (struct releases){options, .directory = inquiry->directory};
    inquiry->code = options->aot ? CODE_AOT : CODE_JITTED;
    inquiry->bisection.verdict = VERDICT_STOPPED;
    if (options->first_release && !releases_search(&inquiry->releases, error))
        return false;
    if (interrupt_caught())
        return true;
    if (options->first_release && !options->runtime_version) {
        const struct release *failing = releases_last_that(&inquiry->releases, RELEASE_FAILS);
        if (!failing) {
            bool is_flaky = releases_last_that(&inquiry->releases, RELEASE_UNSTEADY);
            inquiry->bisection.verdict = is_flaky ? VERDICT_CONTRADICTION : VERDICT_DOES_NOT_FAIL;
            return true;
        }
        options->notify("looking for the method on .NET %s", failing->version);
        if (!runtime_prepare(&options->runtime, failing->version, options->notify, error) ||
            !runtime_takes_jit(&options->runtime, options->good_jit.path, error))
            return false;
    }
    if (!bisect(inquiry, inquiry->code, &inquiry->bisection, error))
        return false;
    if (!options->zjit)
        look_further(inquiry);
    return true;
}

struct string_table inquiry_precompiled_assemblies(const struct inquiry *inquiry)
{
    const struct bisection *bisection = &inquiry->bisection;
    struct string_table assemblies = {0};
    bool is_precompiled = inquiry->code != CODE_JITTED || bisection->trials.fallback_count > 0;
    for (size_t i = 0; is_precompiled && bisection_has_culprits(bisection) && i < bisection->smallest.count; i++) {
        const char *assembly = trials_method(&bisection->trials, bisection->smallest.items[i])->assembly;
        if (assembly)
            string_table_add(&assemblies, assembly);
    }
    return assemblies;
}

const char *inquiry_treatment(const struct inquiry *inquiry)
{
    if (inquiry->options->zjit)
        return "compiled by ZJIT";
    if (inquiry->code == CODE_PRECOMPILED)
        return "run from precompiled code";
    if (inquiry->code == CODE_SELF_JUMPS)
        return "compiled with its jump to itself";
    return inquiry->options->good_jit.name ? "compiled by the bad JIT" : "optimised";
}

void inquiry_free(struct inquiry *inquiry)
{
    discard(&inquiry->bisection);
    releases_free(&inquiry->releases);
    text_list_free(&inquiry->failing_jits);
}

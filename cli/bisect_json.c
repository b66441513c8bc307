#include "cli/bisect.h"
#include "cli/command.h"
#include "shared/support/text.h"

static void add_releases(json_t *result, const struct releases *releases)
{
    json_t *judged = json_array(), *skipped = json_array();
    LIST_EACH (release, releases->known) {
        if (release_is_judged(release))
            json_array_append_new(
                judged, json_pack("{sssb}", "version", release->version, "fails", release->outcome == RELEASE_FAILS));
        else if (release->outcome != RELEASE_UNTRIED)
            json_array_append_new(skipped, json_pack("{ssss}", "version", release->version, "reason",
                                                     release_outcome_words(release->outcome)));
    }
    const struct release *fix = releases_turning_to(releases, RELEASE_PASSES);
    const struct release *regression = releases_turning_to(releases, RELEASE_FAILS);
    json_object_update_new(result,
                           json_pack("{sososs?ss?ss?}", "releases", judged, "skipped_releases", skipped, "fixed_in",
                                     fix ? fix->version : NULL, "broken_in", regression ? regression->version : NULL,
                                     "newest_patch", releases->newest ? releases->newest->version : NULL));
}

bool bisect_save_json(const struct inquiry *inquiry, const char *path, struct error *error)
{
    const struct bisection *bisection = &inquiry->bisection;
    static const char *const verdicts[] = {
        [VERDICT_FOUND] = "found",
        [VERDICT_JIT_FAULT] = "found",
        [VERDICT_NO_RUNTIME] = "no-runtime",
        [VERDICT_OUT_OF_REACH] = "no-runtime",
        [VERDICT_NOTHING_OPTIMIZED] = "nothing-optimized",
        [VERDICT_DOES_NOT_FAIL] = "does-not-fail",
        [VERDICT_FAILS_OTHERWISE] = "does-not-fail",
        [VERDICT_FAILS_REGARDLESS] = "always-fails",
        [VERDICT_ONLY_PRECOMPILED] = "precompiled",
        [VERDICT_CONTRADICTION] = "contradiction",
        [VERDICT_UNLISTABLE] = "contradiction",
        [VERDICT_STOPPED] = "stopped",
    };
    json_t *culprits = json_array();
    for (size_t i = 0; bisection_has_culprits(bisection) && i < bisection->smallest.count; i++)
        json_array_append_new(culprits, json_safe_text(bisection_culprit(bisection, i)));
    json_t *cures = json_array();
    LIST_EACH (cure, bisection->cures)
        json_array_append_new(cures, json_sprintf("%s=%s", cure->name, cure->value));
    AUTO_FREE_BY(string_table_free) struct string_table assemblies = inquiry_precompiled_assemblies(inquiry);
    json_t *precompiled = json_array();
    for (size_t i = 0; i < assemblies.count; i++)
        json_array_append_new(precompiled, json_safe_text(assemblies.rows[i]->text));
    const struct chosen_jit *good_jit = &inquiry->options->good_jit;
    json_auto_t *result = json_pack("{sosIsssososs?}", "culprits", culprits, "runs", (json_int_t)bisection->trials.runs,
                                    "verdict", verdicts[bisection->verdict], "cures", cures, "precompiled_in",
                                    precompiled, "good_jit", good_jit->name ? good_jit->build.version : NULL);
    add_releases(result, &inquiry->releases);
    return cli_save_json(path, result, error);
}

// What report.md says to do about the failure. It advises only what made a run pass.
#include <fnmatch.h>

#include "bisect/bundle/bundle.h"

static void write_switches(const struct bundle *bundle, struct buffer *text)
{
    const struct bisection *bisection = bundle->bisection;
    buffer_printf(text, "\n## Switches\n\n");
    if (bisection->switches_tried == 0) {
        buffer_printf(text, "None was tried.\n");
        return;
    }
    buffer_printf(text, "%zu were tried, one at a time, with every method allowed. %s\n", bisection->switches_tried,
                  bisection->cures.count > 0 ? "These cure the failure:" : "None cures it.");
    if (bisection->cures.count > 0)
        buffer_printf(text, "\n| Switch | Turns off |\n|---|---|\n");
    LIST_EACH (cure, bisection->cures)
        buffer_printf(text, "| `%s=%s` | %s |\n", cure->name, cure->value, cure->turns_off);
}

static bool any_culprit_is(const struct bisection *bisection, const char *pattern)
{
    for (size_t i = 0; i < bisection->smallest.count; i++) {
        if (fnmatch(pattern, bisection_culprit(bisection, i), 0) == 0)
            return true;
    }
    return false;
}

// Those that were in force when the advice was tried.
static void end_with_fallbacks(const struct bisection *bisection, const char *first_word, struct buffer *text)
{
    for (const struct setting *setting = bisection->trials.settings; setting->name; setting++)
        buffer_printf(text, " %s `%s=%s`", setting == bisection->trials.settings ? first_word : "and", setting->name,
                      setting->value);
    buffer_printf(text, ".\n");
}

static void advise_switch(const struct bisection *bisection, struct buffer *text)
{
    if (bisection->cures.count == 0)
        return;
    buffer_printf(text, "- With no change to the program, set `%s=%s`", bisection->cures.items[0].name,
                  bisection->cures.items[0].value);
    end_with_fallbacks(bisection, "and", text);
}

static void advise_release(const struct bundle *bundle, struct buffer *text)
{
    const struct releases *releases = &bundle->inquiry->releases;
    bool newest_passes = releases->newest && releases->newest->outcome == RELEASE_PASSES;
    const struct release *passing = newest_passes ? releases->newest : releases_last_that(releases, RELEASE_PASSES);
    if (passing && !releases_last_that(releases, RELEASE_UNSTEADY)) {
        buffer_printf(text, "- %s .NET %s: the program passed %s.\n", bundle->options->aot ? "Publish with" : "Move to",
                      passing->version, newest_passes && releases->tried_jit_alone ? "with its JIT" : "on it");
    } else if (bundle->bisection->trials.target->has_good_jit && bundle->bisection->verdict == VERDICT_FOUND) {
        buffer_printf(text, "- Use the good JIT: the program passed when that took the bad one's place");
        end_with_fallbacks(bundle->bisection, "under", text);
    }
}

static void advise_attribute(const struct bundle *bundle, struct buffer *text)
{
    const struct bisection *bisection = bundle->bisection;
    const char *them = bisection->smallest.count > 1 ? "the methods" : "the method";
    if (bisection->verdict == VERDICT_JIT_FAULT && bisection->trials.target->has_good_jit)
        buffer_printf(text, "- The good JIT has the same fault.\n");
    else if (bisection->verdict == VERDICT_JIT_FAULT || bisection->unoptimized != TRIAL_PASSED)
        buffer_printf(text, "- Leaving %s unoptimised was tried, and the program still failed.\n", them);
    // The C# compiler does not pass an attribute on to a state machine.
    else if (any_culprit_is(bisection, "(dynamicClass)*") || any_culprit_is(bisection, "*<*>d*:MoveNext(*") ||
             any_culprit_is(bisection, "*:<Main>$(*"))
        buffer_printf(text,
                      "- The program passed with %s unoptimised, but no attribute reaches a dynamic method, a state "
                      "machine or top-level statements.\n",
                      them);
    else
        buffer_printf(text,
                      "- If the source is yours, mark %s `[MethodImpl(MethodImplOptions.NoOptimization)]`. The "
                      "program passed with everything else optimised.\n",
                      them);
    if (bisection->verdict == VERDICT_FOUND && bisection->without_culprits == TRIAL_FAILED)
        buffer_printf(text, "- The other methods fail by themselves too, so bisect again once this is mended.\n");
}

void bundle_write_advice(const struct bundle *bundle, struct buffer *text)
{
    write_switches(bundle, text);
    buffer_printf(text, "\n## Workaround\n\n");
    advise_release(bundle, text);
    advise_switch(bundle->bisection, text);
    if (bundle->inquiry->code == CODE_PRECOMPILED)
        buffer_printf(text, "- With no change to the program, set `DOTNET_ReadyToRun=0`.\n");
    else if (bundle->inquiry->code == CODE_SELF_JUMPS)
        buffer_printf(text, "None was found. The program also failed with nothing optimised.\n");
    else
        advise_attribute(bundle, text);
}

// report.md. Whatever comes from the program stands in indented blocks, where no name can turn into markup.
#include <inttypes.h>

#include "bisect/bundle/bundle.h"
#include "shared/dotnet/dotnet_install.h"
#include "shared/support/text.h"

void bundle_write_block_line(struct buffer *text, const char *label, const char *value)
{
    buffer_printf(text, "    %s", label);
    text_append_safe(text, value, strlen(value));
    buffer_printf(text, "\n");
}

static void write_build(struct buffer *text, const char *label, const struct jit_build *build)
{
    buffer_printf(text, "- %s: ", label);
    text_append_safe(text, build->version, strlen(build->version));
    buffer_printf(text, "%s, build id %s\n", build->version[0] ? "" : "unknown",
                  build->build_id[0] ? build->build_id : "unknown");
}

// The path of somebody's own build means nothing to the reader, and may give their name away.
static const char *jit_argument(const struct jit_build *build, const char *placeholder)
{
    return version_is_exact(build->version) ? build->version : placeholder;
}

// Its class is "(dynamicClass)".
static bool is_made_at_run_time(const struct bisection *bisection)
{
    for (size_t i = 0; i < bisection->smallest.count; i++) {
        if (bisection_culprit(bisection, i)[0] != '(')
            return false;
    }
    return true;
}

static void write_finding(const struct bundle *bundle, struct buffer *text)
{
    const struct bisection *bisection = bundle->bisection;
    bool several = bisection->smallest.count > 1;
    const char *treatment = bundle->options->good_jit.name ? "compiled by the bad JIT" : "optimised";
    if (bisection->verdict == VERDICT_JIT_CRASHES)
        buffer_printf(text, "# The JIT crashes on this method\n\n");
    else
        buffer_printf(text, "# The %s when %s %s\n\n", bisection->jit_crashed ? "JIT crashes" : "program fails",
                      several ? "these methods are all" : "this method is", treatment);
    for (size_t i = 0; i < bisection->smallest.count; i++)
        bundle_write_block_line(text, "", bisection_culprit(bisection, i));

    if (bisection->verdict == VERDICT_JIT_CRASHES) {
        buffer_printf(text, "\nThe program ends with %s, whether or not the method is %s.\n", bisection->symptom,
                      treatment);
        return;
    }
    buffer_printf(text, "\nWith nothing else %s, the program fails: %s. It does not when %s is %s instead.\n",
                  treatment, bisection->symptom, several ? "any one of them" : "that method",
                  bundle->options->good_jit.name ? "compiled by the good JIT" : "left unoptimised");
    buffer_printf(text, "`jitrr bisect` found and confirmed this in %zu runs.\n", bisection->trials.runs);
    if (bisection->trials.settings[0].name)
        buffer_printf(text, "The failure first showed in precompiled (ReadyToRun) code, and the JIT repeats it "
                            "under the options below.\n");
    if (bisection->trials.flaky)
        buffer_printf(text, "The failure is flaky: a pass stands for %u runs in a row.\n", bisection->trials.repeat);
    if (bisection->passed_run > 0)
        buffer_printf(text, "The failure can vanish when more methods are %s.\n", treatment);
    for (size_t i = 0; i < bisection->smallest.count && !bundle->options->good_jit.name; i++) {
        if (!bundle_inlines(bundle, bisection_culprit(bisection, i)))
            continue;
        buffer_printf(text,
                      "\nThis one is inlined into another, and may be needed only for the profile that it gathers. "
                      "Look at its caller's code first:\n\n");
        bundle_write_block_line(text, "", bisection_culprit(bisection, i));
    }
}

static void write_other_causes(const struct bundle *bundle, struct buffer *text)
{
    if (bundle->options->good_jit.name || bundle->bisection->jit_crashed)
        return;
    buffer_printf(
        text,
        "\n## First, rule out the program\n\n"
        "This does not yet show that the JIT is wrong. Correct optimisation also exposes these faults, in the method "
        "or in what was inlined into it:\n\n"
        "- **A race.** Optimised code is faster, and may read a shared field once or keep it in a register unless it "
        "is `volatile` or under a lock.\n"
        "- **An object's lifetime.** Optimised code lets go of an object after its last use, so a finalizer can run, "
        "or a weak reference, timer or delegate held by native code can die, while the method is still running. "
        "`GC.KeepAlive` prevents that.\n"
        "- **Unsafe code.** A pointer to unpinned memory, an overrun, an uninitialised local under `SkipLocalsInit`, "
        "`Unsafe.As` or a wrong P/Invoke signature can be harmless until the stack's layout changes.\n"
        "- **A dependence on frames.** Inlining and tail calls change stack traces, `Assembly.GetCallingAssembly` and "
        "the depth of the stack.\n\n"
        "If another runtime build works, `jitrr bisect --good-jit VERSION` shows whether the JIT is the difference.\n");
}

static void write_environment(const struct bundle *bundle, struct buffer *text)
{
    buffer_printf(text, "\n## Versions and options\n\n");
    write_build(text, bundle->options->good_jit.name ? "Bad JIT" : "JIT", &bundle->jit.build);
    if (bundle->options->good_jit.name)
        write_build(text, "Good JIT", &bundle->options->good_jit.build);
    buffer_printf(text, "- jitrr: " JITRR_VERSION "\n");
    bundle_describe_machine(text);
    bundle_describe_settings(bundle, text);
}

static void write_context(struct buffer *text, const struct bundled_context *context)
{
    buffer_printf(text, "\nContext %" PRIu64 ", %s:\n\n", context->number,
                  context->crashed ? "in which the JIT crashed" : tier_name(context->tier));
    bundle_write_block_line(text, "method:   ", context->name);
    bundle_write_block_line(text, "assembly: ", context->assembly);
    bundle_write_block_line(text, "replay:   ", context->bad_result ? context->bad_result : "not tried");
    for (size_t i = 0; i < context->inlinees.count; i++)
        bundle_write_block_line(text, i == 0 ? "inlinees: " : "          ", context->inlinees.rows[i]->text);
    if (context->inlinees.count == 0 && tier_is_optimized(context->tier) && !context->crashed)
        bundle_write_block_line(text, "inlinees: ", "none");
}

static void write_contexts(const struct bundle *bundle, struct buffer *text)
{
    buffer_printf(text, "\n## The compiles\n\n");
    if (bundle->contexts.count == 0) {
        buffer_printf(text, "The failing run ended before the JIT had finished a compile of this, so there is "
                            "no context. After a timeout, that points to a hang in the JIT.\n");
        return;
    }
    buffer_printf(text, "`" BUNDLE_CONTEXTS "` holds them, from a failing run, in SuperPMI's container format. "
                        "A fault in an inlinee shows as its caller's.\n");
    LIST_EACH (context, bundle->contexts)
        write_context(text, context);

    const char *bad = jit_argument(&bundle->jit.build, "BAD_JIT");
    buffer_printf(text, "\n## Replay\n\nNeither the program nor a runtime is needed:\n\n");
    buffer_printf(text, "    jitrr replay --jit %s " BUNDLE_CONTEXTS "\n", bad);
    buffer_printf(text, "    jitrr disasm --jit %s " BUNDLE_CONTEXTS "\n", bad);
    if (bundle->options->good_jit.name)
        buffer_printf(text, "    jitrr asmdiffs --base %s --diff %s " BUNDLE_CONTEXTS "\n", bad,
                      jit_argument(&bundle->options->good_jit.build, "GOOD_JIT"));
    if (bundle->bad_listings.size > 0)
        buffer_printf(text, "\n`" BUNDLE_BAD_LISTINGS "` has the listings of %s, the last compile first.\n",
                      bundle->options->good_jit.name ? "these contexts" : "the optimised ones");
    if (bundle->good_listings.size > 0)
        buffer_printf(text, "`" BUNDLE_GOOD_LISTINGS "` has %s.\n",
                      bundle->good_is_replay           ? "the good JIT's listings of the same contexts"
                      : bundle->options->good_jit.name ? "the good JIT's listings, from another run"
                                                       : "the unoptimised listings, from another run");
}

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

static void write_workaround(const struct bundle *bundle, struct buffer *text)
{
    const struct bisection *bisection = bundle->bisection;
    buffer_printf(text, "\n## Workaround\n\n");
    if (bisection->cures.count > 0) {
        buffer_printf(text, "- With no change to the program, set `%s=%s`", bisection->cures.items[0].name,
                      bisection->cures.items[0].value);
        for (const struct setting *setting = bisection->trials.settings; setting->name; setting++)
            buffer_printf(text, " and `%s=%s`", setting->name, setting->value);
        buffer_printf(text, ".\n");
    }
    if (bisection->verdict == VERDICT_JIT_CRASHES) {
        buffer_printf(text, "- Rewrite the method, or avoid calling it: leaving it unoptimised does not help.\n");
        return;
    }
    if (bundle->options->good_jit.name)
        buffer_printf(text, "- Use the runtime that the good JIT comes from.\n");
    if (is_made_at_run_time(bisection))
        buffer_printf(text, "- No attribute can mark a dynamic method: change or avoid the code that emits it. ");
    else
        buffer_printf(text, "- If the source is yours, mark %s `[MethodImpl(MethodImplOptions.NoOptimization)]`. ",
                      bisection->smallest.count > 1 ? "one of the methods" : "the method");
    if (bisection->without_culprits == TRIAL_PASSED)
        buffer_printf(text, "The program passed with every other method allowed.\n");
    else
        buffer_printf(text, "That is not enough by itself: the program still failed with every other method allowed, "
                            "so bisect again afterwards.\n");
}

static void write_disclosure(struct buffer *text)
{
    buffer_printf(
        text,
        "\n## What this bundle discloses\n\n"
        "`" BUNDLE_CONTEXTS "` holds the IL of the methods above and of those that the JIT considered inlining; "
        "the names of the methods, types and assemblies involved; their profile counts; addresses in the "
        "process; the JIT's options; and whatever data the JIT read, such as string literals and the values "
        "of `static readonly` fields, which can be secrets. The listings show some of the same. "
        "`jitrr mcs disclose " BUNDLE_CONTEXTS "` lists it, and with `--find TEXT` looks for a secret.\n\n"
        "The command line, the environment and the program's output are not stored as such. But a value that the "
        "program took from them into a `static readonly` field can be a constant in the contexts and the listings.\n");
}

void bundle_write_report(const struct bundle *bundle, struct buffer *text)
{
    write_finding(bundle, text);
    write_other_causes(bundle, text);
    write_environment(bundle, text);
    write_contexts(bundle, text);
    write_switches(bundle, text);
    write_workaround(bundle, text);
    write_disclosure(text);
}

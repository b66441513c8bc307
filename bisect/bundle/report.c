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

static const char *timeout_argument(const struct bundle *bundle)
{
    return bundle->bisection->confirming.fault == FAULT_ENDLESS ? " --timeout " ENDLESS_SECONDS : "";
}

static void write_culprits(const struct bundle *bundle, struct buffer *text)
{
    const struct bisection *bisection = bundle->bisection;
    static const char *const subjects[] = {
        [FAULT_NONE] = "program fails", [FAULT_CRASH] = "JIT crashes", [FAULT_ENDLESS] = "JIT does not finish"};
    if (bisection->verdict == VERDICT_JIT_FAULT)
        buffer_printf(text, "# The %s%s this method\n\n", subjects[bisection->confirming.fault],
                      bisection->confirming.fault == FAULT_CRASH ? " on" : "");
    else
        buffer_printf(text, "# The %s when %s %s\n\n", subjects[bisection->confirming.fault],
                      bisection->smallest.count > 1 ? "these methods are all" : "this method is",
                      inquiry_treatment(bundle->inquiry));
    for (size_t i = 0; i < bisection->smallest.count; i++)
        bundle_write_block_line(text, "", bisection_culprit(bisection, i));
    AUTO_FREE_BY(string_table_free) struct string_table assemblies = inquiry_precompiled_assemblies(bundle->inquiry);
    if (assemblies.count > 0)
        buffer_printf(text, "\nThe precompiled code is that of this assembly:\n\n");
    for (size_t i = 0; i < assemblies.count; i++)
        bundle_write_block_line(text, "", assemblies.rows[i]->text);
}

static void write_finding(const struct bundle *bundle, struct buffer *text)
{
    const struct bisection *bisection = bundle->bisection;
    const char *treatment = inquiry_treatment(bundle->inquiry);
    if (bisection->verdict == VERDICT_JIT_FAULT) {
        buffer_printf(text, "\nThe program fails (%s), whether or not the method is %s.\n", bisection->symptom,
                      treatment);
        return;
    }
    buffer_printf(text, "\nWith nothing else %s, the program fails: %s. It does not when %s is %s instead.\n",
                  treatment, bisection->symptom, bisection->smallest.count > 1 ? "any one of them" : "that method",
                  bundle->inquiry->code == CODE_PRECOMPILED  ? "compiled at run time"
                  : bundle->inquiry->code == CODE_SELF_JUMPS ? "made to throw there"
                  : bundle->options->good_jit.name           ? "compiled by the good JIT"
                                                             : "left unoptimised");
    buffer_printf(text, "`jitrr bisect` found and confirmed this in %zu runs.\n", bisection->trials.runs);
    if (bundle->inquiry->chose_good_jit)
        buffer_printf(text, "The program fails with nothing optimised too, so bisect took another release's JIT as "
                            "the good one.\n");
    if (bundle->inquiry->code == CODE_SELF_JUMPS)
        buffer_printf(text, "%s\n", SELF_JUMP_MEANING);
    if (bundle->inquiry->code == CODE_AOT)
        buffer_printf(text, "The JIT was that of crossgen2 or ilc, as the program was published.\n");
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
    if (bundle->options->good_jit.name || bundle->bisection->confirming.fault != FAULT_NONE ||
        bundle->inquiry->code == CODE_SELF_JUMPS)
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
        "the depth of the stack.\n");
    if (bundle->inquiry->code != CODE_PRECOMPILED)
        buffer_printf(text, "\nIf another runtime build works, `jitrr bisect --good-jit VERSION` shows whether the JIT "
                            "is the difference.\n");
}

static void write_releases(const struct bundle *bundle, struct buffer *text)
{
    const struct releases *releases = &bundle->inquiry->releases;
    buffer_printf(text, "\n## Other releases\n\n");
    releases_describe(releases, text);
    if (!releases->sought_newest)
        buffer_printf(text, "The newest patch release was not looked for.\n");
    if (!releases->searched.begin)
        return;
    buffer_printf(text, "\n| Release | Outcome |\n|---|---|\n");
    for (const struct release *release = releases->searched.begin; release < releases->searched.end; release++) {
        if (release->outcome != RELEASE_UNTRIED)
            buffer_printf(text, "| %s | %s |\n", release->version, release_outcome_words(release->outcome));
    }
}

static void write_environment(const struct bundle *bundle, struct buffer *text)
{
    buffer_printf(text, "\n## Versions and options\n\n");
    bool has_good_jit = bundle->bisection->trials.target->has_good_jit;
    if (bundle->inquiry->code == CODE_PRECOMPILED)
        write_build(text, "The runtime's JIT, which did not make this code", &bundle->jit.build);
    else
        write_build(text, has_good_jit ? "Bad JIT" : "JIT", &bundle->jit.build);
    if (has_good_jit)
        write_build(text, "Good JIT", &bundle->options->good_jit.build);
    buffer_printf(text, "- jitrr: " JITRR_VERSION "\n");
    bundle_describe_machine(text);
    bundle_describe_settings(bundle, text);
}

static void write_context(struct buffer *text, const struct bundled_context *context)
{
    buffer_printf(text, "\nContext %" PRIu64 ", %s%s:\n\n", context->number,
                  context->ending == ENDING_CRASHED ? "in which the JIT crashed" : tier_name(context->tier),
                  context->ending == ENDING_UNFINISHED ? ", which the JIT did not finish" : "");
    bundle_write_block_line(text, "method:   ", context->name);
    bundle_write_block_line(text, "assembly: ", context->assembly);
    bundle_write_block_line(text, "replay:   ", context->bad_result ? context->bad_result : "not tried");
    for (size_t i = 0; i < context->inlinees.count; i++)
        bundle_write_block_line(text, i == 0 ? "inlinees: " : "          ", context->inlinees.rows[i]->text);
    if (context->inlinees.count == 0 && tier_is_optimized(context->tier) && context->ending == ENDING_RETURNED)
        bundle_write_block_line(text, "inlinees: ", "none");
}

// A compile that made none has only a line that says why.
static bool has_code(const struct buffer *listings)
{
    return listings->size > 0 && memmem(listings->bytes, listings->size, LISTING_START, strlen(LISTING_START));
}

static void write_contexts(const struct bundle *bundle, struct buffer *text)
{
    buffer_printf(text, "\n## The compiles\n\n");
    if (bundle->inquiry->code == CODE_PRECOMPILED) {
        buffer_printf(text, "crossgen2 made the code, and this runtime's JIT does not repeat its fault, so there is no "
                            "context. `jitrr bisect --aot`, with a command that publishes the app and runs it, "
                            "records crossgen2.\n");
        return;
    }
    if (bundle->contexts.count == 0) {
        buffer_printf(text, "The failing run ended before the JIT had finished a compile of this, so there is "
                            "no context.\n");
        return;
    }
    buffer_printf(text, "`" BUNDLE_CONTEXTS "` holds them, from a failing run, in SuperPMI's container format. "
                        "A fault in an inlinee shows as its caller's.\n");
    LIST_EACH (context, bundle->contexts)
        write_context(text, context);

    const char *bad = jit_argument(&bundle->jit.build, "BAD_JIT");
    buffer_printf(text, "\n## Replay\n\nNeither the program nor a runtime is needed:\n\n");
    const char *limit = timeout_argument(bundle);
    buffer_printf(text, "    jitrr replay --jit %s%s " BUNDLE_CONTEXTS "\n", bad, limit);
    if (has_code(&bundle->bad_listings))
        buffer_printf(text, "    jitrr disasm --jit %s%s " BUNDLE_CONTEXTS "\n", bad, limit);
    if (bundle->options->good_jit.name)
        buffer_printf(text, "    jitrr asmdiffs --base %s --diff %s%s " BUNDLE_CONTEXTS "\n", bad,
                      jit_argument(&bundle->options->good_jit.build, "GOOD_JIT"), limit);
    if (has_code(&bundle->bad_listings))
        buffer_printf(text, "\n`" BUNDLE_BAD_LISTINGS "` has the listings of %s, the last compile first.\n",
                      bundle->bad_are_optimized ? "the optimised ones" : "these contexts");
    if (has_code(&bundle->good_listings))
        buffer_printf(text, "`" BUNDLE_GOOD_LISTINGS "` has %s.\n",
                      bundle->good_is_replay           ? "the good JIT's listings of the same contexts"
                      : bundle->options->good_jit.name ? "the good JIT's listings, from another run"
                                                       : "the unoptimised listings, from another run");
}

static void write_disclosure(const struct bundle *bundle, struct buffer *text)
{
    buffer_printf(text, "\n## What this bundle discloses\n\n");
    if (bundle->contexts.count == 0) {
        buffer_printf(text, "Of the program, only the names above.\n");
        return;
    }
    buffer_printf(
        text,
        "`" BUNDLE_CONTEXTS "` holds the IL of the methods above and of those that the JIT considered inlining; "
        "the names of the methods, types and assemblies involved; their profile counts; addresses in the "
        "process; the JIT's options; and whatever data the JIT read, such as string literals and the values "
        "of `static readonly` fields, which can be secrets. The listings show some of the same. "
        "`jitrr mcs disclose " BUNDLE_CONTEXTS "` lists it, and with `--find TEXT` looks for a secret.\n\n"
        "The command line, the environment and the program's output are not stored as such. But a value that the "
        "program took from them into a `static readonly` field can be a constant in the contexts and the listings.\n");
    buffer_printf(text, "\nIf you may not publish that, replace the names, literals and values. Then send `public.mc` "
                        "alone, since the other files keep them:\n\n");
    buffer_printf(text, "    jitrr redact -o public.mc --jit %s%s", jit_argument(&bundle->jit.build, "BAD_JIT"),
                  timeout_argument(bundle));
    if (bundle->good_is_replay)
        buffer_printf(text, " --good-jit %s", jit_argument(&bundle->options->good_jit.build, "GOOD_JIT"));
    buffer_printf(text, " " BUNDLE_CONTEXTS "\n");
}

void bundle_write_report(const struct bundle *bundle, struct buffer *text)
{
    write_culprits(bundle, text);
    write_finding(bundle, text);
    write_releases(bundle, text);
    write_other_causes(bundle, text);
    write_environment(bundle, text);
    write_contexts(bundle, text);
    bundle_write_advice(bundle, text);
    write_disclosure(bundle, text);
}

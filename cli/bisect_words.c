#include "cli/bisect.h"
#include "cli/command.h"
#include "record/launch/launch.h"
#include "shared/support/text.h"

enum {
    SHOWN_LINES = 10
};

#define AOT_EXAMPLE "  jitrr bisect --aot -- sh -c 'dotnet publish -o out && out/app'"

static const char *const fault_words[] = {
    [FAULT_NONE] = "", [FAULT_CRASH] = "; the JIT itself crashed", [FAULT_ENDLESS] = "; the JIT did not finish"};

static void describe_request(const struct request *request, struct buffer *line)
{
    if (request->purpose == PURPOSE_CONFIRMATION)
        buffer_printf(line, "confirming, ");
    if (request->progress.found > 0)
        buffer_printf(line, "%zu found, ", request->progress.found);
    if (request->progress.candidates > 0)
        buffer_printf(line, "%zu candidate%s left, ", request->progress.candidates,
                      request->progress.candidates == 1 ? "" : "s");
    if (!request->allowed)
        buffer_printf(line, "everything allowed");
    else if (request->allowed->count == 0)
        buffer_printf(line, "nothing allowed");
    else if (request->without_good_jit)
        buffer_printf(line, "all the other methods allowed, and no good JIT");
    else if (request->evidence == EVIDENCE_REFUSED)
        buffer_printf(line, "all the other methods allowed");
    else
        buffer_printf(line, "%zu allowed", request->allowed->count);
}

void bisect_tell_run(const struct trials *trials, const struct request *request)
{
    struct buffer line = {0};
    if (request->with) {
        buffer_printf(&line, "with %s=%s", request->with->name, request->with->value);
    } else {
        buffer_printf(&line, "run %zu: ", trials->runs);
        describe_request(request, &line);
    }
    if (trials->last.outcome == TRIAL_PASSED)
        cli_message("%s: passes", buffer_text(&line));
    else
        cli_message("%s: fails%s (%s%s)", buffer_text(&line),
                    trials->last.outcome == TRIAL_FAILED ? "" : " in another way", trials->last.ending,
                    fault_words[trials->seen.fault]);
    buffer_free(&line);
}

void bisect_tell_fallback(const struct setting *setting, bool precompiled_code_suspected)
{
    cli_message("%s; retrying with %s off (%s=%s)",
                precompiled_code_suspected ? "the culprit is precompiled, but the JIT has not shown the fault yet"
                                           : "the culprit may be precompiled, which no allow list reaches",
                setting->turns_off, setting->name, setting->value);
}

static void show_last_output(const struct trial *trial)
{
    const char *text = (const char *)trial->output.bytes;
    size_t start = trial->output.size;
    for (unsigned lines = 0; start > 0; start--) {
        if (text[start - 1] == '\n' && lines++ == SHOWN_LINES)
            break;
    }
    if (start == trial->output.size)
        return;
    cli_message("the last run's output ended with:");
    text_print_safe_lines(stderr, text + start, trial->output.size - start);
}

static void tell_caveats(const struct bisection *bisection)
{
    if (bisection->trials.settings[0].name) {
        printf("The culprit is normally precompiled. It was found with");
        for (const struct setting *setting = bisection->trials.settings; setting->name; setting++)
            printf(" %s=%s", setting->name, setting->value);
        puts(".");
    }
    if (bisection->without_culprits == TRIAL_FAILED)
        puts(
            "The command also fails with all the other methods allowed, so there is more than one way to the failure.");
    if (bisection->trials.flaky)
        puts("The failure is flaky: some lists failed only when they were run again.");
    if (bisection->passed_run > 0)
        printf("Allowing more can hide this failure: run %zu passed, and run %zu failed with a part of its list.\n",
               bisection->passed_run, bisection->failed_run);
}

static void tell_culprits(const struct inquiry *inquiry)
{
    const struct bisection *bisection = &inquiry->bisection;
    AUTO_FREE_BY(string_table_free) struct string_table assemblies = inquiry_precompiled_assemblies(inquiry);
    for (size_t i = 0; i < assemblies.count; i++) {
        fputs("The fault is in the precompiled code of the assembly ", stdout);
        text_print_safe(stdout, assemblies.rows[i]->text);
        puts(".");
    }
    size_t count = bisection->smallest.count;
    const char *treatment = inquiry_treatment(inquiry);
    if (bisection->verdict == VERDICT_JIT_FAULT)
        printf("The JIT itself %s this method, whether or not it is %s:\n",
               bisection->confirming.fault == FAULT_CRASH ? "crashes on" : "does not finish", treatment);
    else if (count == 1)
        printf("The command fails when this method is %s:\n", treatment);
    else
        printf("The command fails when these %zu methods are all %s:\n", count, treatment);
    for (size_t i = 0; i < count; i++) {
        fputs("  ", stdout);
        text_print_safe(stdout, bisection_culprit(bisection, i));
        putchar('\n');
    }
    printf("Confirmed after %zu runs (%s%s).\n", bisection->trials.runs, bisection->symptom,
           fault_words[bisection->confirming.fault]);
    if (inquiry->chose_good_jit)
        printf("It fails with nothing optimised too, so the good JIT was that of .NET %s.\n",
               inquiry->options->good_jit.name);
    if (inquiry->code == CODE_PRECOMPILED)
        puts("The JIT does not repeat the fault. --aot, with a command that publishes the app, records crossgen2.");
    if (inquiry->code == CODE_SELF_JUMPS)
        puts(SELF_JUMP_MEANING);
    tell_caveats(bisection);
}

// ilc puts the managed code in a section of this name on Linux.
static bool names_native_aot_program(char *const *words)
{
    static const char magic[] = "\177ELF", section[] = "\0__managedcode";
    bool found = false;
    for (; *words && !found; words++) {
        struct span file;
        if (!file_map(*words, &file))
            continue;
        // Another word may name a great deal of data.
        found = file.size > sizeof magic && memcmp(file.bytes, magic, strlen(magic)) == 0 &&
                memmem(file.bytes, file.size, section, sizeof section);
        file_unmap(file);
    }
    return found;
}

static void tell_no_runtime(const struct bisection *bisection, const struct bisect_options *options)
{
    if (options->zjit)
        puts("No Ruby with ZJIT ran, so there is no verdict. It takes Ruby 4.0 or later, built with ZJIT, and the\n"
             "command must let RUBYOPT reach it.");
    else if (bisection->first.escaped)
        puts("The command started .NET, but bisect cannot steer its JIT, so there is no verdict.");
    else if (options->aot)
        puts(
            "Neither crossgen2 nor ilc ran, so there is no verdict. With --aot the command must publish the app, with\n"
            "PublishReadyToRun or PublishAot, and then run it:\n" AOT_EXAMPLE);
    else if (names_native_aot_program(options->rules.command))
        puts("This is a Native AOT program, which runs no JIT, so there is no verdict. Give --aot a command that\n"
             "publishes it and then runs it:\n" AOT_EXAMPLE);
    else
        printf("No .NET ran under the shim, so there is no verdict. The command must start the .NET process itself:\n"
               "run jitrr inside the container, and have a script start a service.\n%s\n"
               "For a Native AOT program, use --aot.\n",
               way_in.advice);
}

static void tell_no_failure(const struct bisection *bisection, const struct bisect_options *options)
{
    if (bisection->verdict == VERDICT_FAILS_OTHERWISE) {
        printf("The command does not fail in the way that --exit-code or --match asks for (%s).\n",
               bisection->trials.last.ending);
        return;
    }
    puts("The command does not fail with everything allowed, so there is nothing to bisect.");
    if (bisection->trials.last.matched && !options->rules.has_exit_code)
        puts("Its output does match, but it exits with 0. Add --exit-code 0 to count that as the failure.");
    else if (options->repeat == 1)
        puts("If it fails only now and then, add --repeat N.");
}

static void tell_nothing_optimized(const struct bisection *bisection, const struct bisect_options *options)
{
    if (options->aot) {
        puts("crossgen2 and ilc optimised nothing, so there is no verdict. Publish with -c Release.");
        return;
    }
    printf("Nothing was optimised, so there is no verdict. The command %s, but ended before any method was hot;\n%s.\n",
           bisection->failed_at_first ? "failed" : "passed",
           options->zjit ? "ruby --zjit-call-threshold=2 compiles sooner"
                         : "DOTNET_TieredCompilation=0 optimises from the start");
}

static void tell_fails_regardless(const struct bisection *bisection, const struct bisect_options *options)
{
    if (options->good_jit.name)
        puts("The command fails with the good JIT too, so no difference between the two JITs is to blame.\n"
             "Without --good-jit, bisect can tell whether optimisation is.");
    else
        printf("The command fails with %s too, so optimisation is not to blame.\n",
               options->zjit  ? "nothing compiled"
               : options->aot ? "nothing optimised"
                              : "nothing optimised and nothing precompiled");
    if (options->aot)
        puts("That holds only for what the command compiles each time, so have it delete obj first.");
    for (size_t i = 0; i < bisection->trials.methods.count; i++) {
        if (trials_method(&bisection->trials, i)->open_compiles > 0)
            cli_message("note: when the last run ended, the JIT was still compiling %s",
                        bisection->trials.methods.rows[i]->text);
    }
    if (bisection->first.suspects == 0)
        puts("It ends before the JIT optimises any method. Check that this is the failure that you are after.");
    else if (!options->rules.has_exit_code && !options->rules.match)
        puts("If those are two different failures, tell them apart with --exit-code or --match.");
}

static void tell_contradiction(const struct bisection *bisection, const struct bisect_options *options)
{
    if (bisection->verdict == VERDICT_UNLISTABLE && options->aot)
        puts("The command fails with no list, yet passes with a list of every method. A list turns ilc's scanner off, "
             "so\n"
             "the fault may need that.");
    else if (bisection->verdict == VERDICT_UNLISTABLE)
        puts("The trials contradict each other: the command fails with no list, yet passes with a list of every\n"
             "method that it compiled. Perhaps the culprit has another name in each run.");
    else if (bisection->passed_run > 0)
        printf("The trials contradict each other: run %zu failed, and run %zu passed with the same methods allowed.\n",
               bisection->failed_run, bisection->passed_run);
    else
        puts("The trials contradict each other: the command now fails with nothing allowed.");
    printf("There is no verdict. If the failure is flaky, %s --repeat N.\n",
           bisection->trials.repeat > 1 ? "raise" : "add");
}

static void tell_no_culprit(const struct bisection *bisection, const struct bisect_options *options)
{
    switch (bisection->verdict) {
    case VERDICT_NO_RUNTIME:
        tell_no_runtime(bisection, options);
        break;
    case VERDICT_OUT_OF_REACH:
        puts("The command fails with nothing allowed too, but the list does not reach all its processes, so there is\n"
             "no verdict.");
        break;
    case VERDICT_NOTHING_OPTIMIZED:
        tell_nothing_optimized(bisection, options);
        break;
    case VERDICT_DOES_NOT_FAIL:
    case VERDICT_FAILS_OTHERWISE:
        tell_no_failure(bisection, options);
        break;
    case VERDICT_FAILS_REGARDLESS:
        tell_fails_regardless(bisection, options);
        break;
    case VERDICT_ONLY_PRECOMPILED:
        puts("The command fails only with precompiled (ReadyToRun) code, and DOTNET_ReadyToRun=0 avoids the failure.\n"
             "No method was found. To find one, bisect needs --aot, or to load its profiler into the program, which\n"
             "DOTNET_EnableDiagnostics=0 prevents.");
        break;
    default:
        tell_contradiction(bisection, options);
    }
}

static void tell_other_jits(const struct inquiry *inquiry)
{
    const struct bisect_options *options = inquiry->options;
    LIST_EACH (release, inquiry->failing_jits)
        printf("The JIT of .NET %s does not cure it.\n", *release);
    if (inquiry->bisection.verdict == VERDICT_FAILS_REGARDLESS && inquiry->failing_jits.count == 0 && !options->zjit &&
        !options->good_jit.name)
        puts("No other release's JIT was tried. If one works, name it with --good-jit.");
}

static void tell_bisection(const struct inquiry *inquiry)
{
    const struct bisection *bisection = &inquiry->bisection;
    const struct bisect_options *options = inquiry->options;
    if (bisection_has_culprits(bisection)) {
        tell_culprits(inquiry);
        return;
    }
    if (bisection->verdict == VERDICT_STOPPED) {
        if (interrupt_caught())
            cli_message("interrupted after %zu runs", bisection->trials.runs);
        return;
    }
    if (bisection->trials.last.outcome != TRIAL_PASSED)
        show_last_output(&bisection->trials.last);
    tell_no_culprit(bisection, options);
    tell_other_jits(inquiry);
    if (bisection->verdict == VERDICT_NO_RUNTIME && bisection->first.escaped) {
        fputs("The reason: ", stdout);
        text_print_safe(stdout, bisection->first.remark);
        putchar('\n');
    } else if (bisection->first.remark[0] != '\0') {
        cli_message("note: %s", bisection->first.remark);
    }
}

void bisect_tell_verdict(const struct inquiry *inquiry)
{
    if (inquiry->bisection.trials.target || interrupt_caught())
        tell_bisection(inquiry);
    AUTO_FREE_BY(buffer_free) struct buffer text = {0};
    // A search that was cut short has gaps that only look as if nothing could be judged in them.
    if (inquiry->bisection.trials.target || !interrupt_caught())
        releases_describe(&inquiry->releases, &text);
    fputs(buffer_text(&text), stdout);
}

void bisect_tell_cures(const struct bisection *bisection)
{
    if (bisection->cures.count == 0) {
        printf("None of the %zu switches that were tried cures it.\n", bisection->switches_tried);
        return;
    }
    puts("Each of these switches cures it:");
    LIST_EACH (cure, bisection->cures)
        printf("  %s=%s\n", cure->name, cure->value);
}

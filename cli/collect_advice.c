// The obvious command often records the wrong code: the SDK's, or a Debug build, or nothing that got hot.
#include <inttypes.h>

#include "cli/collect.h"
#include "cli/command.h"

enum {
    NAMED_ENTRIES = 20
};

struct share {
    size_t processes;
    uint64_t compiled;
    uint64_t recorded;
    uint64_t optimized;
};

struct shares {
    struct share sdk;
    struct share user;
    bool ran_sdk_command; // such as `dotnet run`, rather than a compiler that the user started to record it
    const char *debug_assembly;
};

static struct shares share_out(const struct recording *recording)
{
    struct shares shares = {0};
    for (size_t i = 0; i < recording->process_count; i++) {
        const struct process_facts *process = &recording->processes[i];
        if (process->state != PROCESS_RECORDED)
            continue;
        struct share *share = process->is_sdk ? &shares.sdk : &shares.user;
        share->processes++;
        share->compiled += tier_counts_total(process->compiled);
        share->recorded += tier_counts_total(process->recorded);
        share->optimized += process->optimized;
        shares.ran_sdk_command |= process->is_sdk && strcmp(process->entry_assembly, "dotnet") == 0;
        if (!process->is_sdk && process->debug_assembly[0] != '\0' && shares.debug_assembly == NULL)
            shares.debug_assembly = process->debug_assembly;
    }
    return shares;
}

static void explain_nothing(const struct collect *result, const struct shares *shares)
{
    const struct launch_settings *settings = result->settings;
    uint64_t compiled = shares->sdk.compiled + shares->user.compiled;
    char filter[512];
    if (result->recording.process_count == 0 && settings->aot)
        cli_message("nothing was recorded: neither crossgen2 nor ilc started its JIT. Publish with "
                    "-p:PublishReadyToRun=true or -p:PublishAot=true, and delete obj first if that was done before");
    else if (result->recording.process_count == 0)
        cli_message(
            "nothing was recorded: the command never started a .NET runtime with a JIT. If .NET runs in a "
            "container, on musl, as another user or in a server that was already up, see 'jitrr env --help'. %s",
            way_in.advice);
    else if (shares->sdk.processes + shares->user.processes == 0)
        cli_message("nothing was recorded: no .NET process could be, for the reasons above");
    else if (result->recording.size_reached || collect_had_failure(result))
        cli_message("nothing was recorded before recording stopped");
    else if (compiled == 0 || filter_is_empty(settings->filter))
        cli_message("nothing was recorded: .NET started, but the JIT compiled no method");
    else
        cli_message("nothing was recorded: none of the %" PRIu64 " compiles matches %s. A method that is precompiled, "
                    "inlined or never hot may not reach the JIT; %s--log-compiled FILE lists those that do",
                    compiled, filter_describe(settings->filter, filter, sizeof filter),
                    settings->all_methods ? "" : "--all-methods compiles more, and ");
}

static bool expects_optimized_code(const struct launch_settings *settings)
{
    return !settings->all_methods && !settings->aot && settings->allow_list == NULL &&
           !filter_has(settings->filter, FILTER_TIER);
}

static void name_unmatched_entries(const struct collect *result)
{
    const struct string_table *entries = &result->unmatched;
    for (size_t i = 0; i < entries->count && i < NAMED_ENTRIES; i++)
        cli_message("warning: %s: '%s' matches no method that was compiled", result->settings->allow_list,
                    entries->rows[i]->text);
    if (entries->count > NAMED_ENTRIES)
        cli_message("warning: nor do %zu more entries", entries->count - NAMED_ENTRIES);
    if (entries->count > 0)
        cli_message(
            "an entry is a name such as Namespace.Class:Method, with no wildcards; --log-compiled FILE lists them");
}

void collect_print_advice(const struct collect *result)
{
    struct shares shares = share_out(&result->recording);
    uint64_t recorded = shares.sdk.recorded + shares.user.recorded;
    if (recorded == 0 && !result->saved)
        explain_nothing(result, &shares);
    if (shares.sdk.processes + shares.user.processes > 0)
        name_unmatched_entries(result);

    const struct share *subject = shares.user.recorded != 0 ? &shares.user : &shares.sdk;
    if (shares.debug_assembly != NULL)
        cli_message("%s is a Debug build, so the JIT never optimises it. Build with '-c Release'",
                    shares.debug_assembly);
    else if (recorded != 0 && subject->optimized == 0 && expects_optimized_code(result->settings))
        cli_message("none of the program's methods was optimised: tiering waits until a method has been hot for a "
                    "while. Run a longer workload, or pass --all-methods");

    if (recorded != 0 && shares.sdk.recorded > shares.user.recorded &&
        (shares.ran_sdk_command || shares.user.processes != 0))
        cli_message("%" PRIu64 "%% of the compiles are from the SDK's own processes. Build first and record only the "
                    "program, as in 'jitrr collect -- dotnet bin/Release/net10.0/app.dll', or pass --assembly NAME",
                    shares.sdk.recorded * 100 / recorded);
}

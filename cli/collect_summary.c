#include "cli/collect.h"

#include <inttypes.h>

#include "cli/command.h"
#include "shared/support/text.h"

enum {
    KIBIBYTE = 1 << 10,
    MEBIBYTE = 1 << 20,
};

// The processes of one program that fared alike. A test run may start hundreds.
struct group {
    const struct process_facts *first;
    size_t processes;
    uint64_t compiled;
    uint64_t recorded;
    uint64_t by_tier[TIER_COUNT];
    uint64_t lost;
};

static const char *plural(uint64_t count, const char *ending)
{
    return count == 1 ? "" : ending;
}

static bool fared_alike(const struct process_facts *left, const struct process_facts *right)
{
    return strcmp(left->entry_assembly, right->entry_assembly) == 0 && left->is_sdk == right->is_sdk &&
           strcmp(left->jit_version, right->jit_version) == 0 && left->state == right->state &&
           strcmp(left->problem, right->problem) == 0 && left->write_error == right->write_error &&
           left->log_error == right->log_error && strcmp(left->crashed_method, right->crashed_method) == 0;
}

static size_t group_processes(const struct recording *recording, struct group *groups)
{
    size_t count = 0;
    for (size_t i = 0; i < recording->process_count; i++) {
        const struct process_facts *process = &recording->processes[i];
        struct group *group = groups;
        while (group < groups + count && !fared_alike(group->first, process))
            group++;
        if (group == groups + count)
            groups[count++].first = process;
        group->processes++;
        group->compiled += tier_counts_total(process->compiled);
        group->recorded += tier_counts_total(process->recorded);
        group->lost += process->lost;
        for (enum tier tier = 0; tier < TIER_COUNT; tier++)
            group->by_tier[tier] += process->recorded[tier];
    }
    return count;
}

static void describe_counts(const struct group *group, struct buffer *line)
{
    buffer_printf(line, "%" PRIu64, group->recorded);
    if (group->compiled > group->recorded)
        buffer_printf(line, " of %" PRIu64, group->compiled);
    buffer_printf(line, " compile%s", plural(group->compiled, "s"));
    const char *separator = ": ";
    for (enum tier tier = 0; tier < TIER_COUNT; tier++) {
        if (group->by_tier[tier] != 0) {
            buffer_printf(line, "%s%" PRIu64 " %s", separator, group->by_tier[tier], tier_name(tier));
            separator = ", ";
        }
    }
}

static void print_group(const struct group *group)
{
    const struct process_facts *first = group->first;
    AUTO_FREE_BY(buffer_free) struct buffer line = {0};
    buffer_printf(&line, "  %s (%s%zu process%s", first->entry_assembly, first->is_sdk ? "SDK, " : "", group->processes,
                  plural(group->processes, "es"));
    if (first->state == PROCESS_RECORDED) {
        buffer_printf(&line, ", JIT %s): ", first->jit_version);
        describe_counts(group, &line);
    } else {
        buffer_printf(&line, "): not recorded: %s", first->problem);
    }
    text_print_safe(stderr, buffer_text(&line));
    fputc('\n', stderr);
}

static void print_troubles(const struct group *group, const struct collect *result)
{
    const struct process_facts *first = group->first;
    const char *name = first->entry_assembly;
    if (first->state == PROCESS_RECORDED && first->problem[0] != '\0')
        cli_message("%s: %s", name, first->problem);
    if (first->write_error != 0)
        cli_message("%s: recording stopped early, though the program ran on: cannot write in %s: %s", name,
                    result->recording.directory, strerror(first->write_error));
    if (first->log_error != 0)
        cli_message("%s: cannot write %s: %s", name, result->settings->compiled_log, strerror(first->log_error));
    if (group->lost != 0)
        cli_message("%s: %" PRIu64 " compile%s could not be recorded, for being too large or for lack of memory", name,
                    group->lost, plural(group->lost, "s"));
    if (first->crashed_method[0] != '\0')
        cli_message("%s: the JIT crashed while it compiled %s%s", name, first->crashed_method,
                    first->crashed != 0 && result->saved ? "; 'jitrr replay' on the collection repeats that" : "");
}

static void print_totals(const struct collect *result)
{
    const struct merge_counts *merged = &result->merged;
    if (!result->saved) {
        cli_message("%s was not written", result->output);
        return;
    }
    bool is_small = merged->bytes < MEBIBYTE;
    cli_message("wrote %s: %" PRIu64 " context%s, %.1f %s (%" PRIu64 " compile%s, %" PRIu64 " duplicate%s)",
                result->output, merged->saved, plural(merged->saved, "s"),
                (double)merged->bytes / (is_small ? KIBIBYTE : MEBIBYTE), is_small ? "KiB" : "MiB", merged->loaded,
                plural(merged->loaded, "s"), merged->duplicates, plural(merged->duplicates, "s"));
}

void collect_print_summary(const struct collect *result, bool with_counts)
{
    const struct recording *recording = &result->recording;
    struct group *groups = must_allocate(recording->process_count + 1, sizeof *groups);
    size_t count = group_processes(recording, groups);
    print_totals(result);
    for (size_t i = 0; i < count; i++) {
        if (with_counts || groups[i].first->state != PROCESS_RECORDED)
            print_group(&groups[i]);
    }
    for (size_t i = 0; i < count; i++)
        print_troubles(&groups[i], result);
    free(groups);
    if (recording->size_reached)
        cli_message("recording stopped on reaching --max-size (%" PRIu64 " bytes); later compiles are left out",
                    result->settings->max_size);
}

#include "cli/collect.h"
#include "cli/command.h"
#include "shared/support/text.h"

// Names come from other processes, and need not be UTF-8. An empty one is null.
static json_t *json_text(const char *text)
{
    return text[0] != '\0' ? json_safe_text(text) : json_null();
}

static void add_count(json_t *object, const char *key, uint64_t count)
{
    json_object_set_new(object, key,
                        json_integer(json_integer_value(json_object_get(object, key)) + (json_int_t)count));
}

static void add_counts(json_t *object, const struct process_facts *process)
{
    add_count(object, "succeeded", process->succeeded);
    add_count(object, "rejected", process->rejected);
    add_count(object, "threw", process->threw);
    add_count(object, "crashed", process->crashed);
    for (enum tier tier = 0; tier < TIER_COUNT; tier++) {
        if (process->recorded[tier] != 0)
            add_count(json_object_get(object, "tiers"), tier_name(tier), process->recorded[tier]);
    }
}

static json_t *describe_process(const struct process_facts *process)
{
    const char *problem = process->write_error != 0 ? strerror(process->write_error) : process->problem;
    json_t *object = json_pack(
        "{s:o, s:i, s:b, s:b, s:o, s:o, s:I, s:{}}", "name", json_text(process->entry_assembly), "pid", process->pid,
        "sdk", process->is_sdk, "recorded", process->state == PROCESS_RECORDED, "problem", json_text(problem), "jit",
        json_text(process->jit_version), "compiles", (json_int_t)tier_counts_total(process->recorded), "tiers");
    add_counts(object, process);
    return object;
}

bool collect_save_json(const struct collect *result, const char *path, struct error *error)
{
    const struct recording *recording = &result->recording;
    const struct merge_counts *merged = &result->merged;
    json_auto_t *object =
        json_pack("{s:I, s:I, s:I, s:i, s:i, s:I, s:I, s:i, s:b, s:{}}", "compiles", (json_int_t)merged->loaded,
                  "duplicates", (json_int_t)merged->duplicates, "contexts", (json_int_t)merged->saved, "processes", 0,
                  "not_recorded", 0, "damaged", (json_int_t)merged->damaged, "bytes", (json_int_t)merged->bytes,
                  "exit_status", result->run.exit_status, "max_size_reached", recording->size_reached, "tiers");
    add_counts(object, &(struct process_facts){0});

    json_t *processes = json_array();
    for (size_t i = 0; i < recording->process_count; i++) {
        const struct process_facts *process = &recording->processes[i];
        add_count(object, process->state == PROCESS_RECORDED ? "processes" : "not_recorded", 1);
        add_counts(object, process);
        json_array_append_new(processes, describe_process(process));
    }
    json_object_set_new(object, "by_process", processes);
    json_t *unfinished = json_array();
    LIST_EACH (compile, recording->unfinished)
        json_array_append_new(unfinished, json_pack("{s:o, s:s, s:I, s:I}", "name", json_text(compile->name), "tier",
                                                    tier_name(compile->tier), "milliseconds",
                                                    (json_int_t)compile->effort.milliseconds, "bytes",
                                                    (json_int_t)compile->effort.bytes));
    json_object_set_new(object, "unfinished", unfinished);
    return cli_save_json(path, object, error);
}

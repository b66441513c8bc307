// Reads the JSON of replay and tpdiff. The first results of replay had no metrics and no costliest compiles.
#include "report/json/reading.h"

static void read_side(struct reading *reading, struct side_setup *side, json_t *described, json_t *build,
                      json_t *options)
{
    struct setup *setup = &reading->result->setup;
    side->jit = setup_text(setup, "%s", read_text(reading, described, "jit"));
    side->replay_command = setup_text(setup, "%s", read_text(reading, described, "reproduce"));
    side->build = setup_text(setup, "%s", json_is_string(build) ? json_string_value(build) : "");
    read_texts(reading, options, &side->options);
}

static void read_problems(struct reading *reading, json_t *file, const char *key, enum side_status status)
{
    const char *const side_names[] = {side_name(SIDE_BASE), side_name(SIDE_DIFF)};
    READ_EACH (entry, reading, read_member(reading, file, key, JSON_ARRAY)) {
        struct comparison row = read_row(reading, entry);
        bool has_sides = reading->result->setup.kind == RUN_TPDIFF;
        enum side blamed = has_sides
                               ? read_choice(reading, read_text(reading, entry, "side"), "side", side_names, SIDE_COUNT)
                               : SIDE_BASE;
        row.context_size = has_sides ? read_size(reading, entry, "context_bytes") : 0;
        for (enum side side = 0; side < SIDE_COUNT; side++) {
            row.sides[side] = (struct side_outcome){.status = STATUS_UNKNOWN};
            if (side == blamed || json_is_true(json_object_get(entry, "both_sides")))
                row.sides[side] = (struct side_outcome){status, 0, read_optional_text(reading, entry, "query"),
                                                        .message = read_text(reading, entry, "message")};
        }
        read_add_row(reading, &row);
    }
}

static void read_metric_totals(struct reading *reading, json_t *metrics)
{
    for (void *at = json_object_iter(metrics); at != NULL; at = json_object_iter_next(metrics, at)) {
        struct metric_total *total =
            result_metric(reading->result, result_text(reading->result, json_object_iter_key(at)));
        double sum = json_number_value(json_object_iter_value(at));
        if (total != NULL)
            metric_total_add(total, (double[]){sum, sum});
    }
}

// Of the contexts that were clean, there are only totals.
void read_replay(struct reading *reading, json_t *file, bool leads)
{
    struct result *result = reading->result;
    json_t *run = json_object_get(file, "run");
    if (leads)
        read_side(reading, result->setup.sides, file, json_object_get(run, "jit"), json_object_get(run, "options"));
    result->setup.verifies = json_is_true(json_object_get(run, "verify"));
    result->setup.costliest_limit =
        json_object_get(run, "costliest") != NULL ? read_size(reading, run, "costliest") : 0;
    read_problems(reading, file, "misses", STATUS_MISSING);
    read_problems(reading, file, "failures", STATUS_FAILED);
    json_t *mismatches = result->setup.verifies ? read_member(reading, file, "mismatches", JSON_ARRAY) : NULL;
    READ_EACH (entry, reading, mismatches) {
        struct comparison row = read_row(reading, entry);
        row.sides[SIDE_BASE].message = read_optional_text(reading, entry, "cause");
        read_add_row(reading, &row);
    }
    result->rows += read_count(reading, file, "ok") - json_array_size(mismatches);
    result->code_bytes += read_count(reading, file, "code_bytes");
    if (result->setup.verifies) {
        result->all.compared += read_count(reading, file, "verified");
        result->mismatched_from_other_builds += read_count(reading, file, "mismatched_from_other_builds");
    }
    READ_EACH (entry, reading, read_member(reading, file, "damage", JSON_ARRAY))
        LIST_ADD(result->damage) = (struct damage){read_count(reading, entry, "context"),
                                                   result_text(result, read_text(reading, entry, "message"))};
    READ_EACH (entry, reading, read_optional(reading, file, "costliest", JSON_ARRAY)) {
        struct comparison row = read_row(reading, entry);
        result_add_cost(result, (struct compile_cost){
                                    row.context, row.name, row.tier, read_count(reading, entry, "cpu_microseconds"),
                                    read_count(reading, entry, "memory_bytes"), read_size(reading, entry, "il_bytes"),
                                    read_size(reading, entry, "code_bytes")});
    }
    read_metric_totals(reading, read_optional(reading, file, "metrics", JSON_OBJECT));
}

void read_costs(struct reading *reading, json_t *file, bool leads)
{
    struct result *result = reading->result;
    for (enum side side = 0; leads && side < SIDE_COUNT; side++) {
        json_t *described = read_member(reading, file, side_name(side), JSON_OBJECT);
        read_side(reading, &result->setup.sides[side], described,
                  json_array_get(json_object_get(json_object_get(file, "run"), "jits"), side),
                  json_object_get(described, "options"));
    }
    // The first results of tpdiff tell their JITs apart only by version and path.
    json_t *differ = json_object_get(file, "jits_differ");
    result->setup.jits_differ |= differ != NULL ? json_is_true(differ)
                                                : !json_equal(json_object_get(json_object_get(file, "base"), "jit"),
                                                              json_object_get(json_object_get(file, "diff"), "jit"));
    result->setup.counter = setup_text(&result->setup, "%s", read_text(reading, file, "counter"));
    read_problems(reading, file, "misses", STATUS_MISSING);
    read_problems(reading, file, "failures", STATUS_FAILED);
    READ_EACH (entry, reading, read_member(reading, file, "methods", JSON_ARRAY)) {
        struct comparison row = read_row(reading, entry);
        row.context_size = read_size(reading, entry, "context_bytes");
        row.sections = json_is_true(json_object_get(entry, "differs")) ? 1U << SECTION_CODE : 0;
        row.sides[SIDE_BASE].code_size = read_size(reading, entry, "base_bytes");
        row.sides[SIDE_DIFF].code_size = read_size(reading, entry, "diff_bytes");
        uint64_t counts[] = {read_count(reading, entry, "base_instructions"),
                             read_count(reading, entry, "diff_instructions")};
        reading->failed = reading->failed || !result_add_counted(result, row, counts, reading->error);
    }
    json_t *phases = read_member(reading, file, "phase_timings", JSON_OBJECT);
    for (void *at = json_object_iter(phases); at != NULL; at = json_object_iter_next(phases, at)) {
        for (enum side side = 0; side < SIDE_COUNT; side++)
            result_add_phase(
                result, json_object_iter_key(at), side,
                read_count(reading, json_object_iter_value(at), side == SIDE_BASE ? "base_cycles" : "diff_cycles"));
    }
}

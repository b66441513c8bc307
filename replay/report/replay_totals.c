#include "replay/report/replay_totals.h"

#include "shared/support/text.h"

struct replay_totals replay_totals_create(bool verifies)
{
    return (struct replay_totals){
        .verifies = verifies,
        .misses = json_array(),
        .failures = json_array(),
        .mismatches = json_array(),
        .damage = json_array(),
    };
}

void replay_totals_add_damage(struct replay_totals *totals, const struct work_result *work)
{
    json_array_append_new(totals->damage, json_pack("{sI so}", "context", (json_int_t)work->number, "message",
                                                    json_safe_text(work->cause)));
}

static json_t *add_context(json_t *list, const struct comparison *comparison)
{
    json_t *entry = json_pack("{sI so ss}", "context", (json_int_t)comparison->context, "name",
                              json_safe_text(comparison->name), "tier", tier_name(comparison->tier));
    json_array_append_new(list, entry);
    return entry;
}

static void add_mismatch(struct replay_totals *totals, const struct comparison *comparison)
{
    json_t *sections = json_array();
    for (enum section section = 0; section < SECTION_COUNT; section++) {
        if (comparison->sections & 1U << section)
            json_array_append_new(sections, json_string(section_name(section)));
    }
    json_object_set_new(add_context(totals->mismatches, comparison), "sections", sections);
}

static void add_problem(struct replay_totals *totals, const struct comparison *comparison)
{
    const struct side_outcome *outcome = &comparison->sides[SIDE_BASE];
    json_t *entry = add_context(outcome->status == STATUS_MISSING ? totals->misses : totals->failures, comparison);
    if (outcome->status == STATUS_MISSING)
        json_object_set_new(entry, "query", json_safe_text(outcome->query));
    json_object_set_new(entry, "message", json_safe_text(outcome->message));
}

void replay_totals_add(struct replay_totals *totals, const struct work_result *work, const struct replayed *replayed,
                       const struct chosen_jit *chosen)
{
    const struct comparison *comparison = &replayed->comparison;
    if (comparison->sides[SIDE_BASE].status != STATUS_OK) {
        add_problem(totals, comparison);
        return;
    }
    totals->ok++;
    totals->code_bytes += comparison->sides[SIDE_BASE].code_size;
    if (!totals->verifies)
        return;
    if (comparison->sides[SIDE_DIFF].status != STATUS_OK) {
        totals->unverifiable++;
    } else if (comparison->sections == 0) {
        totals->verified++;
    } else {
        const char *recorder = notes_text(&work->context->notes, NOTE_JIT_BUILD_ID);
        totals->other_build += recorder[0] != '\0' && strcmp(recorder, chosen->build.build_id) != 0;
        add_mismatch(totals, comparison);
    }
}

static json_int_t length_of(const json_t *list)
{
    return (json_int_t)json_array_size(list);
}

void replay_totals_finish(struct replay_totals *totals, json_t *result)
{
    json_int_t missing = length_of(totals->misses);
    json_int_t failed = length_of(totals->failures);
    json_int_t damaged = length_of(totals->damage);
    json_object_update_new(result, json_pack("{sI sI sI sI sI sI}", "contexts", totals->ok + missing + failed + damaged,
                                             "ok", totals->ok, "missing", missing, "failed", failed, "damaged", damaged,
                                             "code_bytes", totals->code_bytes));
    if (totals->verifies)
        json_object_update_new(result, json_pack("{sI sI sI sI sO}", "verified", totals->verified, "mismatched",
                                                 length_of(totals->mismatches), "without_results", totals->unverifiable,
                                                 "mismatched_from_other_builds", totals->other_build, "mismatches",
                                                 totals->mismatches));
    json_decref(totals->mismatches);
    json_object_update_new(result, json_pack("{so so so}", "misses", totals->misses, "failures", totals->failures,
                                             "damage", totals->damage));
}

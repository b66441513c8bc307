#include "replay/report/tally.h"

#include "shared/support/text.h"

json_t *json_safe_string(const char *text)
{
    struct buffer safe = {0};
    text_append_safe(&safe, text, strlen(text));
    json_t *string = json_string(buffer_text(&safe));
    buffer_free(&safe);
    return string;
}

struct tally tally_create(bool verifies)
{
    return (struct tally){
        .verifies = verifies,
        .misses = json_array(),
        .failures = json_array(),
        .mismatches = json_array(),
        .damage = json_array(),
    };
}

void tally_add_damage(struct tally *tally, const struct work_result *work)
{
    json_array_append_new(tally->damage, json_pack("{sI so}", "context", (json_int_t)work->number, "message",
                                                   json_safe_string(work->cause)));
}

static json_t *add_context(json_t *list, const struct comparison *comparison)
{
    json_t *entry = json_pack("{sI so ss}", "context", (json_int_t)comparison->context, "name",
                              json_safe_string(comparison->name), "tier", tier_name(comparison->tier));
    json_array_append_new(list, entry);
    return entry;
}

static void add_mismatch(struct tally *tally, const struct comparison *comparison)
{
    json_t *sections = json_array();
    for (enum section section = 0; section < SECTION_COUNT; section++) {
        if (comparison->sections & 1U << section)
            json_array_append_new(sections, json_string(section_name(section)));
    }
    json_object_set_new(add_context(tally->mismatches, comparison), "sections", sections);
}

static void add_problem(struct tally *tally, const struct comparison *comparison)
{
    const struct side_outcome *outcome = &comparison->sides[SIDE_BASE];
    json_t *entry = add_context(outcome->status == STATUS_MISSING ? tally->misses : tally->failures, comparison);
    if (outcome->status == STATUS_MISSING)
        json_object_set_new(entry, "query", json_safe_string(outcome->query));
    json_object_set_new(entry, "message", json_safe_string(outcome->message));
}

void tally_add(struct tally *tally, const struct work_result *work, const struct replayed *replayed,
               const struct chosen_jit *chosen)
{
    const struct comparison *comparison = &replayed->comparison;
    if (comparison->sides[SIDE_BASE].status != STATUS_OK) {
        add_problem(tally, comparison);
        return;
    }
    tally->ok++;
    tally->code_bytes += comparison->sides[SIDE_BASE].code_size;
    if (!tally->verifies)
        return;
    if (comparison->sides[SIDE_DIFF].status != STATUS_OK) {
        tally->unverifiable++;
    } else if (comparison->sections == 0) {
        tally->verified++;
    } else {
        const char *recorder = notes_text(&work->context->notes, NOTE_JIT_BUILD_ID);
        tally->other_build += recorder[0] != '\0' && strcmp(recorder, chosen->build.build_id) != 0;
        add_mismatch(tally, comparison);
    }
}

static void set_count(json_t *result, const char *key, json_int_t count)
{
    json_object_set_new(result, key, json_integer(count));
}

static json_int_t length_of(const json_t *list)
{
    return (json_int_t)json_array_size(list);
}

void tally_finish(struct tally *tally, json_t *result)
{
    json_int_t missing = length_of(tally->misses);
    json_int_t failed = length_of(tally->failures);
    json_int_t damaged = length_of(tally->damage);
    set_count(result, "contexts", tally->ok + missing + failed + damaged);
    set_count(result, "ok", tally->ok);
    set_count(result, "missing", missing);
    set_count(result, "failed", failed);
    set_count(result, "damaged", damaged);
    set_count(result, "code_bytes", tally->code_bytes);
    if (tally->verifies) {
        set_count(result, "verified", tally->verified);
        set_count(result, "mismatched", length_of(tally->mismatches));
        set_count(result, "without_results", tally->unverifiable);
        set_count(result, "mismatched_from_other_builds", tally->other_build);
        json_object_set(result, "mismatches", tally->mismatches);
    }
    json_decref(tally->mismatches);
    json_object_set_new(result, "misses", tally->misses);
    json_object_set_new(result, "failures", tally->failures);
    json_object_set_new(result, "damage", tally->damage);
}

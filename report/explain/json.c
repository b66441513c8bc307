// What `explain --json` writes.
#include "report/json/json.h"
#include "report/explain/explain.h"
#include "report/explain/time.h"

static void set(json_t *object, const char *key, json_t *value)
{
    json_object_set_new_nocheck(object, key, value);
}

static json_t *text_or_null(const char *text)
{
    return text[0] != '\0' ? json_safe_text(text) : json_null();
}

static json_t *with_line(json_t *object, const struct source_place *source)
{
    set(object, "file", json_string(source->file));
    set(object, "line", json_integer(source->line));
    return object;
}

static json_t *with_samples(json_t *object, uint64_t own, uint64_t in_callees)
{
    json_set_count(object, "samples", own);
    json_set_count(object, "callee_samples", in_callees);
    return object;
}

// `method` is null when the owner is not certain.
static json_t *place_to_json(struct symbols *symbols, const struct explanation *explanation, const struct place *place)
{
    json_t *object = json_object();
    const struct il_range *owner = &place->owner;
    set(object, "method", text_or_null(owner->frame != NO_FRAME ? explanation->frames[owner->frame].name : ""));
    if (owner->frame != NO_FRAME && owner->first != NO_OFFSET && owner->first == owner->last)
        set(object, "il_offset", json_integer(owner->first));
    struct source_place source;
    if (sources_find(symbols, explanation, *owner, &source))
        with_line(object, &source);
    else if (symbols != NULL && sources_find_nearest(symbols, explanation, place, &source))
        set(object, "near", with_line(json_object(), &source));
    if (place->within.frame > 0)
        set(object, "inline", json_integer(place->within.frame - 1));
    return object;
}

static void add_profile(json_t *object, const struct explanation *explanation, struct profile profile)
{
    if (profile.count == 0)
        return;
    json_t *seen = json_array();
    for (const struct seen_target *it = explanation->targets + profile.first; profile.count-- > 0; it++)
        json_array_append_new(seen, json_pack("{s:o, s:i}", "name", text_or_null(it->name), "percent", it->percent));
    set(object, "profile", seen);
}

static void add_cost(json_t *object, const struct site *site)
{
    struct buffer text = {0};
    site_describe_cost(&text, site);
    set(object, "kind", json_string(change_kind_names[site_change_kind(site)]));
    set(object, "text", json_safe_text(buffer_text(&text)));
    buffer_free(&text);
    set(object, "type", text_or_null(site->name));
    set(object, "helper", text_or_null(site->helper));
    if (site->bytes > 0)
        set(object, "bytes", json_integer(site->bytes));
}

static json_t *site_to_json(const struct survey *survey, const struct explanation *explanation, const struct site *site)
{
    json_t *object = place_to_json(survey->symbols, explanation, &site->place);
    if (site->id != 0)
        set(object, "id", site_id_json(site->id));
    if (site->kind == SITE_CALL) {
        set(object, "callee", text_or_null(site->name));
        set(object, "dispatch", json_string(site->guarded ? "guarded" : dispatch_name(site->dispatch)));
        if (site->guarded)
            set(object, "arm", json_string(dispatch_name(site->dispatch)));
        set(object, "reason", text_or_null(site->reason));
        if (site->reason_is_of_guess && site->reason[0] != '\0')
            set(object, "reason_is_of_guess", json_true());
        add_profile(object, explanation, site->profile);
    } else if (site->kind == SITE_ALLOCATION) {
        set(object, "type", text_or_null(site->name));
        set(object, "form", json_string(allocation_form_name(site->form)));
    } else if (site_is_cost(site)) {
        add_cost(object, site);
    }
    set(object, "offset", json_integer(site->offset));
    set(object, "only_throws", json_boolean(site->only_throws));
    set(object, "in_loop", json_boolean(site->in_loop));
    set(object, "how_often", json_string(how_often_names[site->how_often]));
    if (site->in_slow_copy)
        set(object, "in_slow_copy", json_true());
    if (explanation->total_samples > 0)
        with_samples(object, site->samples, site->callee_samples);
    const char *first = refusals_find_first(&survey->refusals, site);
    if (first != NULL)
        set(object, "first_reason", json_safe_text(first));
    return object;
}

static json_t *reached_to_json(const struct survey *survey, const struct explanation *explanation,
                               const struct reached_sites *sites)
{
    json_t *array = json_array();
    LIST_EACH (reached, *sites) {
        json_t *object = site_to_json(survey, explanation, &reached->site), *through = json_array();
        LIST_EACH (name, reached->through)
            json_array_append_new(through, json_safe_text(*name));
        set(object, "through", through);
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *inline_to_json(struct symbols *symbols, const struct explanation *explanation, const struct frame *frame)
{
    struct place call = frame_place(frame);
    json_t *object = place_to_json(symbols, explanation, &call);
    set(object, "callee", text_or_null(frame->name));
    set(object, "depth", json_integer(frame->depth));
    set(object, "reason", text_or_null(frame->reason));
    if (frame->guarded)
        set(object, "dispatch", json_string("guarded"));
    add_profile(object, explanation, frame->profile);
    if (explanation->total_samples > 0)
        with_samples(object, frame->samples, frame->callee_samples);
    return object;
}

static void add_time(json_t *object, struct symbols *symbols, const struct explanation *explanation)
{
    size_t count;
    struct line_time *times = sources_time_by_line(symbols, explanation, &count);
    json_t *lines = json_array(), *instructions = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(lines, with_samples(with_line(json_object(), &times[i].source),
                                                  times[i].samples - times[i].callee_samples, times[i].callee_samples));
    free(times);
    for (const struct code_line *line = explanation->lines; line < explanation->lines + explanation->line_count; line++)
        if (line_time(line) > 0)
            json_array_append_new(instructions,
                                  with_samples(json_pack("{s:I, s:o}", "offset", (json_int_t)line->code.offset, "text",
                                                         json_safe_text(line->text + strspn(line->text, " "))),
                                               line->samples, line->callee_samples));
    json_object_set_new(object, "sampled_lines", lines);
    json_object_set_new(object, "sampled_instructions", instructions);
}

json_t *survey_method_to_json(const struct survey *survey, const struct surveyed *method,
                              const struct explanation *explanation)
{
    json_t *inlines = json_array(), *sites[SITE_GROUP_COUNT] = {json_array(), json_array(), json_array(), json_array()};
    for (uint32_t i = 1; i < explanation->frame_count; i++)
        json_array_append_new(inlines, inline_to_json(survey->symbols, explanation, &explanation->frames[i]));
    for (const struct site *site = explanation->sites; site < explanation->sites + explanation->site_count; site++)
        json_array_append_new(sites[site_group(site)], site_to_json(survey, explanation, site));
    json_t *object =
        json_pack("{s:I, s:s, s:s, s:s, s:I, s:I, s:I, s:I, s:o, s:o, s:o, s:o, s:o}", "context",
                  (json_int_t)method->context, "name", method->name, "tier", tier_name(method->tier), "process",
                  method->process, "bytes", (json_int_t)explanation->code_size, "instructions",
                  (json_int_t)explanation->instructions, "frame_bytes", (json_int_t)explanation->frame_bytes, "samples",
                  (json_int_t)method->samples, "inlines", inlines, "calls", sites[SITE_CALL], "allocations",
                  sites[SITE_ALLOCATION], "range_checks", sites[SITE_RANGE_CHECK], "costs", sites[SITE_COSTS]);
    set(object, "reached_allocations", reached_to_json(survey, explanation, &survey->followed.allocations));
    set(object, "unfollowed", reached_to_json(survey, explanation, &survey->followed.unfollowed));
    set(object, "unfollowed_side_paths", json_integer(survey->followed.side_paths));
    time_with_calls(object, &survey->time, survey_time_of(survey, method));
    if (explanation->total_samples > 0)
        add_time(object, survey->symbols, explanation);
    return object;
}

bool survey_write_json(FILE *stream, const void *data, struct error *error)
{
    const struct survey_report *report = data;
    struct survey *survey = report->survey;
    fputc('{', stream);
    json_dumpf(report->summary, stream, JSON_EMBED | JSON_REAL_PRECISION(4));
    json_t *time = survey_time_to_json(survey);
    if (time != NULL) {
        fputs(",\n\"time\": ", stream);
        json_dumpf(time, stream, JSON_REAL_PRECISION(4));
        json_decref(time);
    }
    fputs(",\n\"methods\": [", stream);
    LIST_EACH (method, survey->methods) {
        const struct explanation *explanation = survey_load(survey, method, error);
        if (explanation == NULL)
            return false;
        json_t *object = survey_method_to_json(survey, method, explanation);
        char *text = json_dumps(object, 0);
        fprintf(stream, "%s\n%s", method > survey->methods.items ? "," : "", text);
        free(text);
        json_decref(object);
    }
    fputs("\n]}\n", stream);
    return true;
}

// What `explain --json` writes.
#include "report/explain/explain.h"

static void add_time(json_t *object, struct symbols *symbols, const struct explanation *explanation)
{
    size_t count;
    struct line_time *times = sources_time_by_line(symbols, explanation, &count);
    json_t *lines = json_array(), *instructions = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(lines,
                              json_pack("{s:s, s:I, s:I}", "file", times[i].source.file, "line",
                                        (json_int_t)times[i].source.line, "samples", (json_int_t)times[i].samples));
    free(times);
    for (const struct code_line *line = explanation->lines; line < explanation->lines + explanation->line_count; line++)
        if (line->samples > 0)
            json_array_append_new(instructions, json_pack("{s:I, s:o, s:I}", "offset", (json_int_t)line->code.offset,
                                                          "text", json_safe_text(line->text + strspn(line->text, " ")),
                                                          "samples", (json_int_t)line->samples));
    json_object_set_new(object, "sampled_lines", lines);
    json_object_set_new(object, "sampled_instructions", instructions);
}

json_t *survey_method_to_json(const struct survey *survey, const struct surveyed *method,
                              const struct explanation *explanation)
{
    json_t *inlines = json_array(), *sites[SITE_KIND_COUNT] = {json_array(), json_array(), json_array()};
    for (uint32_t i = 1; i < explanation->frame_count; i++)
        json_array_append_new(inlines, inline_to_json(survey->symbols, explanation, &explanation->frames[i]));
    for (const struct site *site = explanation->sites; site < explanation->sites + explanation->site_count; site++) {
        json_t *entry = site_to_json(survey->symbols, explanation, site);
        const char *first = refusals_find_first(&survey->refusals, site);
        if (first != NULL)
            json_object_set_new(entry, "first_reason", json_safe_text(first));
        json_array_append_new(sites[site->kind], entry);
    }
    json_t *object = json_pack(
        "{s:I, s:s, s:s, s:s, s:I, s:I, s:I, s:I, s:o, s:o, s:o, s:o}", "context", (json_int_t)method->context, "name",
        method->name, "tier", tier_name(method->tier), "process", method->process, "bytes",
        (json_int_t)explanation->code_size, "instructions", (json_int_t)explanation->instructions, "frame_bytes",
        (json_int_t)explanation->frame_bytes, "samples", (json_int_t)method->samples, "inlines", inlines, "calls",
        sites[SITE_CALL], "allocations", sites[SITE_ALLOCATION], "range_checks", sites[SITE_RANGE_CHECK]);
    if (explanation->samples > 0)
        add_time(object, survey->symbols, explanation);
    return object;
}

bool survey_write_json(FILE *stream, const void *data, struct error *error)
{
    const struct survey_report *report = data;
    struct survey *survey = report->survey;
    fputc('{', stream);
    json_dumpf(report->summary, stream, JSON_EMBED | JSON_REAL_PRECISION(4));
    fputs(",\n\"methods\": [", stream);
    LIST_EACH (method, survey->methods) {
        const struct explanation *explanation = survey_load(survey, method, error);
        if (explanation == NULL)
            return false;
        explanation_identify_sites(explanation);
        json_t *object = survey_method_to_json(survey, method, explanation);
        char *text = json_dumps(object, 0);
        fprintf(stream, "%s\n%s", method > survey->methods.items ? "," : "", text);
        free(text);
        json_decref(object);
    }
    fputs("\n]}\n", stream);
    return true;
}

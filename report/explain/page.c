// The page of `explain -o`: a row for every method, and the code and source of as many as fit.
#include "report/page.h"
#include "report/explain/explain.h"
#include "report/explain/time.h"

#define OWN(name) PART("explain/page/" name)

EMBED(explain_body, OWN("explain.html"));
EMBED(explain_style, BROWSING_STYLE OWN("explain.css"));
EMBED(explain_script,
      BROWSING_SCRIPTS OWN("words.js") OWN("panes.js") OWN("method.js") OWN("own.js") OWN("overview.js"));

enum {
    // What a browser opens in about a second.
    DETAIL_BYTES = 24 << 20,
    OWN_DETAIL_BYTES = 2 * DETAIL_BYTES, // methods that have source go on until this
};

struct writing {
    struct survey *survey;
    struct string_table file_numbers;
    json_t *files;    // {path, assembly, lines}
    json_t *meanings; // of the texts that are reasons of the JIT's
    struct string_table text_numbers;
    json_t *texts;
    size_t size;
};

// Two builds may have different files under one path.
static json_int_t add_source(struct writing *writing, const struct source_place *source, const char *assembly)
{
    char key[32];
    snprintf(key, sizeof key, "%p", (void *)source->source);
    const struct string_row *row = string_table_add(&writing->file_numbers, key);
    if (row->count == 1) {
        json_t *lines = json_array();
        const char *text;
        for (uint32_t line = 1; (text = source_line_text(source, line)) != NULL; line++) {
            json_array_append_new(lines, json_string(text));
            writing->size += strlen(text);
        }
        json_array_append_new(writing->files, json_pack("{s:s, s:o, s:o}", "path", source->file, "assembly",
                                                        json_safe_text(assembly), "lines", lines));
    }
    return (json_int_t)row->number;
}

// An instruction is [text, offset, frame, samples, note], and then its file and line if they are known.
static json_t *line_to_json(struct writing *writing, const struct explanation *it, const struct code_line *line)
{
    struct buffer safe = {0};
    const char *start = line->text + strspn(line->text, " ");
    text_append_safe_lines(&safe, start, strlen(start));
    for (size_t i = 0; i < safe.size; i++)
        safe.bytes[i] = safe.bytes[i] == '\t' ? ' ' : safe.bytes[i];
    json_t *text = json_string(buffer_text(&safe));
    buffer_free(&safe);
    if (line->kind != LINE_INSTRUCTION)
        return text;
    json_t *entry =
        json_pack("[o, I, I, I, o]", text, (json_int_t)line->code.offset, (json_int_t)line->place.within.frame,
                  (json_int_t)line->samples, json_safe_text(line->note));
    struct source_place source;
    if (sources_find_nearest(writing->survey->symbols, it, &line->place, &source)) {
        json_array_append_new(entry, json_integer(add_source(writing, &source, it->frames[0].assembly)));
        json_array_append_new(entry, json_integer(source.line));
    }
    return entry;
}

// Names and instructions repeat, so each string becomes its number in `texts`, still as a string.
static void number_texts(struct writing *writing, json_t *value)
{
    if (json_is_string(value)) {
        const struct string_row *row = string_table_add(&writing->text_numbers, json_string_value(value));
        if (row->count == 1) {
            if (inline_reason_meaning(row->text) != NULL)
                json_object_set_new(writing->meanings, row->text, json_string(inline_reason_meaning(row->text)));
            json_array_append_new(writing->texts, json_copy(value));
            writing->size += json_string_length(value);
        }
        char number[32];
        snprintf(number, sizeof number, "%zu", row->number);
        json_string_set_nocheck(value, number);
    }
    for (size_t i = 0; i < json_array_size(value); i++)
        number_texts(writing, json_array_get(value, i));
    for (void *at = json_object_iter(value); at != NULL; at = json_object_iter_next(value, at))
        number_texts(writing, json_object_iter_value(at));
}

static json_t *detail_to_json(struct writing *writing, const struct surveyed *method, const struct explanation *it)
{
    json_t *code = json_array(), *bodies = json_array();
    // These come first, since they know the assemblies of their files.
    for (uint32_t i = 0; i < it->frame_count; i++) {
        struct source_place body;
        bool has_source = sources_find_frame(writing->survey->symbols, &it->frames[i], &body);
        json_array_append_new(bodies, has_source
                                          ? json_pack("[I, I, I]", add_source(writing, &body, it->frames[i].assembly),
                                                      (json_int_t)body.line, (json_int_t)body.end_line)
                                          : json_null());
    }
    for (uint32_t i = 0; i < it->line_count; i++)
        if (it->lines[i].text[strspn(it->lines[i].text, " ")] != '\0')
            json_array_append_new(code, line_to_json(writing, it, &it->lines[i]));
    json_t *detail = survey_method_to_json(writing->survey, method, it);
    json_object_set_new(detail, "code", code);
    json_object_set_new(detail, "bodies", bodies);
    number_texts(writing, detail);
    return detail;
}

static json_t *highlights_to_json(const struct survey *survey)
{
    json_t *kinds = json_array();
    for (unsigned kind = 0; kind < SITE_GROUP_COUNT; kind++) {
        json_array_append_new(kinds, json_array());
        LIST_EACH (highlight, survey->highlights[kind])
            json_array_append_new(json_array_get(kinds, kind),
                                  json_pack("[I, I, I]", (json_int_t)survey->methods.items[highlight->method].context,
                                            (json_int_t)highlight->offset, (json_int_t)highlight->samples));
    }
    return kinds;
}

static json_t *tiers_to_json(void)
{
    json_t *tiers = json_object();
    for (enum tier tier = 0; tier < TIER_COUNT; tier++)
        json_object_set_new(tiers, tier_name(tier),
                            json_pack("{s:i, s:b}", "merit", tier_merit(tier), "optimized", tier_is_optimized(tier)));
    return tiers;
}

static bool write_methods(FILE *stream, struct writing *writing, struct error *error)
{
    struct survey *survey = writing->survey;
    LIST_EACH (number, survey->ranking) {
        const struct surveyed *method = &survey->methods.items[*number];
        bool has_detail =
            writing->size < (method->has_source ? OWN_DETAIL_BYTES : DETAIL_BYTES) || method->has_highlight;
        if (has_detail && survey_load(survey, method, error) == NULL)
            return false;
        json_t *row =
            json_pack("{s:I, s:s, s:s, s:s, s:I, s:I, s:I, s:I, s:I, s:I, s:I}", "context", (json_int_t)method->context,
                      "name", method->name, "tier", tier_name(method->tier), "process", method->process, "samples",
                      (json_int_t)method->samples, "bytes", (json_int_t)method->code_size, "inlines",
                      (json_int_t)method->inlines, "calls", (json_int_t)method->counts[SITE_CALL], "allocations",
                      (json_int_t)method->counts[SITE_ALLOCATION], "range_checks",
                      (json_int_t)method->counts[SITE_RANGE_CHECK], "costs", (json_int_t)method->counts[SITE_COSTS]);
        if (survey->tally.runs > 0)
            time_with_calls(row, &survey->time, survey_time_of(survey, method));
        if (has_detail)
            json_object_set_new(row, "detail", detail_to_json(writing, method, &survey->loaded));
        if (method->has_source)
            json_object_set_new(row, "has_source", json_true());
        char *text = json_dumps(row, JSON_COMPACT);
        fprintf(stream, "%s%s\n", number > survey->ranking.items ? "," : "", text);
        writing->size += strlen(text);
        free(text);
        json_decref(row);
    }
    return true;
}

static bool write_data(FILE *stream, const void *data, struct error *error)
{
    const struct survey_report *report = data;
    struct survey *survey = report->survey;
    struct writing writing = {survey, .files = json_array(), .meanings = json_object(), .texts = json_array()};
    fputs("{\"methods\":[\n", stream);
    bool written = write_methods(stream, &writing, error);
    fputs("],", stream);
    json_t *rest = json_pack("{s:o, s:o, s:o, s:o, s:I, s:b, s:O, s:s}", "highlights", highlights_to_json(survey),
                             "texts", writing.texts, "files", writing.files, "meanings", writing.meanings, "samples",
                             (json_int_t)survey->tally.totals.samples, "has_symbols", survey->symbols != NULL, "replay",
                             report->summary, "command", report->command);
    json_object_set_new(rest, "tiers", tiers_to_json());
    if (survey->tally.runs > 0)
        json_object_set_new(rest, "time", survey_time_to_json(survey));
    json_dumpf(rest, stream, JSON_COMPACT | JSON_EMBED);
    fputs("}\n", stream);
    json_decref(rest);
    string_table_free(&writing.file_numbers);
    string_table_free(&writing.text_numbers);
    return written;
}

bool survey_write_page(FILE *stream, const void *data, struct error *error)
{
    static const struct page page = {"What the JIT made", explain_style, explain_body, explain_script, write_data};
    return page_write(stream, &page, data, error);
}

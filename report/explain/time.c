#include "report/explain/time.h"

#include <inttypes.h>
#include <math.h>

enum {
    SHOWN_CALLERS = 3,
    SHOWN_SITES = 5,
};

static double percent(uint64_t part, const struct sample_tally *tally)
{
    return tally->totals.samples > 0 ? 100 * ((double)part / (double)tally->totals.samples) : 0;
}

static uint64_t remainder_of(uint64_t whole, uint64_t part)
{
    return whole > part ? whole - part : 0;
}

// In compiled code whose context was filtered out or left behind.
static uint64_t unrecorded_samples(const struct sample_tally *tally)
{
    const struct sample_totals *totals = &tally->totals;
    return remainder_of(remainder_of(remainder_of(totals->samples, totals->precompiled), totals->native),
                        tally->in_contexts);
}

static uint64_t library_samples(const struct sample_tally *tally)
{
    return remainder_of(remainder_of(tally->totals.native, tally->in_jit), tally->in_runtime);
}

void time_describe(const struct sample_tally *tally, struct text_list *lines)
{
    const struct sample_totals *totals = &tally->totals;
    struct buffer text = {0};
    if (totals->samples > 0)
        buffer_printf(&text, ", one for each %.1f ms of CPU time", samples_interval_milliseconds(totals));
    text_list_printf(lines, "%" PRIu64 " sample%s from %zu process%s%s", totals->samples,
                     totals->samples == 1 ? "" : "s", tally->runs, tally->runs == 1 ? "" : "es", buffer_text(&text));
    text.size = 0;
    if (unrecorded_samples(tally) > 0)
        buffer_printf(&text, "%.1f%% in other compiled methods, ", percent(unrecorded_samples(tally), tally));
    if (totals->samples > 0)
        text_list_printf(lines, "%.1f%% in recorded methods, %s%.1f%% in precompiled code, %.1f%% in native code",
                         percent(tally->in_contexts, tally), buffer_text(&text), percent(totals->precompiled, tally),
                         percent(totals->native, tally));
    buffer_free(&text);
    if (!tally->lacks_native_parts && totals->native > 0)
        text_list_printf(lines, "native code: %.1f%% in the JIT, %.1f%% in the runtime, %.1f%% in other libraries",
                         percent(tally->in_jit, tally), percent(tally->in_runtime, tally),
                         percent(library_samples(tally), tally));
    if (tally->outside > 0)
        text_list_printf(
            lines, "outside recorded methods: %.1f%% was called by one and counts for it, %.1f%% has no known caller",
            percent(tally->outside, tally),
            percent(remainder_of(remainder_of(totals->samples, tally->in_contexts), tally->outside), tally));
}

void time_print(FILE *stream, const struct sample_tally *tally)
{
    struct text_list lines = {0};
    time_describe(tally, &lines);
    LIST_EACH (line, lines)
        fprintf(stream, "%s\n", *line);
    text_list_free(&lines);
}

void time_print_callers(FILE *stream, const char *lead, const struct hot_ranking *ranking,
                        const struct hot_method *method)
{
    struct printer printer = {.stream = stream};
    for (uint32_t i = 0; i < method->callers.count && i < SHOWN_CALLERS; i++) {
        const struct hot_caller *caller = &method->callers.items[i];
        const struct hot_method *above = &ranking->methods.items[caller->method];
        const char *name = short_name(&printer, above->name);
        fprintf(stream, "%s%.*s (-c %" PRIu64 ") %s", i == 0 ? lead : ", ", (int)strcspn(name + 1, "(") + 1, name,
                above->context, phrase_share(caller->samples, method->total).text);
    }
    if (method->callers.count > SHOWN_CALLERS)
        fprintf(stream, ", and %" PRIu32 " more", method->callers.count - SHOWN_CALLERS);
    fputs(method->callers.count > 0 ? "\n" : "", stream);
    text_list_free(&printer.texts);
}

void time_print_method(FILE *stream, const struct survey *survey, const struct surveyed *method)
{
    const struct hot_method *time = survey_time_of(survey, method);
    if (time->total > 0)
        fprintf(stream, "; %s, %.1f%% of all", phrase_counted(time->samples, "sample").text,
                percent(time->samples, &survey->tally));
    if (time->total > time->samples)
        fprintf(stream, "\n  With what it calls: %s, %.1f%% of all; the shares below are of these",
                phrase_counted(time->total, "sample").text, percent(time->total, &survey->tally));
    fputc('\n', stream);
    time_print_callers(stream, "  Called by ", &survey->time, time);
}

static int compare_sites(const void *left, const void *right)
{
    const struct site *a = *(const struct site *const *)left, *b = *(const struct site *const *)right;
    return site_time(a) != site_time(b) ? ORDER(site_time(b), site_time(a)) : ORDER(a, b);
}

void time_print_sites(struct printer *printer)
{
    const struct explanation *it = printer->it;
    struct distinct_sites sites = {0};
    for (const struct site *site = it->sites; site < it->sites + it->site_count; site++)
        if (site_time(site) > 0)
            LIST_ADD(sites) = site;
    LIST_SORT(sites, compare_sites);
    for (uint32_t i = 0; i < sites.count && i < SHOWN_SITES; i++)
        fprintf(printer->stream, "%s    %6s  %s\n", i == 0 ? "  Hottest sites:\n" : "",
                phrase_share(site_time(sites.items[i]), it->total_samples).text,
                site_text(printer, sites.items[i], ""));
    LIST_FREE(sites);
}

json_t *time_to_json(const struct sample_tally *tally)
{
    json_t *object = json_object();
    json_set_count(object, "samples", tally->totals.samples);
    json_set_count(object, "recorded", tally->in_contexts);
    json_set_count(object, "precompiled", tally->totals.precompiled);
    json_set_count(object, "native", tally->totals.native);
    json_set_count(object, "unrecorded", unrecorded_samples(tally));
    json_object_set_new(object, "interval_ms",
                        json_real(round(1000 * samples_interval_milliseconds(&tally->totals)) / 1000));
    json_set_count(object, "processes", tally->runs);
    if (!tally->lacks_native_parts) {
        json_set_count(object, "native_jit", tally->in_jit);
        json_set_count(object, "native_runtime", tally->in_runtime);
        json_set_count(object, "native_libraries", library_samples(tally));
    }
    return object;
}

json_t *time_with_calls(json_t *object, const struct hot_ranking *ranking, const struct hot_method *method)
{
    json_t *callers = json_array();
    LIST_EACH (caller, method->callers) {
        json_t *entry = json_pack("{s:s}", "name", ranking->methods.items[caller->method].name);
        json_set_count(entry, "context", ranking->methods.items[caller->method].context);
        json_set_count(entry, "samples", caller->samples);
        json_array_append_new(callers, entry);
    }
    json_set_count(object, "total_samples", method->total);
    json_set_count(object, "outside_samples", method->outside);
    json_object_set_new(object, "callers", callers);
    return object;
}

json_t *survey_time_to_json(const struct survey *survey)
{
    if (survey->time.tally.runs == 0)
        return NULL;
    json_t *object = time_to_json(&survey->time.tally), *lines = json_array();
    LIST_EACH (line, survey->hot_lines.lines) {
        json_t *entry = json_pack("{s:s, s:I, s:s?}", "file", line->source.file, "line", (json_int_t)line->source.line,
                                  "text", source_line_text(&line->source, line->source.line));
        json_set_count(entry, "samples", line->samples);
        json_set_count(entry, "callee_samples", line->callee_samples);
        json_set_count(entry, "context", survey->methods.items[line->method].context);
        json_set_count(entry, "offset", line->offset);
        json_array_append_new(lines, entry);
    }
    struct text_list text = {0};
    time_describe(&survey->time.tally, &text);
    json_object_set_new(object, "text", text_list_json(&text));
    json_object_set_new(object, "lines", lines);
    text_list_free(&text);
    return object;
}

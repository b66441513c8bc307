#include "replay/explain/survey.h"

#include <stdlib.h>

#include "shared/format/origin.h"
#include "shared/support/text.h"

static void explain(const struct chosen_jit *jit, const struct jit_settings *settings, const struct context *context,
                    bool with_lines, struct compilation *compilation)
{
    struct buffer packed = {0};
    explain_compile(jit, settings, context, with_lines, compilation, &packed);
    buffer_free(&compilation->printed);
    compilation->printed = packed;
}

void explain_briefly(const struct chosen_jit *jit, const struct jit_settings *settings, const struct context *context,
                     struct compilation *compilation)
{
    explain(jit, settings, context, context->notes.sections[NOTE_SAMPLE_PLACES].size > 0, compilation);
}

void explain_fully(const struct chosen_jit *jit, const struct jit_settings *settings, const struct context *context,
                   struct compilation *compilation)
{
    explain(jit, settings, context, true, compilation);
}

void describe_process(const struct context *context, struct buffer *text)
{
    const char *name = notes_text(&context->notes, NOTE_ENTRY_ASSEMBLY);
    name = name[0] != '\0' ? name : "unnamed";
    text_append_safe(text, name, strlen(name));
    char id[PROCESS_ID_TEXT_SIZE];
    buffer_printf(text, " (%s)", filter_process_id(&context->notes, id));
}

static bool outranks(const struct highlight *left, const struct highlight *right)
{
    return left->samples != right->samples ? left->samples > right->samples : left->in_loop > right->in_loop;
}

static void consider(struct survey *survey, enum site_kind kind, struct highlight highlight)
{
    struct highlight *best = survey->highlights[kind];
    uint32_t at = survey->highlight_counts[kind];
    survey->highlight_counts[kind] += at < HIGHLIGHT_LIMIT;
    for (; at > 0 && outranks(&highlight, &best[at - 1]); at--)
        if (at < HIGHLIGHT_LIMIT)
            best[at] = best[at - 1];
    if (at < HIGHLIGHT_LIMIT)
        best[at] = highlight;
}

// Without samples, a loop in optimised code is the best sign of heat. A tier that inlines nothing refuses no call.
static void note_sites(struct survey *survey, struct surveyed *method, const struct explanation *explanation)
{
    bool is_optimized = tier_is_optimized(method->tier);
    for (uint32_t i = 0; i < explanation->site_count; i++) {
        const struct site *site = &explanation->sites[i];
        if (site->only_throws)
            continue;
        method->counts[site->kind]++;
        uint64_t samples = explanation->samples > 0 ? site->samples : method->samples;
        if ((samples > 0 || (site->in_loop && is_optimized)) && (is_optimized || site->kind != SITE_CALL))
            consider(survey, site->kind, (struct highlight){survey->methods.count, i, samples, site->in_loop});
    }
}

bool survey_add(struct survey *survey, const struct work_result *work, struct span packed,
                const struct explanation *explanation, struct error *error)
{
    struct surveyed method = {
        .context = work->number,
        .tier = work->tier,
        .samples = sample_tally_add(&survey->tally, samples_section(work->context)),
        .code_size = explanation->code_size,
        .inlines = explanation->frame_count - 1,
    };
    if (!spool_append(&survey->spool, packed, &method.place, error))
        return false;
    struct buffer text = {0};
    text_append_safe(&text, work->name, strlen(work->name));
    method.name = string_table_add(&survey->texts, buffer_text(&text))->text;
    text.size = 0;
    describe_process(work->context, &text);
    method.process = string_table_add(&survey->texts, buffer_text(&text))->text;
    buffer_free(&text);
    refusals_add(&survey->first_refusals, explanation);
    note_sites(survey, &method, explanation);
    LIST_ADD(survey->methods) = method;
    return true;
}

bool survey_load(const struct survey *survey, const struct surveyed *method, struct explanation *explanation,
                 struct error *error)
{
    struct buffer packed = {0};
    bool loaded = spool_read(&survey->spool, method->place, &packed, error) &&
                  (explanation_unpack(&(struct span){packed.bytes, packed.size}, explanation) ||
                   error_set(error, "a temporary file was damaged"));
    buffer_free(&packed);
    return loaded;
}

static int compare_methods(const void *left, const void *right, void *methods)
{
    const struct surveyed *a = (const struct surveyed *)methods + *(const uint32_t *)left;
    const struct surveyed *b = (const struct surveyed *)methods + *(const uint32_t *)right;
    if (a->samples != b->samples)
        return a->samples > b->samples ? -1 : 1;
    int order = tier_is_optimized(b->tier) - tier_is_optimized(a->tier);
    return order != 0 ? order : (a > b) - (a < b);
}

uint32_t *survey_ranking(const struct survey *survey)
{
    uint32_t *numbers = must_allocate((size_t)survey->methods.count + 1, sizeof *numbers);
    for (uint32_t i = 0; i < survey->methods.count; i++)
        numbers[i] = i;
    qsort_r(numbers, survey->methods.count, sizeof *numbers, compare_methods, survey->methods.items);
    return numbers;
}

uint32_t survey_highlight_count(const struct survey *survey, enum site_kind kind)
{
    uint32_t count = survey->highlight_counts[kind];
    while (count > 0 && survey->tally.runs > 0 && survey->highlights[kind][count - 1].samples == 0)
        count--;
    return count;
}

const char *survey_first_refusal(const struct survey *survey, const struct site *call)
{
    return refusals_find_first(&survey->first_refusals, call);
}

void survey_free(struct survey *survey)
{
    free(survey->methods.items);
    sample_tally_free(&survey->tally);
    string_table_free(&survey->texts);
    string_table_free(&survey->first_refusals);
    spool_free(&survey->spool);
    symbols_close(survey->symbols);
}

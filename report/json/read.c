#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

#include "report/json/json.h"
#include "report/words.h"
#include "shared/support/text.h"

struct loading {
    struct diff_result *result;
    json_t *methods; // by context, as text
    uint64_t rows;
    uint64_t last_context;
    size_t first_difference; // of this file; they are added in the order of their contexts
    struct buffer metrics[SIDE_COUNT];
    struct buffer samples;
};

static bool unpack(json_t *value, struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_error_t problem;
    bool unpacked = json_vunpack_ex(value, &problem, 0, format, arguments) == 0;
    va_end(arguments);
    return unpacked || error_set(error, "%s", problem.text);
}

static bool within(json_int_t number, json_int_t most, const char *key, struct error *error)
{
    return (number >= 0 && number <= most) || error_set(error, "'%s' is out of range", key);
}

static bool each(json_t *object, const char *key, bool (*visit)(void *, json_t *, struct error *), void *state,
                 struct error *error)
{
    json_t *array = json_object_get(object, key);
    if (!json_is_array(array))
        return error_set(error, "it has no array '%s'", key);
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (!visit(state, json_array_get(array, i), error))
            return error_prefix(error, "in '%s'", key);
    }
    return true;
}

// For the arrays that older results lack.
static bool each_if_any(json_t *object, const char *key, bool (*visit)(void *, json_t *, struct error *), void *state,
                        struct error *error)
{
    return json_object_get(object, key) == NULL || each(object, key, visit, state, error);
}

// The objects of an array, with their texts safe to print.
static json_t *safe_objects(json_t *array)
{
    json_t *copies = json_array();
    for (size_t i = 0; i < json_array_size(array); i++) {
        json_t *object = json_array_get(array, i);
        json_t *copy = json_object();
        for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at)) {
            json_t *value = json_object_iter_value(at);
            json_object_set_new(copy, json_object_iter_key(at),
                                json_is_string(value) ? json_safe_text(json_string_value(value)) : json_incref(value));
        }
        json_array_append_new(copies, copy);
    }
    return copies;
}

static bool add_kind(void *kinds, json_t *name, struct error *error)
{
    enum change_kind kind = change_kind_named(json_is_string(name) ? json_string_value(name) : "");
    *(unsigned *)kinds |= 1U << kind;
    return kind < CHANGE_KIND_COUNT || error_set(error, "expected a kind of site");
}

static bool add_text(void *list, json_t *text, struct error *error)
{
    if (!json_is_string(text))
        return error_set(error, "expected text");
    text_list_add_safe(list, json_string_value(text));
    return true;
}

static bool read_side(struct side_setup *side, json_t *object, struct error *error)
{
    const char *jit;
    const char *build;
    const char *path;
    const char *reason;
    const char *command;
    if (!unpack(object, error, "{ss ss ss ss ss}", "jit", &jit, "build", &build, "path", &path, "reason", &reason,
                "replay_command", &command))
        return false;
    *side = (struct side_setup){.subject = safe_copy(""),
                                .jit = safe_copy(jit),
                                .build = safe_copy(build),
                                .path = safe_copy(path),
                                .reason = safe_copy(reason),
                                .replay_command = safe_copy(command)};
    return each(object, "options", add_text, &side->options, error);
}

bool setup_from_json(struct diff_setup *setup, json_t *file, struct error *error)
{
    diff_setup_free(setup);
    const char *fingerprint;
    int align_loops;
    json_int_t listing_limit;
    json_t *fail_on;
    json_t *base;
    json_t *diff;
    if (!unpack(file, error, "{s{ss sb sI so} so so}", "run", "inputs", &fingerprint, "align_loops", &align_loops,
                "listings", &listing_limit, "fail_on", &fail_on, "base", &base, "diff", &diff) ||
        !within(listing_limit, UINT32_MAX, "listings", error))
        return false;
    json_t *run = json_object_get(file, "run");
    *setup = (struct diff_setup){
        .skips_sites = json_is_true(json_object_get(run, "no_sites")) || json_object_get(file, "sites") == NULL,
        .fingerprint = safe_copy(fingerprint),
        .worst_alert = json_is_true(json_object_get(file, "alert_fails_gate")) ? ALERT_FAILS_GATE : ALERT_ONLY_TELLS,
        .shard = 1,
        .shard_count = 1,
        .align_loops = align_loops,
        .listing_limit = (uint32_t)listing_limit,
        .fail_on = json_is_number(fail_on) ? json_number_value(fail_on) : -1,
    };
    return read_side(&setup->sides[SIDE_BASE], base, error) && read_side(&setup->sides[SIDE_DIFF], diff, error) &&
           each_if_any(run, "fail_on_new", add_kind, &setup->fail_on_new, error) &&
           each_if_any(run, "metrics", add_text, &setup->metrics, error) &&
           each_if_any(file, "alerts", add_text, &setup->alerts, error) &&
           each(file, "inputs", add_text, &setup->inputs, error) &&
           each(file, "warnings", add_text, &setup->warnings, error);
}

static bool read_metrics(json_t *object, struct buffer *metrics, struct error *error)
{
    metrics->size = 0;
    for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at)) {
        const char *value;
        if (!unpack(json_object_iter_value(at), error, "s", &value))
            return false;
        buffer_printf(metrics, "%s%c%s%c", json_object_iter_key(at), '\0', value, '\0');
    }
    return true;
}

static bool read_outcome(json_t *object, struct side_outcome *outcome, struct buffer *metrics, struct error *error)
{
    json_int_t bytes;
    const char *status = side_status_names[STATUS_OK];
    json_t *reported = NULL;
    if (!unpack(object, error, "{sI s?s s?s s?s s?o}", "bytes", &bytes, "status", &status, "query", &outcome->query,
                "message", &outcome->message, "metrics", &reported) ||
        !within(bytes, UINT32_MAX, "bytes", error) || !read_metrics(reported, metrics, error))
        return false;
    outcome->code_size = (uint32_t)bytes;
    outcome->metrics = (struct span){metrics->bytes, metrics->size};
    for (outcome->status = 0; outcome->status < STATUS_COUNT; outcome->status++) {
        if (strcmp(status, side_status_names[outcome->status]) == 0)
            return true;
    }
    return error_set(error, "'%s' is not a status", status);
}

static bool read_tier(const char *name, enum tier *tier, struct error *error)
{
    for (*tier = 0; *tier < TIER_COUNT; (*tier)++) {
        if (strcmp(name, tier_name(*tier)) == 0)
            return true;
    }
    return error_set(error, "'%s' is not a tier", name);
}

static bool read_sections(json_t *names, unsigned *sections, struct error *error)
{
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name;
        if (!unpack(json_array_get(names, i), error, "s", &name))
            return false;
        enum section section = 0;
        while (section < SECTION_COUNT && strcmp(name, section_name(section)) != 0)
            section++;
        if (section == SECTION_COUNT)
            return error_set(error, "'%s' is not a section", name);
        *sections |= 1U << section;
    }
    return true;
}

static bool read_samples(json_t *entries, struct buffer *section, struct error *error)
{
    section->size = 0;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const char *run;
        json_int_t compile;
        json_int_t samples;
        json_int_t run_samples;
        if (!unpack(json_array_get(entries, i), error, "{ss sI sI sI}", "run", &run, "compile", &compile, "samples",
                    &samples, "run_samples", &run_samples) ||
            !within(compile, UINT32_MAX, "compile", error) || !within(samples, INT64_MAX, "samples", error) ||
            !within(run_samples, INT64_MAX, "run_samples", error))
            return false;
        struct stored_samples stored = {
            strtoull(run, NULL, 16), (uint32_t)compile, (uint64_t)samples, {.samples = (uint64_t)run_samples}};
        buffer_append(section, &stored, sizeof stored);
    }
    return true;
}

static bool read_detail(struct loading *loading, json_t *object, struct comparison *row, struct error *error)
{
    json_int_t context;
    json_int_t size;
    const char *tier;
    json_t *base;
    json_t *diff;
    json_t *sections = NULL;
    json_t *samples = NULL;
    if (!unpack(object, error, "{sI sI ss ss so so s?o s?o}", "context", &context, "size", &size, "name", &row->name,
                "tier", &tier, "base", &base, "diff", &diff, "sections", &sections, "samples", &samples) ||
        !within(context, INT64_MAX, "context", error) || !within(size, UINT32_MAX, "size", error) ||
        !read_samples(samples, &loading->samples, error))
        return false;
    row->context = (uint64_t)context;
    row->context_size = (uint32_t)size;
    row->samples = (struct span){loading->samples.bytes, loading->samples.size};
    return read_tier(tier, &row->tier, error) && read_sections(sections, &row->sections, error) &&
           read_outcome(base, &row->sides[SIDE_BASE], &loading->metrics[SIDE_BASE], error) &&
           read_outcome(diff, &row->sides[SIDE_DIFF], &loading->metrics[SIDE_DIFF], error);
}

static bool index_method(void *methods, json_t *method, struct error *error)
{
    (void)error;
    json_object_set(methods, phrase_count((uint64_t)json_integer_value(json_object_get(method, "context"))).text,
                    method);
    return true;
}

// NULL for a method that was not explained.
static char *read_changes(json_t *method)
{
    if (json_object_get(method, "causes") == NULL)
        return NULL;
    json_t *changes = json_object();
    for (const char *const *key = (const char *const[]){"causes", "new", "gone", NULL}; *key != NULL; key++)
        json_object_set_new(changes, *key, safe_objects(json_object_get(method, *key)));
    if (json_text(method, "unexplained")[0] != '\0')
        json_object_set_new(changes, "unexplained", json_safe_text(json_text(method, "unexplained")));
    char *text = json_dumps(changes, JSON_COMPACT | JSON_ENSURE_ASCII);
    json_decref(changes);
    return text;
}

static bool add_detail(void *state, json_t *object, struct error *error)
{
    struct loading *loading = state;
    struct comparison row = {0};
    if (!read_detail(loading, object, &row, error))
        return false;
    if (row.context <= loading->last_context)
        return error_set(error, "context %" PRIu64 " is out of order", row.context);
    loading->last_context = row.context;
    loading->rows++;
    struct difference *difference;
    char *changes = read_changes(json_object_get(loading->methods, phrase_count(row.context).text));
    row.changes = changes;
    bool added = diff_result_add(loading->result, &row, &difference, error);
    free(changes);
    return added;
}

static int has_context(const void *context, const void *item)
{
    uint64_t wanted = (uint64_t) * (const json_int_t *)context;
    uint64_t own = (*(struct difference *const *)item)->context;
    return (wanted > own) - (wanted < own);
}

static bool add_listing(void *state, json_t *object, struct error *error)
{
    struct loading *loading = state;
    json_int_t context;
    const char *texts[SIDE_COUNT];
    if (!unpack(object, error, "{sI ss ss}", "context", &context, "base", &texts[SIDE_BASE], "diff", &texts[SIDE_DIFF]))
        return false;
    size_t count = loading->result->all.different - loading->first_difference;
    struct difference **difference = count == 0
                                         ? NULL
                                         : bsearch(&context, loading->result->differences + loading->first_difference,
                                                   count, sizeof(struct difference *), has_context);
    for (enum side side = 0; difference != NULL && side < SIDE_COUNT; side++) {
        struct span text = {(const uint8_t *)texts[side], strlen(texts[side])};
        json_t *inlines = json_object_get(object, side == SIDE_BASE ? "base_inlines" : "diff_inlines");
        json_t *source = json_object_get(object, side == SIDE_BASE ? "base_source" : "diff_source");
        json_t *annotations =
            json_is_string(inlines) ? json_pack("{sO so}", "inlines", inlines, "source", safe_objects(source)) : NULL;
        bool kept = diff_result_keep_listing(loading->result, *difference, side, text, annotations, error);
        json_decref(annotations);
        if (!kept)
            return false;
    }
    return true;
}

bool result_add_json(struct diff_result *result, json_t *file, struct error *error)
{
    json_int_t format;
    json_int_t contexts;
    json_int_t damaged;
    if (!unpack(file, error, "{sI sI sI}", "format", &format, "contexts", &contexts, "damaged", &damaged) ||
        !within(contexts, INT64_MAX, "contexts", error) || !within(damaged, contexts, "damaged", error))
        return false;
    if (format != RESULT_FORMAT)
        return error_set(error, "it has format %lld, and this jitrr reads format %d", format, RESULT_FORMAT);
    result->damaged += (uint64_t)damaged;
    json_t *left_out = json_object_get(file, "left_out_versions");
    for (void *at = json_object_iter(left_out); at != NULL; at = json_object_iter_next(left_out, at)) {
        char *version = safe_copy(json_object_iter_key(at));
        string_table_add(&result->left_out, version)->count +=
            (uint64_t)json_integer_value(json_object_iter_value(at)) - 1;
        free(version);
    }

    struct loading loading = {.result = result, .methods = json_object(), .first_difference = result->all.different};
    bool added = each(file, "methods", index_method, loading.methods, error) &&
                 each(file, "details", add_detail, &loading, error) &&
                 each(file, "listings", add_listing, &loading, error);
    if (added && loading.rows != (uint64_t)(contexts - damaged))
        added = error_set(error, "it has details of %" PRIu64 " contexts, not %lld", loading.rows, contexts - damaged);
    json_decref(loading.methods);
    buffer_free(&loading.metrics[SIDE_BASE]);
    buffer_free(&loading.metrics[SIDE_DIFF]);
    buffer_free(&loading.samples);
    return added;
}

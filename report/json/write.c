// The long arrays are written an element at a time, so memory does not grow with them.
#include <inttypes.h>

#include "report/json/json.h"

enum {
    PAGE_METHOD_LIMIT = 100000
};

struct writer {
    FILE *stream;
    bool for_page;
    const char *separator; // before the next element
    struct buffer text;
};

static int collect_text(const char *text, size_t size, void *buffer)
{
    buffer_append(buffer, text, size);
    return 0;
}

// Takes the value.
static void write_value(struct writer *writer, json_t *value, size_t flags)
{
    writer->text.size = 0;
    json_dump_callback(value, collect_text, &writer->text, flags | JSON_REAL_PRECISION(15));
    while (writer->text.size > 0 && writer->text.bytes[writer->text.size - 1] == '\n')
        writer->text.size--;
    fputs(buffer_text(&writer->text), writer->stream);
    json_decref(value);
}

static void begin_array(struct writer *writer, const char *key)
{
    fprintf(writer->stream, ",\n  \"%s\": [", key);
    writer->separator = "\n    ";
}

static void write_element(struct writer *writer, json_t *element)
{
    fputs(writer->separator, writer->stream);
    write_value(writer, element, JSON_COMPACT);
    writer->separator = ",\n    ";
}

static void end_array(struct writer *writer)
{
    fputs(writer->separator[0] == ',' ? "\n  ]" : "]", writer->stream);
}

static json_t *text_or_null(const char *text)
{
    return text[0] != '\0' ? json_string(text) : json_null();
}

static json_t *related_json(const struct related *related)
{
    json_t *object = json_pack("{ss ss}", "text", related->text, "method", related->method);
    json_set_text(object, "file", related->file);
    if (related->line != 0)
        json_set_count(object, "line", related->line);
    return object;
}

json_t *change_json(const struct change *site)
{
    json_t *object =
        json_pack("{ss so* ss ss}", "kind", change_kind_names[site->kind], "id",
                  site->id != 0 ? site_id_json(site->id) : NULL, "text", site->text, "method", site->method);
    json_set_text(object, "file", site->file);
    if (site->line != 0)
        json_set_count(object, "line", site->line);
    if (site->column != 0)
        json_set_count(object, "column", site->column);
    if (site->il_offset != NONE)
        json_set_count(object, "il_offset", site->il_offset);
    if (site->instruction != NONE)
        json_set_count(object, "instruction", site->instruction);
    if (site->kind == CHANGE_ALLOCATION)
        json_object_update_new(object, json_pack("{so ss}", "type", text_or_null(site->type), "form", site->form));
    else if (site->kind == CHANGE_CALL || site->kind == CHANGE_INDIRECT_CALL)
        json_object_update_new(object, json_pack("{so ss so}", "callee", text_or_null(site->callee), "dispatch",
                                                 site->dispatch, "reason", text_or_null(site->reason)));
    else
        json_set_text(object, "type", site->type);
    json_set_text(object, "helper", site->helper);
    if (site->bytes > 0)
        json_set_count(object, "bytes", site->bytes);
    json_set_text(object, "how_often", how_often_names[site->how_often]);
    if (site->related.text != NULL)
        json_object_set_new(object, "related", related_json(&site->related));
    if (site->allowance.reason != NULL)
        json_object_set_new(object, "allowance",
                            json_pack("{ss ss sI}", "reason", site->allowance.reason, "file", site->allowance.file,
                                      "line", (json_int_t)site->allowance.line));
    if (site->allowance.reason != NULL)
        json_set_text(object, "reason", site->allowance.reason);
    json_t *through = site->through.count > 0 ? json_array() : NULL;
    LIST_EACH (name, site->through)
        json_array_append_new(through, json_string(*name));
    if (through != NULL)
        json_object_set_new(object, "through", through);
    return object;
}

static json_t *cause_json(struct cause cause, bool among_many)
{
    char *text = cause_text(cause, among_many);
    json_t *object = json_pack("{ss ss}", "kind", cause_kind_names[cause.kind], "text", text);
    json_set_text(object, "method", cause.method);
    free(text);
    return object;
}

static json_t *changes_json(const struct change_list *sites)
{
    json_t *array = json_array();
    LIST_EACH (site, *sites)
        json_array_append_new(array, change_json(site));
    return array;
}

static void add_changes(json_t *object, const struct changes *changes)
{
    json_t *causes = json_array();
    LIST_EACH (cause, changes->causes)
        json_array_append_new(causes, cause_json(*cause, false));
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (changes->helpers[side].count > 0)
            json_object_set_new(object, side == SIDE_BASE ? "gone_helpers" : "new_helpers",
                                text_list_json(&changes->helpers[side]));
    if (changes->unfollowed.count > 0)
        json_object_set_new(object, "unfollowed", changes_json(&changes->unfollowed));
    if (changes->allowed.count > 0)
        json_object_set_new(object, "allowed", changes_json(&changes->allowed));
    json_object_update_new(
        object, json_pack("{so so so ss* so*}", "causes", causes, "new", changes_json(&changes->sites[SIDE_DIFF]),
                          "gone", changes_json(&changes->sites[SIDE_BASE]), "unexplained", changes->unexplained,
                          "profile_only", changes->profile_only ? json_true() : NULL));
}

static void add_side_samples(json_t *object, const struct result *result, const struct side_samples sides[SIDE_COUNT])
{
    struct side_samples base = sides[SIDE_BASE], diff = sides[SIDE_DIFF];
    json_set_counts(object, "samples", (uint64_t[]){base.own, diff.own});
    if (result_has_side_totals(result))
        json_set_times(object, "total_samples", result, base.total, diff.total);
}

static json_t *method_json(const struct result *result, const struct difference *method)
{
    json_t *object = context_json(method->context, method->name, method->tier);
    if (method->base_context != 0)
        json_set_count(object, "base_context", method->base_context);
    json_set_counts(object, "bytes", (uint64_t[]){method->bytes[SIDE_BASE], method->bytes[SIDE_DIFF]});
    json_object_set_new(object, "sections", sections_json(method->sections));
    json_set_count(object, "samples", method->samples);
    if (result_has_side_samples(result))
        add_side_samples(object, result, method->side_samples);
    json_object_set_new(object, "hot", json_boolean(method->is_hot));
    json_set_count(object, "rank", method->rank);
    if (method->changes.were_sought)
        add_changes(object, &method->changes);
    return object;
}

static int hottest_then_by_context(const void *left_item, const void *right_item)
{
    const struct difference *left = *(struct difference *const *)left_item;
    const struct difference *right = *(struct difference *const *)right_item;
    return left->samples != right->samples ? ORDER(right->samples, left->samples)
                                           : ORDER(left->context, right->context);
}

static bool is_written(const struct writer *writer, const struct difference *method)
{
    return !writer->for_page || method->rank <= PAGE_METHOD_LIMIT || difference_is_listed(method);
}

static void write_methods(struct writer *writer, const struct result *result)
{
    struct differences methods = {0};
    LIST_EACH (method, result->differences) {
        if (is_written(writer, *method))
            LIST_ADD(methods) = *method;
    }
    if (result->setup.kind == RUN_ASMDIFFS)
        LIST_SORT(methods, hottest_then_by_context);
    begin_array(writer, "methods");
    LIST_EACH (method, methods)
        write_element(writer, method_json(result, *method));
    end_array(writer);
    LIST_FREE(methods);
}

static void write_findings(struct writer *writer, const char *key, const struct findings *findings)
{
    begin_array(writer, key);
    LIST_EACH (finding, *findings) {
        if (!is_written(writer, finding->methods.items[0]))
            continue;
        json_t *contexts = json_array();
        LIST_EACH (method, finding->methods)
            json_array_append_new(contexts, json_integer((json_int_t)(*method)->context));
        json_t *object = json_pack("{sI so}", "change", (json_int_t)finding->change, "contexts", contexts);
        json_object_update_new(object,
                               finding->site != NULL ? change_json(finding->site) : cause_json(finding->cause, true));
        write_element(writer, object);
    }
    end_array(writer);
}

static bool add_listing(json_t *object, const struct result *result, const struct difference *method, enum side side,
                        struct error *error)
{
    struct buffer text = {0};
    bool read = spool_read(&result->spool, method->annotations[side], &text, error);
    json_t *annotations = json_loads(buffer_text(&text), 0, NULL);
    read = read && spool_read(&result->spool, method->listings[side], &text, error);
    json_object_set_new(object, side_name(side), json_string(buffer_text(&text)));
    for (void *at = json_object_iter(annotations); at != NULL; at = json_object_iter_next(annotations, at)) {
        text.size = 0;
        buffer_printf(&text, "%s_%s", side_name(side), json_object_iter_key(at));
        json_object_set(object, buffer_text(&text), json_object_iter_value(at));
    }
    json_decref(annotations);
    buffer_free(&text);
    return read;
}

static bool write_listings(struct writer *writer, const struct result *result, struct error *error)
{
    begin_array(writer, "listings");
    bool read = true;
    for (size_t i = 0; read && i < result->differences.count; i++) {
        const struct difference *method = result->differences.items[i];
        if (!difference_is_listed(method))
            continue;
        json_t *object = json_pack("{sI}", "context", (json_int_t)method->context);
        read = add_listing(object, result, method, SIDE_BASE, error) &&
               add_listing(object, result, method, SIDE_DIFF, error);
        write_element(writer, object);
    }
    end_array(writer);
    return read;
}

static bool write_added(struct writer *writer, const struct result *result, struct error *error)
{
    begin_array(writer, "added");
    bool read = true;
    LIST_EACH (method, result->added) {
        json_t *object = context_json(method->context, method->name, method->tier);
        json_set_count(object, "diff_bytes", method->bytes[SIDE_DIFF]);
        json_object_set_new(object, "sites", changes_json(&method->changes.sites[SIDE_DIFF]));
        if (read && difference_is_listed(method)) {
            json_t *listing = json_object();
            read = add_listing(listing, result, method, SIDE_DIFF, error);
            json_object_set_new(object, "listing", listing);
        }
        write_element(writer, object);
    }
    end_array(writer);
    return read;
}

// Here and in a detail, whatever is empty is left out, since there may be millions.
static json_t *outcome_json(const struct side_outcome *outcome)
{
    json_t *object = json_object();
    json_set_count(object, "bytes", outcome->code_size);
    if (outcome->status != STATUS_OK)
        json_object_update_new(object, json_pack("{ss ss ss}", "status", side_status_names[outcome->status], "query",
                                                 outcome->query, "message", outcome->message));
    if (outcome->metrics.size > 0) {
        json_t *metrics = json_object();
        struct span rest = outcome->metrics;
        for (const char *name, *value; text_take_pair(&rest, &name, &value);)
            json_object_set_new(metrics, name, json_string(value));
        json_object_set_new(object, "metrics", metrics);
    }
    return object;
}

// A run's id is text, since few readers of JSON keep all 64 bits of a number.
static json_t *samples_json(struct span section)
{
    json_t *array = json_array();
    for (size_t at = 0; at + sizeof(struct stored_samples) <= section.size; at += sizeof(struct stored_samples)) {
        struct stored_samples stored;
        memcpy(&stored, section.bytes + at, sizeof stored);
        json_t *entry = json_pack("{so}", "run", json_sprintf("%016" PRIx64, stored.run_id));
        json_set_count(entry, "compile", stored.compile_number);
        json_set_count(entry, "samples", stored.samples);
        json_set_count(entry, "run_samples", stored.run.samples);
        json_array_append_new(array, entry);
    }
    return array;
}

static json_t *detail_json(const struct comparison *row)
{
    json_t *object = json_pack("{sI sI ss ss so so}", "context", (json_int_t)row->context, "size",
                               (json_int_t)row->context_size, "name", row->name, "tier", tier_name(row->tier), "base",
                               outcome_json(&row->sides[SIDE_BASE]), "diff", outcome_json(&row->sides[SIDE_DIFF]));
    if (row->base_context != 0)
        json_set_count(object, "base_context", row->base_context);
    if (row->sections != 0)
        json_object_set_new(object, "sections", sections_json(row->sections));
    if (row->samples.size > 0)
        json_object_set_new(object, "samples", samples_json(row->samples));
    return object;
}

// What the page lists of a context that failed or missed. NULL for any other.
static json_t *uncompared_json(const struct comparison *row)
{
    const struct side_outcome *sides = row->sides;
    enum side side = comparison_blame(row);
    if (sides[side].status == STATUS_OK)
        return NULL;
    return json_pack("{sI sI ss ss sI ss ss ss}", "context", (json_int_t)row->context, "base_context",
                     (json_int_t)(row->base_context != 0 ? row->base_context : row->context), "name", row->name, "tier",
                     tier_name(row->tier), "base_bytes", (json_int_t)sides[SIDE_BASE].code_size, "side",
                     side_name(side), "status", side_status_names[sides[side].status], "message", sides[side].message);
}

static void write_detail(void *state, const struct comparison *row)
{
    struct writer *writer = state;
    json_t *element = writer->for_page ? uncompared_json(row) : detail_json(row);
    if (element != NULL)
        write_element(writer, element);
}

static bool write_result(struct writer *writer, const struct result *result, struct error *error)
{
    fputc('{', writer->stream);
    write_value(writer, result_head_json(result, writer->for_page), JSON_INDENT(2) | JSON_EMBED);
    write_findings(writer, "sites", &result->new_sites);
    write_findings(writer, "causes", &result->causes);
    bool written = true;
    if (result->setup.kind == RUN_DIFF) {
        write_findings(writer, "allowed", &result->allowed);
        written = write_added(writer, result, error);
    }
    write_methods(writer, result);
    written = written && write_listings(writer, result, error);
    begin_array(writer, writer->for_page ? "uncompared" : "details");
    written = written && result_each_detail(result, write_detail, writer, error);
    end_array(writer);
    fputs("\n}\n", writer->stream);
    buffer_free(&writer->text);
    return written;
}

bool report_write_json(FILE *stream, const void *data, struct error *error)
{
    const struct result *result = data;
    if (result->setup.kind == RUN_ASMDIFFS || result->setup.kind == RUN_DIFF)
        return write_result(&(struct writer){.stream = stream}, result, error);
    json_t *object = outcomes_json(result, error);
    json_dumpf(object, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    fputc('\n', stream);
    json_decref(object);
    return object != NULL;
}

bool result_write_page_json(FILE *stream, const void *result, struct error *error)
{
    return write_result(&(struct writer){.stream = stream, .for_page = true}, result, error);
}

// The long arrays are written an element at a time, so memory does not grow with them.
#include <inttypes.h>
#include <stdlib.h>

#include "report/json/json.h"
#include "shared/support/memory.h"
#include "shared/support/text.h"

enum {
    PAGE_METHOD_LIMIT = 100000,
    PAGE_FINDING_LIMIT = 5000,
};

const char *const side_status_names[STATUS_COUNT] = {
    [STATUS_OK] = "ok", [STATUS_MISSING] = "missing", [STATUS_FAILED] = "failed", [STATUS_UNKNOWN] = "unknown"};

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

static json_t *sections_json(unsigned sections)
{
    json_t *array = json_array();
    for (enum section section = 0; section < SECTION_COUNT; section++) {
        if (sections & 1U << section)
            json_array_append_new(array, json_string(section_name(section)));
    }
    return array;
}

static json_t *method_json(const struct difference *method, json_t *changes)
{
    json_t *object = json_pack("{sI ss ss}", "context", (json_int_t)method->context, "name", method->name, "tier",
                               tier_name(method->tier));
    if (method->base_context != 0)
        json_set_count(object, "base_context", method->base_context);
    json_set_count(object, "base_bytes", method->bytes[SIDE_BASE]);
    json_set_count(object, "diff_bytes", method->bytes[SIDE_DIFF]);
    json_object_set_new(object, "sections", sections_json(method->sections));
    json_set_count(object, "samples", method->samples);
    json_object_set_new(object, "hot", json_boolean(method->is_hot));
    json_set_count(object, "rank", method->rank);
    json_object_update_missing_new(object, changes);
    return object;
}

static int hottest_then_by_context(const void *left_item, const void *right_item)
{
    const struct difference *left = *(struct difference *const *)left_item;
    const struct difference *right = *(struct difference *const *)right_item;
    if (left->samples != right->samples)
        return left->samples > right->samples ? -1 : 1;
    return left->context < right->context ? -1 : 1;
}

static bool write_methods(struct writer *writer, const struct diff_result *result, struct error *error)
{
    struct difference **methods = must_allocate(result->all.different + 1, sizeof(struct difference *));
    for (size_t i = 0; i < result->all.different; i++)
        methods[i] = result->differences[i];
    if (!result->setup.pairs_recordings)
        qsort(methods, result->all.different, sizeof(struct difference *), hottest_then_by_context);
    begin_array(writer, "methods");
    bool read = true;
    for (size_t i = 0; read && i < result->all.different; i++) {
        if (writer->for_page && methods[i]->rank > PAGE_METHOD_LIMIT && !difference_is_listed(methods[i]))
            continue;
        json_t *changes = diff_result_json(result, methods[i]->changes, error);
        if ((read = changes != NULL))
            write_element(writer, method_json(methods[i], changes));
    }
    end_array(writer);
    free(methods);
    return read;
}

static void write_findings(struct writer *writer, const char *key, const struct string_table *findings)
{
    begin_array(writer, key);
    for (size_t i = 0; i < findings->count && (!writer->for_page || i < PAGE_FINDING_LIMIT); i++) {
        const struct finding *finding = findings->rows[i]->value;
        json_t *contexts = json_array();
        for (size_t j = 0; j < finding->count; j++)
            json_array_append_new(contexts, json_integer((json_int_t)finding->methods[j]->context));
        json_t *object = json_pack("{sI so}", "change", (json_int_t)finding->change, "contexts", contexts);
        json_object_update_missing_new(object, json_loads(findings->rows[i]->text, 0, NULL));
        write_element(writer, object);
    }
    end_array(writer);
}

static bool add_listing(json_t *object, const struct diff_result *result, const struct difference *method,
                        enum side side, struct error *error)
{
    struct buffer text = {0};
    json_t *annotations = diff_result_json(result, method->annotations[side], error);
    bool read = annotations != NULL && spool_read(&result->spool, method->listings[side], &text, error);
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

static bool write_listings(struct writer *writer, const struct diff_result *result, struct error *error)
{
    begin_array(writer, "listings");
    bool read = true;
    for (size_t i = 0; read && i < result->all.different; i++) {
        const struct difference *method = result->differences[i];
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
    bool blames_base = sides[SIDE_BASE].status == STATUS_FAILED ||
                       (sides[SIDE_BASE].status == STATUS_MISSING && sides[SIDE_DIFF].status != STATUS_FAILED);
    enum side side = blames_base ? SIDE_BASE : SIDE_DIFF;
    if (sides[side].status == STATUS_OK)
        return NULL;
    return json_pack("{sI sI ss ss sI ss ss ss}", "context", (json_int_t)row->context, "base_context",
                     (json_int_t)(row->base_context != 0 ? row->base_context : row->context), "name", row->name, "tier",
                     tier_name(row->tier), "base_bytes", (json_int_t)sides[SIDE_BASE].code_size, "side",
                     side_name(side), "status", side_status_names[sides[side].status], "message", sides[side].message);
}

static bool write_details(struct writer *writer, const struct diff_result *result, struct error *error)
{
    begin_array(writer, writer->for_page ? "uncompared" : "details");
    struct buffer storage = {0};
    bool read = true;
    for (size_t i = 0; read && i < diff_result_detail_count(result); i++) {
        struct comparison row;
        read = diff_result_detail(result, i, &storage, &row, error);
        json_t *element = !read ? NULL : writer->for_page ? uncompared_json(&row) : detail_json(&row);
        if (element != NULL)
            write_element(writer, element);
    }
    end_array(writer);
    buffer_free(&storage);
    return read;
}

static bool write_result(struct writer *writer, const struct diff_result *result, struct error *error)
{
    fputc('{', writer->stream);
    write_value(writer, result_head_json(result, writer->for_page), JSON_INDENT(2) | JSON_EMBED);
    write_findings(writer, "sites", &result->new_sites);
    write_findings(writer, "causes", &result->causes);
    bool written = write_methods(writer, result, error) && write_listings(writer, result, error) &&
                   write_details(writer, result, error);
    fputs("\n}\n", writer->stream);
    buffer_free(&writer->text);
    return written;
}

bool result_write_json(FILE *stream, const struct diff_result *result, struct error *error)
{
    return write_result(&(struct writer){.stream = stream}, result, error);
}

bool result_write_page_json(FILE *stream, const struct diff_result *result, struct error *error)
{
    return write_result(&(struct writer){.stream = stream, .for_page = true}, result, error);
}

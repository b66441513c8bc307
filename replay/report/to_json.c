// The long arrays are written an element at a time, so memory does not grow with them.
#include <inttypes.h>

#include "replay/report/json.h"
#include "replay/report/words.h"

enum {
    PAGE_METHOD_LIMIT = 100000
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

static void set_count(json_t *object, const char *key, uint64_t count)
{
    json_object_set_new(object, key, json_integer(count <= INT64_MAX ? (json_int_t)count : INT64_MAX));
}

static json_t *texts_json(const struct text_list *list)
{
    json_t *array = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(array, json_string(list->items[i]));
    return array;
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

static json_t *side_json(const struct side_setup *side)
{
    return json_pack("{ss ss ss ss so ss}", "jit", side->jit, "build", side->build, "path", side->path, "reason",
                     side->reason, "options", texts_json(&side->options), "replay_command", side->replay_command);
}

// What the shards of one run have in common.
static json_t *run_json(const struct diff_setup *setup)
{
    const struct side_setup *base = &setup->sides[SIDE_BASE];
    const struct side_setup *diff = &setup->sides[SIDE_DIFF];
    return json_pack("{ss s[ss] s[oo] sb sI so}", "inputs", setup->fingerprint, "jits", base->build, diff->build,
                     "options", texts_json(&base->options), texts_json(&diff->options), "align_loops",
                     setup->align_loops, "listings", (json_int_t)setup->listing_limit, "fail_on",
                     setup->fail_on >= 0 ? json_real(setup->fail_on) : json_null());
}

static json_t *with_totals(json_t *object, const struct totals *totals)
{
    set_count(object, "compared", totals->compared);
    set_count(object, "different", totals->different);
    set_count(object, "smaller", totals->smaller);
    set_count(object, "larger", totals->larger);
    set_count(object, "base_bytes", totals->bytes[SIDE_BASE]);
    set_count(object, "diff_bytes", totals->bytes[SIDE_DIFF]);
    return object;
}

static json_t *tiers_json(const struct diff_result *result)
{
    json_t *array = json_array();
    for (enum tier tier = 0; tier < TIER_COUNT; tier++) {
        if (result->tiers[tier].compared > 0)
            json_array_append_new(array, with_totals(json_pack("{ss}", "tier", tier_name(tier)), &result->tiers[tier]));
    }
    return array;
}

static json_t *problems_json(const struct diff_setup *setup, const struct problems sides[SIDE_COUNT])
{
    json_t *array = json_array();
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < sides[side].causes.count; i++) {
            const struct problem *group = problem_at(&sides[side], i);
            json_t *command = json_sprintf("%s -c %" PRIu64, setup->sides[side].replay_command, group->context);
            json_array_append_new(array,
                                  json_pack("{ss ss sI sI ss ss so}", "side", side_name(side), "cause", group->cause,
                                            "count", (json_int_t)group->count, "context", (json_int_t)group->context,
                                            "name", group->name, "message", group->message, "command", command));
        }
    }
    return array;
}

static json_t *head_json(const struct diff_result *result)
{
    const struct diff_setup *setup = &result->setup;
    json_t *head = json_pack("{ss si}", "command", "asmdiffs", "format", RESULT_FORMAT);
    set_count(head, "contexts", diff_result_contexts(result));
    with_totals(head, &result->all);
    set_count(head, "debug_info_only", result->debug_info_only);
    set_count(head, "over_limit", result->over_limit);
    set_count(head, "base_missing", result->misses[SIDE_BASE].contexts);
    set_count(head, "diff_missing", result->misses[SIDE_DIFF].contexts);
    set_count(head, "base_failed", result->failures[SIDE_BASE].contexts);
    set_count(head, "diff_failed", result->failures[SIDE_DIFF].contexts);
    set_count(head, "damaged", result->damaged);
    set_count(head, "samples", result->samples.totals.samples);
    set_count(head, "changed_samples", result->changed_samples);

    struct text_list findings = {0};
    describe_findings(result, &findings);
    text_list_add(&findings, ONLY_THE_JIT_CHANGED);
    json_object_set_new(head, "findings", texts_json(&findings));
    text_list_free(&findings);
    json_object_set_new(head, "warnings", texts_json(&setup->warnings));
    json_object_set_new(head, "inputs", texts_json(&setup->inputs));
    for (enum side side = 0; side < SIDE_COUNT; side++)
        json_object_set_new(head, side_name(side), side_json(&setup->sides[side]));
    json_object_set_new(
        head, "shard",
        json_pack("{sI sI}", "index", (json_int_t)setup->shard, "count", (json_int_t)setup->shard_count));
    json_object_set_new(head, "run", run_json(setup));
    json_object_set_new(head, "tiers", tiers_json(result));
    json_object_set_new(head, "misses", problems_json(setup, result->misses));
    json_object_set_new(head, "failures", problems_json(setup, result->failures));
    return head;
}

static void write_methods(struct writer *writer, const struct diff_result *result)
{
    begin_array(writer, "methods");
    for (size_t i = 0; i < result->all.different; i++) {
        const struct difference *method = result->differences[i];
        if (writer->for_page && i >= PAGE_METHOD_LIMIT && !difference_is_listed(method))
            continue;
        json_t *element = json_pack("{sI ss ss}", "context", (json_int_t)method->context, "name", method->name, "tier",
                                    tier_name(method->tier));
        set_count(element, "base_bytes", method->bytes[SIDE_BASE]);
        set_count(element, "diff_bytes", method->bytes[SIDE_DIFF]);
        json_object_set_new(element, "sections", sections_json(method->sections));
        set_count(element, "samples", method->samples);
        write_element(writer, element);
    }
    end_array(writer);
}

static bool write_listings(struct writer *writer, const struct diff_result *result, struct error *error)
{
    begin_array(writer, "listings");
    struct buffer texts[SIDE_COUNT] = {0};
    bool read = true;
    for (size_t i = 0; read && i < result->all.different; i++) {
        const struct difference *method = result->differences[i];
        if (!difference_is_listed(method))
            continue;
        for (enum side side = 0; read && side < SIDE_COUNT; side++)
            read = spool_read(&result->spool, method->listings[side], &texts[side], error);
        if (read)
            write_element(writer, json_pack("{sI ss ss}", "context", (json_int_t)method->context, "base",
                                            buffer_text(&texts[SIDE_BASE]), "diff", buffer_text(&texts[SIDE_DIFF])));
    }
    end_array(writer);
    buffer_free(&texts[SIDE_BASE]);
    buffer_free(&texts[SIDE_DIFF]);
    return read;
}

// Here and in a detail, whatever is empty is left out, since there may be millions.
static json_t *outcome_json(const struct side_outcome *outcome)
{
    json_t *object = json_object();
    set_count(object, "bytes", outcome->code_size);
    if (outcome->status != STATUS_OK)
        json_object_update_new(object, json_pack("{ss ss ss}", "status", side_status_names[outcome->status], "query",
                                                 outcome->query, "message", outcome->message));
    if (outcome->metrics.size > 0) {
        json_t *metrics = json_object();
        struct span rest = outcome->metrics;
        for (const char *name, *value; metrics_next(&rest, &name, &value);)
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
        set_count(entry, "compile", stored.compile_number);
        set_count(entry, "samples", stored.samples);
        set_count(entry, "run_samples", stored.run.samples);
        json_array_append_new(array, entry);
    }
    return array;
}

static json_t *detail_json(const struct comparison *row)
{
    json_t *object = json_pack("{sI sI ss ss so so}", "context", (json_int_t)row->context, "size",
                               (json_int_t)row->context_size, "name", row->name, "tier", tier_name(row->tier), "base",
                               outcome_json(&row->sides[SIDE_BASE]), "diff", outcome_json(&row->sides[SIDE_DIFF]));
    if (row->sections != 0)
        json_object_set_new(object, "sections", sections_json(row->sections));
    if (row->samples.size > 0)
        json_object_set_new(object, "samples", samples_json(row->samples));
    return object;
}

static bool write_details(struct writer *writer, const struct diff_result *result, struct error *error)
{
    begin_array(writer, "details");
    struct buffer storage = {0};
    bool read = true;
    for (size_t i = 0; read && i < diff_result_detail_count(result); i++) {
        struct comparison row;
        read = diff_result_detail(result, i, &storage, &row, error);
        if (read)
            write_element(writer, detail_json(&row));
    }
    end_array(writer);
    buffer_free(&storage);
    return read;
}

static bool write_result(struct writer *writer, const struct diff_result *result, struct error *error)
{
    fputc('{', writer->stream);
    write_value(writer, head_json(result), JSON_INDENT(2) | JSON_EMBED);
    write_methods(writer, result);
    bool written = write_listings(writer, result, error) && (writer->for_page || write_details(writer, result, error));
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

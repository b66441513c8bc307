// Reads the JSON of asmdiffs. Its first results had no sites, alerts or metrics, so those members may be absent.
#include <inttypes.h>

#include "report/json/reading.h"

static void read_side(struct reading *reading, struct side_setup *side, json_t *object)
{
    struct setup *setup = &reading->result->setup;
    side->jit = setup_text(setup, "%s", read_text(reading, object, "jit"));
    side->build = setup_text(setup, "%s", read_text(reading, object, "build"));
    side->path = setup_text(setup, "%s", read_text(reading, object, "path"));
    side->reason = setup_text(setup, "%s", read_text(reading, object, "reason"));
    side->replay_command = setup_text(setup, "%s", read_text(reading, object, "replay_command"));
    side->disasm_command = setup_text(setup, "%s", read_optional_text(reading, object, "disasm_command"));
    read_texts(reading, read_member(reading, object, "options", JSON_ARRAY), &side->options);
}

static void read_setup(struct reading *reading, json_t *file)
{
    struct setup *setup = &reading->result->setup;
    json_t *run = json_object_get(file, "run");
    json_t *fail_on = json_object_get(run, "fail_on");
    setup->skips_sites = json_is_true(json_object_get(run, "no_sites")) || json_object_get(file, "sites") == NULL;
    setup->align_loops = json_is_true(json_object_get(run, "align_loops"));
    setup->listing_limit = read_size(reading, run, "listings");
    setup->fail_on = json_is_number(fail_on) ? json_number_value(fail_on) : -1;
    READ_EACH (name, reading, read_optional(reading, run, "fail_on_new", JSON_ARRAY))
        setup->fail_on_new |=
            1U << read_choice(reading, json_string_value(name), "kind of site", change_kind_names, CHANGE_KIND_COUNT);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        read_side(reading, &setup->sides[side], read_member(reading, file, side_name(side), JSON_OBJECT));
    read_texts(reading, read_optional(reading, run, "metrics", JSON_ARRAY), &setup->metrics);
    read_texts(reading, read_member(reading, file, "inputs", JSON_ARRAY), &setup->inputs);
    read_texts(reading, read_member(reading, file, "warnings", JSON_ARRAY), &setup->warnings);
}

static struct side_outcome read_outcome(struct reading *reading, json_t *object, struct buffer *metrics)
{
    json_t *reported = read_optional(reading, object, "metrics", JSON_OBJECT);
    metrics->size = 0;
    for (void *at = json_object_iter(reported); at != NULL; at = json_object_iter_next(reported, at))
        buffer_printf(metrics, "%s%c%s%c", json_object_iter_key(at), '\0',
                      read_text(reading, reported, json_object_iter_key(at)), '\0');
    const char *status = read_optional_text(reading, object, "status");
    return (struct side_outcome){
        status[0] != '\0' ? read_choice(reading, status, "status", side_status_names, STATUS_COUNT) : STATUS_OK,
        read_size(reading, object, "bytes"),
        read_optional_text(reading, object, "query"),
        read_optional_text(reading, object, "message"),
        {metrics->bytes, metrics->size}};
}

static void read_details(struct reading *reading, json_t *details)
{
    struct buffer metrics[SIDE_COUNT] = {0};
    LIST(struct stored_samples) samples = {0};
    uint64_t last_context = 0;
    READ_EACH (detail, reading, details) {
        struct comparison row = read_row(reading, detail);
        row.context_size = read_size(reading, detail, "size");
        for (enum side side = 0; side < SIDE_COUNT; side++)
            row.sides[side] =
                read_outcome(reading, read_member(reading, detail, side_name(side), JSON_OBJECT), &metrics[side]);
        samples.count = 0;
        READ_EACH (entry, reading, read_optional(reading, detail, "samples", JSON_ARRAY))
            LIST_ADD(samples) = (struct stored_samples){strtoull(read_text(reading, entry, "run"), NULL, 16),
                                                        read_size(reading, entry, "compile"),
                                                        read_count(reading, entry, "samples"),
                                                        {.samples = read_count(reading, entry, "run_samples")}};
        row.samples = (struct span){(const uint8_t *)samples.items, samples.count * sizeof *samples.items};
        if (row.context <= last_context)
            reading_fail(reading, "context %" PRIu64 " is out of order", row.context);
        last_context = row.context;
        read_add_row(reading, &row);
    }
    buffer_free(&metrics[SIDE_BASE]);
    buffer_free(&metrics[SIDE_DIFF]);
    LIST_FREE(samples);
}

static const char *keep_text(struct reading *reading, json_t *object, const char *key)
{
    return result_text(reading->result, read_optional_text(reading, object, key));
}

static struct change read_site(struct reading *reading, json_t *site)
{
    const char *how_often = read_optional_text(reading, site, "how_often");
    struct change change = {
        .kind = read_choice(reading, read_text(reading, site, "kind"), "kind of site", change_kind_names,
                            CHANGE_KIND_COUNT),
        .id = strtoull(read_optional_text(reading, site, "id"), NULL, 16),
        .text = keep_text(reading, site, "text"),
        .method = keep_text(reading, site, "method"),
        .file = keep_text(reading, site, "file"),
        .line = json_object_get(site, "line") != NULL ? read_size(reading, site, "line") : 0,
        .il_offset = json_object_get(site, "il_offset") != NULL ? read_size(reading, site, "il_offset") : NONE,
        .instruction = json_object_get(site, "instruction") != NULL ? read_size(reading, site, "instruction") : NONE,
        .type = keep_text(reading, site, "type"),
        .form = keep_text(reading, site, "form"),
        .callee = keep_text(reading, site, "callee"),
        .dispatch = keep_text(reading, site, "dispatch"),
        .reason = keep_text(reading, site, "reason"),
        .helper = keep_text(reading, site, "helper"),
        .bytes = json_object_get(site, "bytes") != NULL ? read_size(reading, site, "bytes") : 0,
        .how_often = how_often[0] != '\0'
                         ? read_choice(reading, how_often, "frequency", how_often_names, HOW_OFTEN_COUNT)
                         : RUNS_EVERY_CALL,
    };
    struct text_list through = {0};
    read_texts(reading, read_optional(reading, site, "through", JSON_ARRAY), &through);
    LIST_EACH (name, through)
        LIST_ADD(change.through) = result_text(reading->result, *name);
    text_list_free(&through);
    return change;
}

static void read_changes(struct reading *reading, json_t *method, struct difference *difference)
{
    struct changes *changes = &difference->changes;
    changes->were_sought = json_object_get(method, "causes") != NULL;
    if (json_object_get(method, "unexplained") != NULL)
        changes->unexplained = keep_text(reading, method, "unexplained");
    READ_EACH (cause, reading, read_optional(reading, method, "causes", JSON_ARRAY))
        LIST_ADD(changes->causes) = (struct cause){
            read_choice(reading, read_text(reading, cause, "kind"), "cause", cause_kind_names, CAUSE_KIND_COUNT),
            keep_text(reading, cause, "method")};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        READ_EACH (site, reading, read_optional(reading, method, side == SIDE_BASE ? "gone" : "new", JSON_ARRAY))
            LIST_ADD(changes->sites[side]) = read_site(reading, site);
        read_texts(reading,
                   read_optional(reading, method, side == SIDE_BASE ? "gone_helpers" : "new_helpers", JSON_ARRAY),
                   &changes->helpers[side]);
    }
}

// The page is all that reads the annotations, and it takes any text.
static void read_listing(struct reading *reading, json_t *object, struct difference *difference)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const char *text = read_text(reading, object, side_name(side));
        json_t *inlines =
            read_optional(reading, object, side == SIDE_BASE ? "base_inlines" : "diff_inlines", JSON_STRING);
        json_t *source = read_optional(reading, object, side == SIDE_BASE ? "base_source" : "diff_source", JSON_ARRAY);
        json_t *annotations = json_pack("{sO sO}", "inlines", inlines, "source", source);
        reading->failed = reading->failed || !result_keep_listing(reading->result, difference, side,
                                                                  (struct span){(const uint8_t *)text, strlen(text)},
                                                                  annotations, reading->error);
        json_decref(annotations);
    }
}

static int has_context(const void *context, const void *item)
{
    return ORDER(*(const uint64_t *)context, (*(struct difference *const *)item)->context);
}

// The differences from `first` on are this file's, in the order of their contexts.
static void read_for_differences(struct reading *reading, json_t *array, uint32_t first,
                                 void (*read)(struct reading *, json_t *, struct difference *))
{
    const struct differences *all = &reading->result->differences;
    READ_EACH (object, reading, all->count > first ? array : NULL) {
        uint64_t context = read_count(reading, object, "context");
        struct difference **found =
            bsearch(&context, all->items + first, all->count - first, sizeof(struct difference *), has_context);
        if (found != NULL)
            read(reading, object, *found);
    }
}

void read_diffs(struct reading *reading, json_t *file, bool leads)
{
    uint64_t format = read_count(reading, file, "format");
    if (format != RESULT_FORMAT)
        reading_fail(reading, "it has format %" PRIu64 ", and this jitrr reads format %d", format, RESULT_FORMAT);
    if (leads)
        read_setup(reading, file);
    uint32_t first = reading->result->differences.count;
    read_details(reading, read_member(reading, file, "details", JSON_ARRAY));
    read_for_differences(reading, read_member(reading, file, "methods", JSON_ARRAY), first, read_changes);
    read_for_differences(reading, read_member(reading, file, "listings", JSON_ARRAY), first, read_listing);
}

// What the reports of tpdiff say, in no particular format.
#include <stdlib.h>

#include "report/cost/throughput.h"
#include "report/words.h"
#include "shared/support/memory.h"
#include "shared/support/text.h"

enum {
    // The replayer's own share of a compile varies by about this much, with the state of its memory.
    NOISE = 200
};

struct change {
    const char *name;
    const json_t *item;
    uint64_t base;
    uint64_t diff;
};

static void add_text(json_t *list, char *text)
{
    json_array_append_new(list, json_safe_text(text));
    free(text);
}

static struct change change_of(const char *name, const json_t *item, bool is_timing)
{
    return (struct change){name, item, (uint64_t)count_of(item, is_timing ? "base_cycles" : "base_instructions"),
                           (uint64_t)count_of(item, is_timing ? "diff_cycles" : "diff_instructions")};
}

static uint64_t distance(const struct change *change)
{
    return change->diff > change->base ? change->diff - change->base : change->base - change->diff;
}

static int largest_first(const void *left_change, const void *right_change)
{
    const struct change *left = left_change;
    const struct change *right = right_change;
    if (distance(left) != distance(right))
        return distance(left) < distance(right) ? 1 : -1;
    return strcmp(left->name, right->name);
}

// `headings` are the key and the title of one more column of numbers, or NULLs, and the title of the names.
// Empties `changes`.
static void add_table(json_t *tables, const char *title, const char *const headings[3], struct buffer *changes,
                      size_t limit)
{
    struct change *items = (void *)changes->bytes;
    size_t count = changes->size / sizeof *items;
    changes->size = 0;
    if (count == 0)
        return;
    qsort(items, count, sizeof *items, largest_first);
    const char *key = headings[0];
    json_t *rows = json_array();
    for (const struct change *item = items; item < items + count && item < items + limit; item++) {
        const char *tier = text_of(item->item, "tier");
        json_t *row =
            json_pack("[s s s s]", phrase_count(item->base).text, phrase_count(item->diff).text,
                      phrase_change(item->base, item->diff).text, phrase_percent_change(item->base, item->diff).text);
        if (key != NULL)
            add_text(row, must_format("%lld", count_of(item->item, key)));
        add_text(row, tier[0] != '\0' ? must_format("%s (%s)", item->name, tier) : must_duplicate(item->name));
        json_array_append_new(rows, row);
    }
    json_array_append_new(tables, json_pack("{ss s[s s s s s* s] so}", "title", title, "headings", "Base", "Diff",
                                            "Change", "%", headings[1], headings[2], "rows", rows));
}

static void add_members(struct buffer *changes, json_t *object, bool is_timing)
{
    for (void *at = json_object_iter(object); at != NULL; at = json_object_iter_next(object, at)) {
        struct change change = change_of(json_object_iter_key(at), json_object_iter_value(at), is_timing);
        buffer_append(changes, &change, sizeof change);
    }
}

static json_t *make_tables(const json_t *result, uint64_t noise, size_t limit)
{
    json_t *tables = json_array();
    struct buffer changes = {0};
    add_members(&changes, json_object_get(result, "tiers"), false);
    add_table(tables, "By tier", (const char *[]){"compared", "Methods", "Tier"}, &changes, TIER_COUNT);
    const json_t *methods = json_object_get(result, "methods");
    for (int grows = 1; grows >= 0; grows--) {
        for (size_t i = 0; i < json_array_size(methods); i++) {
            struct change change =
                change_of(text_of(json_array_get(methods, i), "name"), json_array_get(methods, i), false);
            if (distance(&change) > noise && (change.diff > change.base) == grows)
                buffer_append(&changes, &change, sizeof change);
        }
        add_table(tables, grows ? "Most added" : "Most saved", (const char *[]){"context", "Context", "Method"},
                  &changes, limit);
    }
    add_members(&changes, json_object_get(result, "phase_timings"), true);
    add_table(tables, "Phases that changed most: timings in cycles, which vary from run to run",
              (const char *[]){NULL, NULL, "Phase"}, &changes, limit);
    buffer_free(&changes);
    return tables;
}

static void add_gaps(json_t *sentences, const json_t *result)
{
    if (count_of(result, "contexts") > count_of(result, "compared"))
        add_text(sentences,
                 must_format("The totals leave out %lld failed, %lld missing and %lld damaged.",
                             count_of(result, "failed"), count_of(result, "missing"), count_of(result, "damaged")));
    if (count_of(result, "left_out") > 0)
        add_text(sentences, must_format("Left out, as a JIT does not fit them: %s.",
                                        phrase_counted((uint64_t)count_of(result, "left_out"), "context").text));
    const json_t *shard = json_object_get(result, "shard");
    if (count_of(shard, "count") > 1)
        add_text(sentences, must_format("This is only shard %lld of %lld; 'jitrr report' joins them.",
                                        count_of(shard, "index"), count_of(shard, "count")));
}

static json_t *describe_side(const json_t *result, enum side side)
{
    const json_t *setup = json_object_get(result, side_name(side));
    const json_t *options = json_object_get(setup, "options");
    struct buffer text = {0};
    buffer_printf(&text, "%s", text_of(setup, "jit"));
    for (size_t i = 0; i < json_array_size(options) && json_is_string(json_array_get(options, i)); i++)
        buffer_printf(&text, "%s%s", i == 0 ? ", with " : " ", json_string_value(json_array_get(options, i)));
    json_t *described = json_pack("[s o]", side == SIDE_BASE ? "Base" : "Diff", json_safe_text(buffer_text(&text)));
    buffer_free(&text);
    return described;
}

json_t *throughput_summarize(const json_t *result, size_t row_limit)
{
    const char *counter = text_of(result, "counter");
    bool counts_faults = strcmp(counter, "page-faults") == 0;
    struct change all = change_of("", result, false);
    json_t *sentences = json_array();
    if (count_of(result, "compared") == 0)
        add_text(sentences, must_duplicate("Nothing was counted: no context compiled on both sides."));
    else
        add_text(sentences, must_format("Compiling %s goes from %s to %s %s (%s).",
                                        phrase_counted((uint64_t)count_of(result, "compared"), "method").text,
                                        phrase_count(all.base).text, phrase_count(all.diff).text,
                                        counts_faults ? "page faults" : "instructions",
                                        phrase_percent_change(all.base, all.diff).text));
    add_gaps(sentences, result);
    if (json_equal(json_object_get(result, "base"), json_object_get(result, "diff")))
        add_text(sentences, must_duplicate("Both sides are the same JIT with the same options."));
    json_t *setup =
        json_pack("[o o [s s]]", describe_side(result, SIDE_BASE), describe_side(result, SIDE_DIFF), "Counted by",
                  counts_faults                      ? "the kernel, in page faults and not in instructions"
                  : strcmp(counter, "valgrind") == 0 ? "valgrind"
                                                     : "hardware counters");
    json_t *versions = json_object_get(result, "left_out_versions");
    for (void *at = json_object_iter(versions); at != NULL; at = json_object_iter_next(versions, at)) {
        json_array_append_new(setup, json_pack("[s]", "Left out"));
        add_text(json_array_get(setup, json_array_size(setup) - 1),
                 must_format("%lld of %s", json_integer_value(json_object_iter_value(at)), json_object_iter_key(at)));
    }
    return json_pack("{so so so}", "setup", setup, "sentences", sentences, "tables",
                     make_tables(result, counts_faults ? 0 : NOISE, row_limit));
}

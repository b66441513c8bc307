#include <inttypes.h>

#include "mcs/print/print.h"
#include "mcs/verb.h"
#include "shared/collection/samples.h"
#include "shared/format/origin.h"
#include "shared/support/string_table.h"
#include "shared/support/text.h"

enum topic {
    TOPIC_VERSION,
    TOPIC_JIT_BUILD,
    TOPIC_TARGET,
    TOPIC_TIER,
    TOPIC_PROGRAM,
    TOPIC_OUTCOME,
    TOPIC_COUNT
};

struct summary {
    uint64_t bytes;
    uint64_t with_results;
    uint64_t with_notes;
    uint64_t lean;
    struct string_table topics[TOPIC_COUNT];
    struct sample_tally samples;
};

static void count_version(struct summary *summary, const struct context *context)
{
    struct error ignored;
    const struct interface_layout *layout = layout_for_context(context, &ignored);
    char guid[GUID_TEXT_SIZE];
    struct string_table *versions = &summary->topics[TOPIC_VERSION];
    if (context->has_notes)
        string_table_printf(versions, "%s (%s)", guid_format(&context->notes.header.interface_guid, guid),
                            layout != NULL ? layout->name : "a layout that this build lacks");
    else
        string_table_printf(versions, "not recorded; the packets %s %s", layout != NULL ? "fit" : "do not fit",
                            layout != NULL ? layout->name : layout_names);
}

static const char *text_or_unknown(const struct notes *notes, enum note_tag tag)
{
    const char *text = notes_text(notes, tag);
    return text[0] != '\0' ? text : "unknown";
}

static void count_notes(struct summary *summary, const struct notes *notes)
{
    summary->with_notes++;
    string_table_printf(&summary->topics[TOPIC_JIT_BUILD], "%s (build id %s)", text_or_unknown(notes, NOTE_JIT_VERSION),
                        text_or_unknown(notes, NOTE_JIT_BUILD_ID));
    struct origin origin = notes_origin(notes);
    summary->lean += origin.is_lean != 0;
    if (notes->sections[NOTE_ORIGIN].size > 0)
        string_table_printf(&summary->topics[TOPIC_TARGET], "%s (%s)",
                            origin_target(origin, (char[TARGET_TEXT_SIZE]){0}), origin_host_name(origin));
    string_table_add(&summary->topics[TOPIC_TIER], tier_name(notes->header.tier));
    string_table_add(&summary->topics[TOPIC_PROGRAM], text_or_unknown(notes, NOTE_ENTRY_ASSEMBLY));
    string_table_add(&summary->topics[TOPIC_OUTCOME], notes_outcome(notes));
    sample_tally_add(&summary->samples, notes->sections[NOTE_SAMPLES]);
}

static bool count_context(struct visitor *visitor, const struct entry *entry, struct error *error)
{
    (void)error;
    struct summary *summary = visitor->state;
    summary->bytes += entry->context.size;
    summary->with_results += entry->context.has_results;
    count_version(summary, &entry->context);
    if (entry->context.has_notes)
        count_notes(summary, &entry->context.notes);
    return true;
}

static void print_presence(const char *label, uint64_t count, uint64_t total)
{
    if (count == 0)
        printf("%-17snone\n", label);
    else if (count == total)
        printf("%-17sstored\n", label);
    else
        printf("%-17sstored in %" PRIu64 " of %" PRIu64 " contexts\n", label, count, total);
}

static void print_topic(const char *title, struct string_table *table)
{
    if (table->count > 0)
        printf("\n%s:\n", title);
    string_table_sort(table);
    for (size_t i = 0; i < table->count; i++) {
        printf("%9" PRIu64 "  ", table->rows[i]->count);
        text_print_safe(stdout, table->rows[i]->text);
        putchar('\n');
    }
}

static void print_summary(struct summary *summary, const struct visitor *visitor)
{
    static const char *const titles[TOPIC_COUNT] = {
        [TOPIC_VERSION] = "JIT-EE versions", [TOPIC_JIT_BUILD] = "JIT builds",
        [TOPIC_TARGET] = "Targets",          [TOPIC_TIER] = "Tiers",
        [TOPIC_PROGRAM] = "Programs",        [TOPIC_OUTCOME] = "Outcomes",
    };
    printf("Contexts:        %" PRIu64 "\n", visitor->visited);
    if (visitor->skipped > 0)
        printf("Damaged:         %" PRIu64 " more\n", visitor->skipped);
    printf("Size:            %" PRIu64 " bytes (%.1f MiB), uncompressed\n", summary->bytes,
           (double)summary->bytes / (1 << 20));
    print_presence("Compile results:", summary->with_results, visitor->visited);
    print_presence("Notes:", summary->with_notes, visitor->visited);
    if (summary->lean > 0)
        printf("Lean:            %" PRIu64 ", which hold only what their JIT asked\n", summary->lean);
    if (summary->samples.runs > 0)
        printf("Samples:         %" PRIu64 " in these contexts, of %" PRIu64 "\n", summary->samples.in_contexts,
               summary->samples.totals.samples);
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++)
        print_topic(titles[topic], &summary->topics[topic]);
}

static bool run(struct request *request, struct error *error)
{
    struct summary summary = {0};
    struct visitor visitor = {.visit = count_context, .state = &summary};
    bool ok = visit_inputs(request, &visitor, error);
    if (ok)
        print_summary(&summary, &visitor);
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++)
        string_table_free(&summary.topics[topic]);
    sample_tally_free(&summary.samples);
    return ok;
}

const struct verb info_verb = {
    .name = "info",
    .usage = "[RANGE] INPUT...",
    .summary = "Summarise versions, JIT builds, tiers and size",
    .details = "It also says whether compile results and samples are stored.",
    .example = "app.mch",
    .options = OPTIONS_SELECT,
    .operands = OPERANDS_INPUTS,
    .run = run,
};

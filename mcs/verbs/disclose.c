#include <inttypes.h>

#include "mcs/disclosure/needle.h"
#include "mcs/verb.h"

struct listing {
    struct disclosure disclosure;
    uint64_t with_results;
};

static bool list_context(struct visitor *visitor, const struct entry *entry, struct error *error)
{
    struct listing *listing = visitor->state;
    struct packets packets;
    bool is_known = packets_open(&packets, &entry->context, error) && packets_check(&packets, error);
    disclosure_add(&listing->disclosure, &packets, true);
    listing->with_results += entry->context.has_results;
    return is_known;
}

static void print_listing(struct listing *listing, const struct visitor *visitor)
{
    static const char *const titles[TOPIC_COUNT] = {
        [TOPIC_PROGRAMS] = "Programs",        [TOPIC_OPTIONS] = "JIT options that were set",
        [TOPIC_LITERALS] = "String literals", [TOPIC_VALUES] = "Statics and constant data",
        [TOPIC_ASSEMBLIES] = "Assemblies",    [TOPIC_NAMES] = "Names",
        [TOPIC_OTHER_TEXT] = "Other text",
    };
    printf("Contexts: %" PRIu64 ", of which %" PRIu64 " have their machine code.\n"
           "Each holds the IL of its method and its inlinees, with the numbers in it, and any profile counts.\n"
           "It also holds addresses, the layouts of classes, the processor's features and the JIT's version.\n",
           visitor->visited, listing->with_results);
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++) {
        struct string_table *table = &listing->disclosure.topics[topic];
        printf("\n%s:%s\n", titles[topic], table->count > 0 ? "" : " none");
        string_table_sort_by_text(table);
        for (size_t i = 0; i < table->count; i++)
            printf("  %s\n", table->rows[i]->text);
    }
}

static bool list(const struct request *request, struct error *error)
{
    struct listing listing = {0};
    struct visitor visitor = {.visit = list_context, .state = &listing};
    bool ok = visit_inputs(request, &visitor, error);
    if (ok)
        print_listing(&listing, &visitor);
    if (ok && visitor.skipped > 0)
        log_error("the list is not complete; --find searches contexts of any version, and 'mcs repair' drops damage");
    disclosure_free(&listing.disclosure);
    return ok;
}

static bool search_context(struct visitor *visitor, const struct entry *entry, struct error *error)
{
    struct needle *needles = visitor->state;
    struct packets packets;
    packets_open(&packets, &entry->context, error);
    needles_search(needles, visitor->request->sought.count, &packets, entry->number);
    return true;
}

static bool search(struct request *request, struct error *error)
{
    struct needle *needles = must_allocate(request->sought.count, sizeof *needles);
    for (size_t i = 0; i < request->sought.count; i++)
        needle_prepare(&needles[i], request->sought.items[i]);
    struct visitor visitor = {.visit = search_context, .state = needles};
    bool ok = visit_inputs(request, &visitor, error);
    if (ok && visitor.skipped > 0)
        log_error("what is damaged was not searched; 'mcs repair' drops it");
    for (size_t i = 0; i < request->sought.count; i++) {
        request->has_found |= needles[i].last_context > 0;
        if (ok && needles[i].last_context == 0)
            log_summary("Not found in %" PRIu64 " context%s: %s", visitor.visited, visitor.visited == 1 ? "" : "s",
                        needles[i].text);
        needle_free(&needles[i]);
    }
    free(needles);
    return ok;
}

static bool run(struct request *request, struct error *error)
{
    return request->sought.count > 0 ? search(request, error) : list(request, error);
}

const struct verb disclose_verb = {
    .name = "disclose",
    .usage = "[RANGE] INPUT... [--find TEXT]...",
    .summary = "List what a collection would tell its receiver",
    .details = "It lists assemblies, names, string literals, and the values of statics and constant data.\n"
               "--find searches every part instead: for the text, and for the integer, float, double, decimal,\n"
               "GUID, or bytes in hexadecimal, decimal or Base64 that it may spell.\n"
               "A find makes the exit status 1.",
    .example = "--find hunter2 --find 4711 repro.mc",
    .options = OPTIONS_SELECT | OPTION_FIND,
    .operands = OPERANDS_INPUTS,
    .run = run,
};

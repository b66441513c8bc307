#include <inttypes.h>

#include "mcs/packets.h"
#include "mcs/verb.h"
#include "shared/support/string_table.h"

// A row's text is its bits in hexadecimal, and then their names, which depend on the version.
struct flag_counts {
    struct string_table sets;
    struct string_table bits;
};

enum {
    DIGITS = 16
};

static void count(struct string_table *table, const struct interface_layout *layout, uint64_t flags)
{
    struct buffer text = {0};
    buffer_printf(&text, "%0*" PRIx64, DIGITS, flags);
    jit_flags_append_names(&text, layout, flags);
    string_table_add(table, buffer_text(&text));
    buffer_free(&text);
}

static bool count_flags(struct visitor *visitor, const struct entry *entry, struct error *error)
{
    struct packets packets;
    uint64_t flags;
    if (!packets_open(&packets, &entry->context, error) || !jit_flags_read(&packets, &flags, error))
        return false;
    struct flag_counts *counts = visitor->state;
    count(&counts->sets, packets.layout, flags);
    for (; flags != 0; flags &= flags - 1)
        count(&counts->bits, packets.layout, flags & -flags);
    return true;
}

static void print_share(const struct string_row *row, uint64_t total)
{
    printf("%8" PRIu64 " %7.2f%% %s\n", row->count, 100.0 * (double)row->count / (double)total, row->text + DIGITS);
}

static void print_counts(struct flag_counts *counts, uint64_t total)
{
    printf("\nGrouped Flag Appearances (%" PRIu64 " contexts)\n\n", total);
    puts("bits                count  percent  parsed");
    string_table_sort(&counts->sets);
    for (size_t i = 0; i < counts->sets.count; i++) {
        printf("%.*s ", DIGITS, counts->sets.rows[i]->text);
        print_share(counts->sets.rows[i], total);
    }
    puts("\nIndividual Flag Appearances\n");
    string_table_sort_by_text(&counts->bits);
    for (size_t i = 0; i < counts->bits.count; i++)
        print_share(counts->bits.rows[i], total);
}

static bool run(struct request *request, struct error *error)
{
    struct flag_counts counts = {0};
    struct visitor visitor = {.visit = count_flags, .state = &counts};
    bool ok = visit_inputs(request, &visitor, error);
    if (ok && (visitor.visited > 0 || visitor.skipped == 0))
        print_counts(&counts, visitor.visited);
    string_table_free(&counts.sets);
    string_table_free(&counts.bits);
    return ok;
}

const struct verb jit_flags_verb = {
    .name = "jitflags",
    .usage = "[RANGE] INPUT...",
    .summary = "Count the contexts by their JIT flags",
    .details = "The flags that start with HAS_ describe the method's profile data.",
    .example = "app.mch",
    .options = OPTIONS_SELECT,
    .operands = OPERANDS_INPUTS,
    .run = run,
};

#include <inttypes.h>
#include <stdlib.h>

#include "mcs/jit_flags.h"
#include "mcs/tally.h"
#include "mcs/visit.h"

struct flag_counts {
    struct tally sets; // by their bits in hexadecimal
    uint64_t bits[64];
};

static enum visit_result count_flags(void *state, const struct entry *entry, struct error *error)
{
    struct packets packets;
    uint64_t flags;
    if (!packets_open(&packets, &entry->context, error) || !jit_flags_read(&packets, &flags, error))
        return VISIT_SKIPPED;
    struct flag_counts *counts = state;
    char text[2 * sizeof flags + 1];
    snprintf(text, sizeof text, "%016" PRIx64, flags);
    tally_add(&counts->sets, text);
    for (unsigned bit = 0; bit < COUNT_OF(counts->bits); bit++)
        counts->bits[bit] += flags >> bit & 1;
    return VISIT_DONE;
}

static void print_share(uint64_t count, uint64_t total, uint64_t flags)
{
    struct buffer names = {0};
    jit_flags_append_names(&names, flags);
    printf("%8" PRIu64 " %7.2f%% %s\n", count, 100.0 * (double)count / (double)total, buffer_text(&names));
    buffer_free(&names);
}

static void print_counts(struct flag_counts *counts, uint64_t total)
{
    printf("\nGrouped Flag Appearances (%" PRIu64 " contexts)\n\n", total);
    puts("bits                count  percent  parsed");
    tally_sort(&counts->sets);
    for (size_t i = 0; i < counts->sets.row_count; i++) {
        const struct tally_row *row = counts->sets.rows[i];
        printf("%s ", row->text);
        print_share(row->count, total, strtoull(row->text, NULL, 16));
    }
    puts("\nIndividual Flag Appearances\n");
    for (unsigned bit = 0; bit < COUNT_OF(counts->bits); bit++)
        if (counts->bits[bit] > 0)
            print_share(counts->bits[bit], total, UINT64_C(1) << bit);
}

static bool run(struct request *request, struct error *error)
{
    struct flag_counts counts = {0};
    struct visitor visitor = {.visit = count_flags, .state = &counts};
    bool ok = visit_operands(request, request->operand_count, &visitor, error);
    if (ok && (visitor.visited > 0 || visitor.skipped == 0))
        print_counts(&counts, visitor.visited);
    tally_free(&counts.sets);
    return ok;
}

const struct verb jit_flags_verb = {
    .name = "jitflags",
    .usage = "[RANGE] INPUT...",
    .summary = "Count the contexts by their JIT flags",
    .details = "The flags that start with HAS_ describe the method's profile data.",
    .example = "app.mch",
    .options = OPTIONS_SELECT,
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .run = run,
};

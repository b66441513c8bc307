#include <inttypes.h>

#include "mcs/verb.h"
#include "shared/collection/index.h"

static void print_entry(const struct index_entry *entry)
{
    printf("%4" PRIu32 ": %016" PRIX64 " ", entry->number, entry->offset);
    for (size_t i = 0; i < sizeof entry->identity; i++)
        printf("%02x ", (uint8_t)entry->identity[i]);
    putchar('\n');
}

static bool run(struct request *request, struct error *error)
{
    struct index index;
    if (!index_open(&index, request->operands.items[0], error))
        return false;
    bool ok = true;
    struct index_entry entry;
    for (uint32_t i = 0; i < index.count && (ok = index_read(&index, i, &entry, error)); i++)
        print_entry(&entry);
    index_close(&index);
    return ok;
}

const struct verb dump_toc_verb = {
    .name = "dumpToc",
    .usage = "FILE.mct",
    .summary = "Print an index",
    .details = "Each line has a number, an offset and the characters of a hash, in hexadecimal.",
    .example = "app.mch.mct",
    .operands = OPERANDS_ONE,
    .run = run,
};

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "mcs/packets.h"
#include "mcs/verb.h"
#include "shared/collection/output.h"
#include "shared/support/text.h"

struct table {
    FILE *stream;
    unsigned ids[PACKET_ID_COUNT]; // a pair of columns for each
    size_t id_count;
};

// Queries before results, and by name within each.
static int compare_columns(const void *left, const void *right)
{
    unsigned first = *(const unsigned *)left;
    unsigned second = *(const unsigned *)right;
    if (packet_is_result(first) != packet_is_result(second))
        return packet_is_result(first) ? 1 : -1;
    return strcasecmp(layout_default()->packets[first].name, layout_default()->packets[second].name);
}

static void start_table(struct table *table)
{
    for (unsigned id = 0; id < PACKET_ID_COUNT; id++)
        if (layout_default()->packets[id].name != NULL)
            table->ids[table->id_count++] = id;
    qsort(table->ids, table->id_count, sizeof table->ids[0], compare_columns);

    fputs("Title,MC#,", table->stream);
    for (size_t i = 0; i < table->id_count; i++) {
        struct buffer text = {0};
        packet_append_title(&text, layout_default(), table->ids[i], "CR_");
        const char *title = buffer_text(&text);
        fprintf(table->stream, "%s,%s SZ,", title, title);
        buffer_free(&text);
    }
    fputs("\r\n", table->stream);
}

// Upstream's collector stores the command line, ours only the entry assembly.
static void print_process(FILE *stream, const struct packets *packets)
{
    struct row process = packets_first(packets, "processName");
    const char *name = row_string(&process, "command_line");
    if (name == NULL)
        name = notes_text(&packets->context->notes, NOTE_ENTRY_ASSEMBLY);
    struct buffer safe = {0};
    text_append_safe(&safe, name, strlen(name));
    csv_print_cell(stream, buffer_text(&safe), false);
    buffer_free(&safe);
}

static bool print_row(struct visitor *visitor, const struct entry *entry, struct error *error)
{
    const struct table *table = visitor->state;
    struct packets packets;
    if (!packets_open(&packets, &entry->context, error) || !packets_check(&packets, error))
        return false;
    print_process(table->stream, &packets);
    fprintf(table->stream, ",%" PRIu64 ",", entry->number);
    for (size_t i = 0; i < table->id_count; i++) {
        struct span payload = context_payload(&entry->context, table->ids[i]);
        if (payload.bytes == NULL)
            fputs(",,", table->stream);
        else
            fprintf(table->stream, "%" PRIu32 ",%zu,", packets_map(&packets, table->ids[i]).count, payload.size);
    }
    fputs("\r\n", table->stream);
    return true;
}

static bool run(struct request *request, struct error *error)
{
    const char *path = request->operands[1];
    if (inputs_include(&request->inputs, path))
        return error_set(error, "the table would replace the collection %s", path);
    struct output *output = output_open(path, error);
    if (output == NULL)
        return false;
    log_note_output(path);

    struct table table = {.stream = output_stream(output)};
    struct visitor visitor = {.visit = print_row, .state = &table};
    start_table(&table);
    bool ok = visit_inputs(request, &visitor, error);
    if (!ok || (visitor.visited == 0 && visitor.skipped > 0)) {
        output_discard(output);
        return ok;
    }
    if (!output_commit(output, error))
        return false;
    log_summary("Loaded %" PRIu64 ", Stat'd %" PRIu64, visitor.passed, visitor.visited);
    return true;
}

const struct verb stat_verb = {
    .name = "stat",
    .usage = "[RANGE] INPUT OUTPUT.csv",
    .summary = "Write the entries and bytes of each context's maps as CSV",
    .details = "A map has two columns: NAME for its entries and NAME SZ for its bytes.",
    .example = "app.mch sizes.csv",
    .options = OPTIONS_SELECT,
    .operands = OPERANDS_INPUT_OUTPUT,
    .run = run,
};

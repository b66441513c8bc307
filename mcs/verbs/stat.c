#include <inttypes.h>
#include <strings.h>

#include "mcs/packets.h"
#include "mcs/verb.h"
#include "shared/collection/output.h"
#include "shared/support/files.h"
#include "shared/support/string_table.h"
#include "shared/support/text.h"

// The columns depend on the versions that come, so the rows wait in a temporary file.
struct table {
    struct string_table columns;           // by title; each has a pair of cells
    const struct interface_layout *layout; // of the last row
    uint32_t column_of[PACKET_ID_COUNT];   // in that layout
    FILE *rows;
};

// A waiting row is its first two cells as a string, then one of these for each packet, and one that is not present.
struct cell {
    uint32_t is_present;
    uint32_t column;
    uint32_t entries;
    uint32_t bytes;
};

static void use_layout(struct table *table, const struct interface_layout *layout)
{
    for (unsigned id = 0; layout != table->layout && id < PACKET_ID_COUNT; id++) {
        struct buffer title = {0};
        if (layout->packets[id].name != NULL) {
            packet_append_title(&title, layout, id, "CR_");
            struct string_row *column = string_table_add(&table->columns, buffer_text(&title));
            if (column->value == NULL)
                column->value = must_format("%d%s", packet_is_result(id), layout->packets[id].name);
            table->column_of[id] = (uint32_t)column->number;
        }
        buffer_free(&title);
    }
    table->layout = layout;
}

// Queries before results, and by name within each.
static int compare_columns(const void *left, const void *right)
{
    return strcasecmp((*(struct string_row *const *)left)->value, (*(struct string_row *const *)right)->value);
}

static void print_table(struct table *table, FILE *stream)
{
    if (table->layout == NULL)
        use_layout(table, layout_default());
    struct string_row **columns = table->columns.rows;
    size_t count = table->columns.count;
    qsort((void *)columns, count, sizeof(struct string_row *), compare_columns);
    fputs("Title,MC#,", stream);
    for (size_t i = 0; i < count; i++)
        fprintf(stream, "%s,%s SZ,", columns[i]->text, columns[i]->text);
    fputs("\r\n", stream);

    struct cell *cells = must_allocate(count, sizeof *cells);
    char *start = NULL;
    size_t room = 0;
    rewind(table->rows);
    while (getdelim(&start, &room, '\0', table->rows) > 0) {
        memset(cells, 0, count * sizeof *cells);
        for (struct cell cell; fread(&cell, sizeof cell, 1, table->rows) == 1 && cell.is_present;)
            cells[cell.column] = cell;
        fputs(start, stream);
        for (size_t i = 0; i < count; i++) {
            const struct cell *cell = &cells[columns[i]->number];
            fprintf(stream, cell->is_present ? "%" PRIu32 ",%" PRIu32 "," : ",,", cell->entries, cell->bytes);
        }
        fputs("\r\n", stream);
    }
    free(start);
    free(cells);
}

// Upstream's collector stores the command line, ours only the entry assembly.
static void print_process(FILE *stream, const struct packets *packets)
{
    struct row process = packets_first(packets, "processName");
    const char *name = row_string(&process, "command_line");
    if (name == NULL)
        name = notes_text(&packets->context->notes, NOTE_ENTRY_ASSEMBLY);
    char *safe = safe_copy(name);
    csv_print_cell(stream, safe, false);
    free(safe);
}

static bool print_row(struct visitor *visitor, const struct entry *entry, struct error *error)
{
    struct table *table = visitor->state;
    struct packets packets;
    if (!packets_open(&packets, &entry->context, error) || !packets_check(&packets, error))
        return false;
    use_layout(table, packets.layout);
    print_process(table->rows, &packets);
    fprintf(table->rows, ",%" PRIu64 ",%c", entry->number, '\0');
    for (unsigned id = 0; id < PACKET_ID_COUNT; id++) {
        struct span payload = context_payload(&entry->context, id);
        if (payload.bytes != NULL)
            fwrite(&(struct cell){true, table->column_of[id], packets_map(&packets, id).count, (uint32_t)payload.size},
                   sizeof(struct cell), 1, table->rows);
    }
    fwrite(&(struct cell){0}, sizeof(struct cell), 1, table->rows);
    return true;
}

static bool run(struct request *request, struct error *error)
{
    const char *path = request->operands.items[1];
    struct output *output = inputs_spare(&request->inputs, path, error) ? output_open(path, error) : NULL;
    if (output == NULL)
        return false;
    log_note_output(path);

    int file = temporary_file_open(error);
    struct table table = {.rows = file >= 0 ? fdopen(file, "w+") : NULL};
    struct visitor visitor = {.visit = print_row, .state = &table};
    bool ok = table.rows != NULL && visit_inputs(request, &visitor, error) &&
              ((fflush(table.rows) == 0 && !ferror(table.rows)) ||
               error_errno(error, "cannot write a temporary file in %s for %s", temporary_files_folder(), path));
    if (ok)
        print_table(&table, output_stream(output));
    if (table.rows != NULL)
        fclose(table.rows);
    string_table_free(&table.columns);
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

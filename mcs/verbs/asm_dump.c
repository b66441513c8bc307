#include <inttypes.h>

#include "mcs/packets.h"
#include "mcs/verb.h"
#include "shared/collection/output.h"

enum {
    BYTES_PER_LINE = 16
};

static void print_block(FILE *stream, const char *label, struct span block, uint64_t address)
{
    if (block.size > 0)
        fprintf(stream, "%s: ; %zu bytes at %#" PRIx64 "\n", label, block.size, address);
    for (size_t i = 0; i < block.size; i++) {
        bool ends_line = (i + 1) % BYTES_PER_LINE == 0 || i + 1 == block.size;
        fprintf(stream, "%s0x%02x%s", i % BYTES_PER_LINE == 0 ? "    db " : ", ", block.bytes[i],
                ends_line ? "\n" : "");
    }
}

static void print_code(FILE *stream, const struct packets *packets)
{
    struct buffer name = {0};
    names_append_compiled_method(&name, packets->context);
    fprintf(stream, ";; Method \"%s\"\n", buffer_text(&name));
    buffer_free(&name);

    struct row code = packets_first(packets, "allocMem");
    if (code.bytes == NULL)
        fputs(";; The compile produced no code\n", stream);
    print_block(stream, "hot", row_blob(&code, "hot"), row_number(&code, "hot_address"));
    print_block(stream, "cold", row_blob(&code, "cold"), row_number(&code, "cold_address"));
    print_block(stream, "data", row_blob(&code, "data"), row_number(&code, "data_address"));
}

static bool write_file(struct visitor *visitor, const struct entry *entry, struct error *error)
{
    struct packets packets;
    if (!packets_open(&packets, &entry->context, error))
        return false;
    if (!entry->context.has_results)
        return error_set(error, "it has no compile results; 'jitrr disasm' lists a method without them");
    char *path = must_format("%s-%" PRIu64 ".asm", visitor->request->operands.items[1], entry->number);
    struct output *output = output_open(path, error);
    free(path);
    if (output != NULL)
        print_code(output_stream(output), &packets);
    visitor->failed = output == NULL || !output_commit(output, error);
    return true;
}

static bool run(struct request *request, struct error *error)
{
    struct visitor visitor = {.visit = write_file};
    if (!visit_inputs(request, &visitor, error))
        return false;
    log_summary("Asm'd %" PRIu64, visitor.visited);
    return true;
}

const struct verb asm_dump_verb = {
    .name = "ASMDump",
    .usage = "[RANGE] INPUT PREFIX",
    .summary = "Write each context's stored code to PREFIX-N.asm",
    .details = "The code and its data are written as bytes, before relocation.\n"
               "'jitrr disasm' gives the JIT's own listing.",
    .example = "14 app.mch code",
    .options = OPTIONS_SELECT,
    .operands = OPERANDS_INPUT_OUTPUT,
    .run = run,
};

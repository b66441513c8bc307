#include "mcs/print/print.h"

#include <inttypes.h>

#include "shared/metadata/opcodes.h"

struct listing {
    FILE *stream;
    struct packets packets;
    struct compiled_method method;
    struct buffer line;
};

static void end_line(struct listing *listing)
{
    fprintf(listing->stream, "%s\n", buffer_text(&listing->line));
    listing->line.size = 0;
}

// Invalid IL may branch to before its start, which wraps around.
static void append_label(struct buffer *line, size_t base, int64_t distance)
{
    buffer_printf(line, "IL_%04" PRIx32, (uint32_t)((int64_t)base + distance));
}

static void append_switch(struct buffer *line, const struct instruction *instruction)
{
    uint32_t count = load_u32(instruction->operand_bytes);
    buffer_printf(line, "(");
    for (size_t i = 1; i <= count; i++) {
        append_label(line, instruction->end, (int32_t)load_u32(instruction->operand_bytes + i * sizeof(int32_t)));
        buffer_printf(line, "%s", i < count ? ", " : "");
    }
    buffer_printf(line, ")");
}

static void append_token(struct listing *listing, enum operand kind, uint32_t token)
{
    bool named = false;
    if (kind == OPERAND_TOKEN)
        named = token_append_name(&listing->line, &listing->packets, &listing->method, token);
    else if (kind == OPERAND_STRING)
        named = token_append_string(&listing->line, &listing->packets, &listing->method, token);
    buffer_printf(&listing->line, named ? " /* 0x%08" PRIx32 " */" : "0x%08" PRIx32, token);
}

static void append_operand(struct listing *listing, const struct instruction *instruction)
{
    struct buffer *line = &listing->line;
    const uint8_t *bytes = instruction->operand_bytes;
    switch (instruction->operand) {
    case OPERAND_NONE:
        break;
    case OPERAND_UINT8:
        buffer_printf(line, "%d", bytes[0]);
        break;
    case OPERAND_UINT16:
        buffer_printf(line, "%d", bytes[0] | bytes[1] << 8);
        break;
    case OPERAND_INT8:
        buffer_printf(line, "%d", (int8_t)bytes[0]);
        break;
    case OPERAND_INT32:
        buffer_printf(line, "%" PRId32, (int32_t)load_u32(bytes));
        break;
    case OPERAND_INT64:
        buffer_printf(line, "%" PRId64, (int64_t)load_u64(bytes));
        break;
    // With enough digits to tell any two values apart.
    case OPERAND_FLOAT32:
        buffer_printf(line, "%.9g", *(float *)memcpy(&(float){0}, bytes, sizeof(float)));
        break;
    case OPERAND_FLOAT64:
        buffer_printf(line, "%.17g", *(double *)memcpy(&(double){0}, bytes, sizeof(double)));
        break;
    case OPERAND_SHORT_BRANCH:
        append_label(line, instruction->end, (int8_t)bytes[0]);
        break;
    case OPERAND_BRANCH:
        append_label(line, instruction->end, (int32_t)load_u32(bytes));
        break;
    case OPERAND_SWITCH:
        append_switch(line, instruction);
        break;
    case OPERAND_TOKEN:
    case OPERAND_STRING:
    case OPERAND_SIGNATURE:
        append_token(listing, instruction->operand, load_u32(bytes));
        break;
    }
}

static void print_instructions(struct listing *listing)
{
    struct span il = listing->method.il;
    for (size_t offset = 0; offset < il.size;) {
        buffer_printf(&listing->line, "  IL_%04zx: ", offset);
        struct instruction instruction;
        if (il_decode(il, offset, &instruction)) {
            buffer_printf(&listing->line, instruction.operand == OPERAND_NONE ? "%s" : "%-12s ", instruction.name);
            append_operand(listing, &instruction);
            offset = instruction.end;
        } else {
            buffer_printf(&listing->line, ".emitbyte    0x%02x", il.bytes[offset++]);
        }
        end_line(listing);
    }
}

static void append_block(struct buffer *line, const char *keyword, uint64_t offset, uint64_t length)
{
    buffer_printf(line, "%s IL_%04" PRIx64 " to ", keyword, offset);
    append_label(line, offset, (int64_t)length);
}

static void print_clause(struct listing *listing, const struct row *row)
{
    struct buffer *line = &listing->line;
    uint32_t class_or_filter = (uint32_t)row_number(row, "clause.class_or_filter");
    append_block(line, "  .try", row_number(row, "clause.try_offset"), row_number(row, "clause.try_length"));
    if (row_is(row, "clause.flags", "FILTER")) {
        buffer_printf(line, " filter IL_%04" PRIx32, class_or_filter);
    } else if (row_is(row, "clause.flags", "FINALLY")) {
        buffer_printf(line, " finally");
    } else if (row_is(row, "clause.flags", "FAULT")) {
        buffer_printf(line, " fault");
    } else {
        buffer_printf(line, " catch ");
        append_token(listing, OPERAND_TOKEN, class_or_filter);
    }
    append_block(line, " handler", row_number(row, "clause.handler_offset"), row_number(row, "clause.handler_length"));
    end_line(listing);
}

// The keys are in the order of their bytes, so clause 256 comes before clause 1.
static void print_clauses(struct listing *listing)
{
    struct packet clauses = packets_get(&listing->packets, "getEHinfo");
    for (uint32_t printed = 0, skipped = 0, i = 0; skipped < clauses.map.count; i = (i + 1) % clauses.map.count) {
        struct row key = packet_key(&clauses, i);
        struct row value = packet_value(&clauses, i);
        skipped++;
        if (row_number(&key, "method") == listing->method.handle && row_number(&key, "index") == printed) {
            print_clause(listing, &value);
            printed++;
            skipped = 0;
        }
    }
}

bool il_print_context(FILE *stream, const struct context *context, uint64_t number, struct error *error)
{
    struct listing listing = {.stream = stream};
    if (!packets_open(&listing.packets, context, error) ||
        !packets_compiled_method(&listing.packets, &listing.method, error))
        return false;
    const struct row *request = &listing.method.request;
    names_append_compiled_method(&listing.line, context);
    fprintf(stream, "// method context #%" PRIu64 "\n.method ", number);
    end_line(&listing);
    fprintf(stream, "{\n  // Code size %zu, locals %" PRIu64 "\n  .maxstack %" PRIu64 "\n", listing.method.il.size,
            row_number(request, "info.locals.argument_count"), row_number(request, "info.max_stack"));
    print_instructions(&listing);
    print_clauses(&listing);
    fputs("}\n", stream);
    buffer_free(&listing.line);
    return true;
}

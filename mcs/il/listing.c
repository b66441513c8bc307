#include "mcs/il/listing.h"

#include <inttypes.h>

#include "mcs/il/tokens.h"
#include "mcs/names.h"
#include "shared/metadata/opcodes.h"

enum clause_flag {
    CLAUSE_FILTER = 1,
    CLAUSE_FINALLY = 2,
    CLAUSE_FAULT = 4,
};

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

static void append_float(struct buffer *line, const struct instruction *instruction)
{
    float narrow;
    double wide;
    // With enough digits to tell any two values apart.
    if (instruction->operand == OPERAND_FLOAT32) {
        memcpy(&narrow, instruction->operand_bytes, sizeof narrow);
        buffer_printf(line, "%.9g", narrow);
    } else {
        memcpy(&wide, instruction->operand_bytes, sizeof wide);
        buffer_printf(line, "%.17g", wide);
    }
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
    case OPERAND_FLOAT32:
    case OPERAND_FLOAT64:
        append_float(line, instruction);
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

static void append_block(struct buffer *line, const char *keyword, uint32_t offset, uint32_t length)
{
    buffer_printf(line, "%s IL_%04" PRIx32 " to ", keyword, offset);
    append_label(line, offset, length);
}

static void print_clause(struct listing *listing, const struct wire_eh_clause *clause)
{
    struct buffer *line = &listing->line;
    append_block(line, "  .try", clause->try_offset, clause->try_length);
    if (clause->flags & CLAUSE_FILTER) {
        buffer_printf(line, " filter IL_%04" PRIx32, clause->class_or_filter);
    } else if (clause->flags & (CLAUSE_FINALLY | CLAUSE_FAULT)) {
        buffer_printf(line, clause->flags & CLAUSE_FINALLY ? " finally" : " fault");
    } else {
        buffer_printf(line, " catch ");
        append_token(listing, OPERAND_TOKEN, clause->class_or_filter);
    }
    append_block(line, " handler", clause->handler_offset, clause->handler_length);
    end_line(listing);
}

static void print_clauses(struct listing *listing)
{
    struct map map = packets_map(&listing->packets, PACKET_GET_EHINFO);
    struct get_ehinfo_key key = {.method = listing->method.info.method};
    for (const struct get_ehinfo_value *value; (value = map_find(&map, &key)) != NULL; key.index++)
        print_clause(listing, &value->clause);
}

bool il_print_context(FILE *stream, const struct context *context, uint64_t number, struct error *error)
{
    struct listing listing = {.stream = stream};
    if (!packets_open(&listing.packets, context, error) ||
        !packets_compiled_method(&listing.packets, &listing.method, error))
        return false;
    const struct wire_method_info *info = &listing.method.info;
    names_append_compiled_method(&listing.line, context);
    fprintf(stream, "// method context #%" PRIu64 "\n.method ", number);
    end_line(&listing);
    fprintf(stream, "{\n  // Code size %" PRIu32 ", locals %" PRIu32 "\n  .maxstack %" PRIu32 "\n", info->il_size,
            info->locals.argument_count, info->max_stack);
    print_instructions(&listing);
    print_clauses(&listing);
    fputs("}\n", stream);
    buffer_free(&listing.line);
    return true;
}

#include "replay/explain/il/il_bodies.h"

#include <stdio.h>

#include "shared/base/hash.h"

// No table has so many rows that a real token has the mark.
#define TOKEN_TABLE UINT32_C(0xff000000)
#define TOKEN_MARK UINT32_C(0x800000)

// By an opcode's name up to its first dot. Any other is OP_WORK.
static const struct {
    const char *stems;
    struct op op;
} op_classes[] = {
    {" nop ", {.kind = OP_MOVE, .is_nop = true}},
    {" ldc ", {.kind = OP_MOVE, .is_constant = true}},
    {" ldarg ldarga ldloc ldloca ldnull dup tail ", {.kind = OP_MOVE}},
    {" starg stloc pop ", {.kind = OP_MOVE, .ends_statement = true}},
    {" ret ", {.kind = OP_MOVE, .ends_statement = true, .returns = true}},
    {" castclass isinst unbox ", {.kind = OP_WORK, .casts = true}},
    {" div rem ", {.kind = OP_WORK, .divides = true}},
    {" conv ", {.kind = OP_WORK, .converts = true}},
    {" calli ", {.kind = OP_CALL_POINTER}},
    {" call callvirt ", {.kind = OP_CALL}},
    {" newobj ", {.kind = OP_NEW_OBJECT}},
    {" newarr ", {.kind = OP_NEW_ARRAY}},
    {" box ", {.kind = OP_BOX}},
    {" constrained ", {.kind = OP_CONSTRAINED}},
    {" ldelem ldelema ", {.kind = OP_ELEMENT}},
    {" stelem ", {.kind = OP_ELEMENT, .ends_statement = true}},
    {" ldfld ldflda ldsfld ldsflda ", {.kind = OP_WORK, .names_field = true}},
    {" stfld stsfld ", {.kind = OP_WORK, .ends_statement = true, .names_field = true}},
    {" stind stobj initobj initblk cpobj cpblk br brtrue brfalse beq bne bge bgt ble blt switch leave"
     " endfinally endfilter throw rethrow break ",
     {.kind = OP_WORK, .ends_statement = true}},
};

size_t opcode_row(opcode_rows known, const uint8_t *opcode, const struct instruction *instruction,
                  stems_function *stems_of)
{
    uint8_t *row = &known[instruction->operand_bytes - opcode > 1][instruction->operand_bytes[-1]];
    if (*row == 0) {
        char stem[16];
        snprintf(stem, sizeof stem, " %.*s ", (int)strcspn(instruction->name, "."), instruction->name);
        while (stems_of(*row) != NULL && strstr(stems_of(*row), stem) == NULL)
            ++*row;
        ++*row;
    }
    return *row - 1U;
}

static const char *stems_of_class(size_t row)
{
    return row < COUNT_OF(op_classes) ? op_classes[row].stems : NULL;
}

static struct op classify(const uint8_t *opcode, const struct instruction *instruction)
{
    static opcode_rows known;
    size_t row = opcode_row(known, opcode, instruction, stems_of_class);
    return row < COUNT_OF(op_classes) ? op_classes[row].op : (struct op){.kind = OP_WORK};
}

static bool has_replaced_token(const struct op *op)
{
    return op->kind >= OP_CALL || op->names_field;
}

static uint32_t variable_of(const struct instruction *instruction)
{
    const char *kind = instruction->name + strlen("ld");
    bool is_local = strncmp(kind, "loc", strlen("loc")) == 0;
    if (!is_local && strncmp(kind, "arg", strlen("arg")) != 0)
        return 0;
    const uint8_t *operand = instruction->operand_bytes;
    int number = instruction->operand == OPERAND_NONE    ? kind[strlen("loc.")] - '0'
                 : instruction->operand == OPERAND_UINT8 ? operand[0]
                                                         : operand[0] | operand[1] << 8;
    return 2 * (uint32_t)number + 1 + is_local;
}

// Blanks the tokens in the copy, and returns how many operations there are before the end or the first bad one.
static uint32_t scan(struct il_bodies *bodies, struct span il, uint8_t *copy)
{
    uint32_t first = bodies->ops.count;
    struct instruction instruction;
    for (size_t at = 0; at < il.size && il_decode(il, at, &instruction); at = instruction.end) {
        struct op op = classify(il.bytes + at, &instruction);
        op.offset = (uint32_t)at;
        op.first_site = op.last_site = NONE;
        int32_t distance = instruction.operand == OPERAND_SHORT_BRANCH ? (int8_t)instruction.operand_bytes[0]
                           : instruction.operand == OPERAND_BRANCH     ? (int32_t)load_u32(instruction.operand_bytes)
                                                                       : 0;
        op.target = distance > 0 ? (uint32_t)instruction.end + (uint32_t)distance : 0;
        op.loops = distance < 0;
        op.loop_start = (uint32_t)instruction.end + (uint32_t)distance;
        op.variable = op.kind == OP_MOVE ? variable_of(&instruction) : 0;
        if (instruction.operand == OPERAND_TOKEN || instruction.operand == OPERAND_STRING ||
            instruction.operand == OPERAND_SIGNATURE) {
            op.token = load_u32(instruction.operand_bytes);
            store_u32(copy + (instruction.operand_bytes - il.bytes), 0);
        }
        LIST_ADD(bodies->ops) = op;
    }
    return bodies->ops.count - first;
}

uint32_t il_bodies_add(struct il_bodies *bodies, const uint8_t *il, uint32_t size)
{
    for (uint32_t i = 0; i < bodies->bodies.count; i++)
        if (bodies->bodies.items[i].original == il && bodies->bodies.items[i].size == size)
            return i;
    struct il_body body = {il, must_allocate((size_t)size + 1, 1), size, .first_op = bodies->ops.count};
    if (il != NULL) {
        body.op_count = scan(bodies, (struct span){il, size}, memcpy(body.copy, il, size));
        body.hash = hash_64(body.copy, size);
        memcpy(body.copy, il, size);
    }
    for (uint32_t number = body.first_op; number < bodies->ops.count && number < TOKEN_MARK; number++) {
        const struct op *op = &bodies->ops.items[number];
        if (has_replaced_token(op))
            store_u32(body.copy + op->offset + (op->kind == OP_CONSTRAINED ? 2 : 1),
                      (op->token & TOKEN_TABLE) | TOKEN_MARK | number);
    }
    LIST_ADD(bodies->bodies) = body;
    return bodies->bodies.count - 1;
}

uint32_t il_bodies_op_of_token(const struct il_bodies *bodies, uint32_t token)
{
    uint32_t number = token & (TOKEN_MARK - 1);
    return (token & TOKEN_MARK) && number < bodies->ops.count && has_replaced_token(&bodies->ops.items[number]) ? number
                                                                                                                : NONE;
}

uint32_t il_body_op_at(const struct il_bodies *bodies, const struct il_body *body, uint32_t offset)
{
    uint32_t low = 0;
    for (uint32_t high = body->op_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (bodies->ops.items[body->first_op + middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void il_bodies_clear(struct il_bodies *bodies)
{
    LIST_EACH (body, bodies->bodies)
        free(body->copy);
    bodies->bodies.count = bodies->ops.count = 0;
}

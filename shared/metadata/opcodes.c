#include "shared/metadata/opcodes.h"

enum {
    TWO_BYTE_PREFIX = 0xfe
};

struct opcode {
    const char *name;
    enum operand operand;
};

static const struct opcode one_byte_opcodes[256] = {
    [0x00] = {"nop", OPERAND_NONE},
    [0x01] = {"break", OPERAND_NONE},
    [0x02] = {"ldarg.0", OPERAND_NONE},
    [0x03] = {"ldarg.1", OPERAND_NONE},
    [0x04] = {"ldarg.2", OPERAND_NONE},
    [0x05] = {"ldarg.3", OPERAND_NONE},
    [0x06] = {"ldloc.0", OPERAND_NONE},
    [0x07] = {"ldloc.1", OPERAND_NONE},
    [0x08] = {"ldloc.2", OPERAND_NONE},
    [0x09] = {"ldloc.3", OPERAND_NONE},
    [0x0a] = {"stloc.0", OPERAND_NONE},
    [0x0b] = {"stloc.1", OPERAND_NONE},
    [0x0c] = {"stloc.2", OPERAND_NONE},
    [0x0d] = {"stloc.3", OPERAND_NONE},
    [0x0e] = {"ldarg.s", OPERAND_UINT8},
    [0x0f] = {"ldarga.s", OPERAND_UINT8},
    [0x10] = {"starg.s", OPERAND_UINT8},
    [0x11] = {"ldloc.s", OPERAND_UINT8},
    [0x12] = {"ldloca.s", OPERAND_UINT8},
    [0x13] = {"stloc.s", OPERAND_UINT8},
    [0x14] = {"ldnull", OPERAND_NONE},
    [0x15] = {"ldc.i4.m1", OPERAND_NONE},
    [0x16] = {"ldc.i4.0", OPERAND_NONE},
    [0x17] = {"ldc.i4.1", OPERAND_NONE},
    [0x18] = {"ldc.i4.2", OPERAND_NONE},
    [0x19] = {"ldc.i4.3", OPERAND_NONE},
    [0x1a] = {"ldc.i4.4", OPERAND_NONE},
    [0x1b] = {"ldc.i4.5", OPERAND_NONE},
    [0x1c] = {"ldc.i4.6", OPERAND_NONE},
    [0x1d] = {"ldc.i4.7", OPERAND_NONE},
    [0x1e] = {"ldc.i4.8", OPERAND_NONE},
    [0x1f] = {"ldc.i4.s", OPERAND_INT8},
    [0x20] = {"ldc.i4", OPERAND_INT32},
    [0x21] = {"ldc.i8", OPERAND_INT64},
    [0x22] = {"ldc.r4", OPERAND_FLOAT32},
    [0x23] = {"ldc.r8", OPERAND_FLOAT64},
    [0x25] = {"dup", OPERAND_NONE},
    [0x26] = {"pop", OPERAND_NONE},
    [0x27] = {"jmp", OPERAND_TOKEN},
    [0x28] = {"call", OPERAND_TOKEN},
    [0x29] = {"calli", OPERAND_SIGNATURE},
    [0x2a] = {"ret", OPERAND_NONE},
    [0x2b] = {"br.s", OPERAND_SHORT_BRANCH},
    [0x2c] = {"brfalse.s", OPERAND_SHORT_BRANCH},
    [0x2d] = {"brtrue.s", OPERAND_SHORT_BRANCH},
    [0x2e] = {"beq.s", OPERAND_SHORT_BRANCH},
    [0x2f] = {"bge.s", OPERAND_SHORT_BRANCH},
    [0x30] = {"bgt.s", OPERAND_SHORT_BRANCH},
    [0x31] = {"ble.s", OPERAND_SHORT_BRANCH},
    [0x32] = {"blt.s", OPERAND_SHORT_BRANCH},
    [0x33] = {"bne.un.s", OPERAND_SHORT_BRANCH},
    [0x34] = {"bge.un.s", OPERAND_SHORT_BRANCH},
    [0x35] = {"bgt.un.s", OPERAND_SHORT_BRANCH},
    [0x36] = {"ble.un.s", OPERAND_SHORT_BRANCH},
    [0x37] = {"blt.un.s", OPERAND_SHORT_BRANCH},
    [0x38] = {"br", OPERAND_BRANCH},
    [0x39] = {"brfalse", OPERAND_BRANCH},
    [0x3a] = {"brtrue", OPERAND_BRANCH},
    [0x3b] = {"beq", OPERAND_BRANCH},
    [0x3c] = {"bge", OPERAND_BRANCH},
    [0x3d] = {"bgt", OPERAND_BRANCH},
    [0x3e] = {"ble", OPERAND_BRANCH},
    [0x3f] = {"blt", OPERAND_BRANCH},
    [0x40] = {"bne.un", OPERAND_BRANCH},
    [0x41] = {"bge.un", OPERAND_BRANCH},
    [0x42] = {"bgt.un", OPERAND_BRANCH},
    [0x43] = {"ble.un", OPERAND_BRANCH},
    [0x44] = {"blt.un", OPERAND_BRANCH},
    [0x45] = {"switch", OPERAND_SWITCH},
    [0x46] = {"ldind.i1", OPERAND_NONE},
    [0x47] = {"ldind.u1", OPERAND_NONE},
    [0x48] = {"ldind.i2", OPERAND_NONE},
    [0x49] = {"ldind.u2", OPERAND_NONE},
    [0x4a] = {"ldind.i4", OPERAND_NONE},
    [0x4b] = {"ldind.u4", OPERAND_NONE},
    [0x4c] = {"ldind.i8", OPERAND_NONE},
    [0x4d] = {"ldind.i", OPERAND_NONE},
    [0x4e] = {"ldind.r4", OPERAND_NONE},
    [0x4f] = {"ldind.r8", OPERAND_NONE},
    [0x50] = {"ldind.ref", OPERAND_NONE},
    [0x51] = {"stind.ref", OPERAND_NONE},
    [0x52] = {"stind.i1", OPERAND_NONE},
    [0x53] = {"stind.i2", OPERAND_NONE},
    [0x54] = {"stind.i4", OPERAND_NONE},
    [0x55] = {"stind.i8", OPERAND_NONE},
    [0x56] = {"stind.r4", OPERAND_NONE},
    [0x57] = {"stind.r8", OPERAND_NONE},
    [0x58] = {"add", OPERAND_NONE},
    [0x59] = {"sub", OPERAND_NONE},
    [0x5a] = {"mul", OPERAND_NONE},
    [0x5b] = {"div", OPERAND_NONE},
    [0x5c] = {"div.un", OPERAND_NONE},
    [0x5d] = {"rem", OPERAND_NONE},
    [0x5e] = {"rem.un", OPERAND_NONE},
    [0x5f] = {"and", OPERAND_NONE},
    [0x60] = {"or", OPERAND_NONE},
    [0x61] = {"xor", OPERAND_NONE},
    [0x62] = {"shl", OPERAND_NONE},
    [0x63] = {"shr", OPERAND_NONE},
    [0x64] = {"shr.un", OPERAND_NONE},
    [0x65] = {"neg", OPERAND_NONE},
    [0x66] = {"not", OPERAND_NONE},
    [0x67] = {"conv.i1", OPERAND_NONE},
    [0x68] = {"conv.i2", OPERAND_NONE},
    [0x69] = {"conv.i4", OPERAND_NONE},
    [0x6a] = {"conv.i8", OPERAND_NONE},
    [0x6b] = {"conv.r4", OPERAND_NONE},
    [0x6c] = {"conv.r8", OPERAND_NONE},
    [0x6d] = {"conv.u4", OPERAND_NONE},
    [0x6e] = {"conv.u8", OPERAND_NONE},
    [0x6f] = {"callvirt", OPERAND_TOKEN},
    [0x70] = {"cpobj", OPERAND_TOKEN},
    [0x71] = {"ldobj", OPERAND_TOKEN},
    [0x72] = {"ldstr", OPERAND_STRING},
    [0x73] = {"newobj", OPERAND_TOKEN},
    [0x74] = {"castclass", OPERAND_TOKEN},
    [0x75] = {"isinst", OPERAND_TOKEN},
    [0x76] = {"conv.r.un", OPERAND_NONE},
    [0x79] = {"unbox", OPERAND_TOKEN},
    [0x7a] = {"throw", OPERAND_NONE},
    [0x7b] = {"ldfld", OPERAND_TOKEN},
    [0x7c] = {"ldflda", OPERAND_TOKEN},
    [0x7d] = {"stfld", OPERAND_TOKEN},
    [0x7e] = {"ldsfld", OPERAND_TOKEN},
    [0x7f] = {"ldsflda", OPERAND_TOKEN},
    [0x80] = {"stsfld", OPERAND_TOKEN},
    [0x81] = {"stobj", OPERAND_TOKEN},
    [0x82] = {"conv.ovf.i1.un", OPERAND_NONE},
    [0x83] = {"conv.ovf.i2.un", OPERAND_NONE},
    [0x84] = {"conv.ovf.i4.un", OPERAND_NONE},
    [0x85] = {"conv.ovf.i8.un", OPERAND_NONE},
    [0x86] = {"conv.ovf.u1.un", OPERAND_NONE},
    [0x87] = {"conv.ovf.u2.un", OPERAND_NONE},
    [0x88] = {"conv.ovf.u4.un", OPERAND_NONE},
    [0x89] = {"conv.ovf.u8.un", OPERAND_NONE},
    [0x8a] = {"conv.ovf.i.un", OPERAND_NONE},
    [0x8b] = {"conv.ovf.u.un", OPERAND_NONE},
    [0x8c] = {"box", OPERAND_TOKEN},
    [0x8d] = {"newarr", OPERAND_TOKEN},
    [0x8e] = {"ldlen", OPERAND_NONE},
    [0x8f] = {"ldelema", OPERAND_TOKEN},
    [0x90] = {"ldelem.i1", OPERAND_NONE},
    [0x91] = {"ldelem.u1", OPERAND_NONE},
    [0x92] = {"ldelem.i2", OPERAND_NONE},
    [0x93] = {"ldelem.u2", OPERAND_NONE},
    [0x94] = {"ldelem.i4", OPERAND_NONE},
    [0x95] = {"ldelem.u4", OPERAND_NONE},
    [0x96] = {"ldelem.i8", OPERAND_NONE},
    [0x97] = {"ldelem.i", OPERAND_NONE},
    [0x98] = {"ldelem.r4", OPERAND_NONE},
    [0x99] = {"ldelem.r8", OPERAND_NONE},
    [0x9a] = {"ldelem.ref", OPERAND_NONE},
    [0x9b] = {"stelem.i", OPERAND_NONE},
    [0x9c] = {"stelem.i1", OPERAND_NONE},
    [0x9d] = {"stelem.i2", OPERAND_NONE},
    [0x9e] = {"stelem.i4", OPERAND_NONE},
    [0x9f] = {"stelem.i8", OPERAND_NONE},
    [0xa0] = {"stelem.r4", OPERAND_NONE},
    [0xa1] = {"stelem.r8", OPERAND_NONE},
    [0xa2] = {"stelem.ref", OPERAND_NONE},
    [0xa3] = {"ldelem", OPERAND_TOKEN},
    [0xa4] = {"stelem", OPERAND_TOKEN},
    [0xa5] = {"unbox.any", OPERAND_TOKEN},
    [0xb3] = {"conv.ovf.i1", OPERAND_NONE},
    [0xb4] = {"conv.ovf.u1", OPERAND_NONE},
    [0xb5] = {"conv.ovf.i2", OPERAND_NONE},
    [0xb6] = {"conv.ovf.u2", OPERAND_NONE},
    [0xb7] = {"conv.ovf.i4", OPERAND_NONE},
    [0xb8] = {"conv.ovf.u4", OPERAND_NONE},
    [0xb9] = {"conv.ovf.i8", OPERAND_NONE},
    [0xba] = {"conv.ovf.u8", OPERAND_NONE},
    [0xc2] = {"refanyval", OPERAND_TOKEN},
    [0xc3] = {"ckfinite", OPERAND_NONE},
    [0xc6] = {"mkrefany", OPERAND_TOKEN},
    [0xd0] = {"ldtoken", OPERAND_TOKEN},
    [0xd1] = {"conv.u2", OPERAND_NONE},
    [0xd2] = {"conv.u1", OPERAND_NONE},
    [0xd3] = {"conv.i", OPERAND_NONE},
    [0xd4] = {"conv.ovf.i", OPERAND_NONE},
    [0xd5] = {"conv.ovf.u", OPERAND_NONE},
    [0xd6] = {"add.ovf", OPERAND_NONE},
    [0xd7] = {"add.ovf.un", OPERAND_NONE},
    [0xd8] = {"mul.ovf", OPERAND_NONE},
    [0xd9] = {"mul.ovf.un", OPERAND_NONE},
    [0xda] = {"sub.ovf", OPERAND_NONE},
    [0xdb] = {"sub.ovf.un", OPERAND_NONE},
    [0xdc] = {"endfinally", OPERAND_NONE},
    [0xdd] = {"leave", OPERAND_BRANCH},
    [0xde] = {"leave.s", OPERAND_SHORT_BRANCH},
    [0xdf] = {"stind.i", OPERAND_NONE},
    [0xe0] = {"conv.u", OPERAND_NONE},
};

static const struct opcode two_byte_opcodes[256] = {
    [0x00] = {"arglist", OPERAND_NONE},       [0x01] = {"ceq", OPERAND_NONE},
    [0x02] = {"cgt", OPERAND_NONE},           [0x03] = {"cgt.un", OPERAND_NONE},
    [0x04] = {"clt", OPERAND_NONE},           [0x05] = {"clt.un", OPERAND_NONE},
    [0x06] = {"ldftn", OPERAND_TOKEN},        [0x07] = {"ldvirtftn", OPERAND_TOKEN},
    [0x09] = {"ldarg", OPERAND_UINT16},       [0x0a] = {"ldarga", OPERAND_UINT16},
    [0x0b] = {"starg", OPERAND_UINT16},       [0x0c] = {"ldloc", OPERAND_UINT16},
    [0x0d] = {"ldloca", OPERAND_UINT16},      [0x0e] = {"stloc", OPERAND_UINT16},
    [0x0f] = {"localloc", OPERAND_NONE},      [0x11] = {"endfilter", OPERAND_NONE},
    [0x12] = {"unaligned.", OPERAND_UINT8},   [0x13] = {"volatile.", OPERAND_NONE},
    [0x14] = {"tail.", OPERAND_NONE},         [0x15] = {"initobj", OPERAND_TOKEN},
    [0x16] = {"constrained.", OPERAND_TOKEN}, [0x17] = {"cpblk", OPERAND_NONE},
    [0x18] = {"initblk", OPERAND_NONE},       [0x19] = {"no.", OPERAND_UINT8},
    [0x1a] = {"rethrow", OPERAND_NONE},       [0x1c] = {"sizeof", OPERAND_TOKEN},
    [0x1d] = {"refanytype", OPERAND_NONE},    [0x1e] = {"readonly.", OPERAND_NONE},
};

static const uint8_t operand_sizes[] = {
    [OPERAND_NONE] = 0,         [OPERAND_UINT8] = 1,     [OPERAND_UINT16] = 2,  [OPERAND_INT8] = 1,
    [OPERAND_INT32] = 4,        [OPERAND_INT64] = 8,     [OPERAND_FLOAT32] = 4, [OPERAND_FLOAT64] = 8,
    [OPERAND_SHORT_BRANCH] = 1, [OPERAND_BRANCH] = 4,    [OPERAND_SWITCH] = 4,  [OPERAND_TOKEN] = 4,
    [OPERAND_STRING] = 4,       [OPERAND_SIGNATURE] = 4,
};

bool il_decode(struct span il, size_t offset, struct instruction *instruction)
{
    const struct opcode *opcodes = one_byte_opcodes;
    if (offset < il.size && il.bytes[offset] == TWO_BYTE_PREFIX) {
        opcodes = two_byte_opcodes;
        offset++;
    }
    if (offset >= il.size)
        return false;
    const struct opcode *opcode = &opcodes[il.bytes[offset++]];
    uint64_t size = operand_sizes[opcode->operand];
    if (opcode->operand == OPERAND_SWITCH && size <= il.size - offset)
        size += (uint64_t)load_u32(il.bytes + offset) * sizeof(int32_t);
    if (opcode->name == NULL || size > il.size - offset)
        return false;
    *instruction = (struct instruction){opcode->name, opcode->operand, il.bytes + offset, offset + size};
    return true;
}

bool il_branch_target(struct span il, const struct instruction *instruction, uint32_t index, uint32_t *target)
{
    enum operand operand = instruction->operand;
    size_t at = (size_t)(instruction->operand_bytes - il.bytes) +
                (index + (size_t)(operand == OPERAND_SWITCH)) * sizeof(int32_t);
    if (operand < OPERAND_SHORT_BRANCH || operand > OPERAND_SWITCH || at >= instruction->end)
        return false;
    int32_t distance = operand == OPERAND_SHORT_BRANCH ? (int8_t)il.bytes[at] : (int32_t)load_u32(il.bytes + at);
    *target = (uint32_t)instruction->end + (uint32_t)distance;
    return true;
}

struct span il_of_body(struct span body)
{
    enum {
        TINY_HEADER = 2, // in the low two bits
        FAT_HEADER_SIZE = 12,
    };
    bool is_tiny = body.size > 0 && (body.bytes[0] & 3) == TINY_HEADER;
    size_t start = is_tiny ? 1 : FAT_HEADER_SIZE;
    if (body.size < start)
        return (struct span){0};
    size_t size = is_tiny ? body.bytes[0] >> 2 : load_u32(body.bytes + 4);
    return size <= body.size - start ? (struct span){body.bytes + start, size} : (struct span){0};
}

bool il_read_clause(struct span section, uint32_t index, struct il_clause *clause)
{
    enum {
        HEADER_SIZE = 4,
        IS_FAT = 0x40,
        SMALL_SIZE = 12
    };
    uint32_t header = section.size >= HEADER_SIZE ? load_u32(section.bytes) : 0;
    size_t size = header & IS_FAT ? sizeof *clause : SMALL_SIZE;
    size_t count = (header >> 8 & (header & IS_FAT ? UINT32_MAX : UINT8_MAX)) / size;
    if (index >= count || HEADER_SIZE + count * size > section.size)
        return false;
    const uint8_t *at = section.bytes + HEADER_SIZE + index * size;
    if (header & IS_FAT)
        memcpy(clause, at, size);
    else
        *clause = (struct il_clause){
            load_u32(at) & UINT16_MAX, load_u32(at + 2) & UINT16_MAX, at[4], load_u32(at + 5) & UINT16_MAX, at[7],
            load_u32(at + 8)};
    return true;
}

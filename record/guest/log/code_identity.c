// The part of an identity that comes from the code. The JIT can fold a test on the bits of an address, such as its
// alignment, and then equal answers do not mean equal code.
#include "record/guest/log/identity.h"

// Below this the cookie is a placeholder, and its bytes could be anything else.
#define SMALLEST_COOKIE 0x10000

static uint64_t without_run(struct hashing *hashing, uint64_t constant)
{
    if (constant == hashing->cookie)
        return 0;
    return identity_is_address(hashing, constant) ? identity_renumber(hashing, constant) : constant;
}

// An address comes only in "mov r64, imm64", after a REX or REX2 prefix. What merely looks like one is no address.
static void settle_x64(struct hashing *hashing, uint8_t *code, size_t size)
{
    for (size_t at = 1; at + 1 + sizeof(uint64_t) <= size; at++) {
        if ((code[at] & 0xf8) == 0xb8 && ((code[at - 1] & 0xfe) == 0x48 || (at > 1 && code[at - 2] == 0xd5)))
            store_u64(code + at + 1, without_run(hashing, load_u64(code + at + 1)));
    }
    uint32_t cookie = (uint32_t)hashing->cookie;
    for (uint8_t *at = code; cookie >= SMALLEST_COOKIE && (at = memmem(at, size - (size_t)(at - code), &cookie, 4));)
        store_u32(at, 0);
}

// A constant is built by a MOVZ and the MOVKs after it, 16 bits at a time.
static void settle_arm64(struct hashing *hashing, uint8_t *code, size_t size)
{
    const uint32_t opcode_mask = 0x7f800000;
    const uint32_t movz = 0x52800000;
    const uint32_t movk = 0x72800000;
    for (size_t at = 0; at + sizeof(uint32_t) <= size; at += sizeof(uint32_t)) {
        uint32_t first = load_u32(code + at);
        if ((first & opcode_mask) != movz)
            continue;
        uint64_t constant = 0;
        size_t end = at;
        do {
            uint32_t word = load_u32(code + end);
            constant |= (uint64_t)(word >> 5 & 0xffff) << (word >> 21 & 3) * 16;
            end += sizeof word;
        } while (end + sizeof(uint32_t) <= size &&
                 (load_u32(code + end) & (opcode_mask | 31)) == (movk | (first & 31)));
        uint64_t settled = end - at > sizeof first ? without_run(hashing, constant) : constant;
        if (settled != constant) {
            memset(code + at, 0, end - at);
            store_u64(code + at, settled << 8 | (first & 31));
        }
    }
}

void identity_add_code(struct hashing *hashing, const struct compile_products *products, enum architecture architecture)
{
    for (enum block_kind kind = 0; kind < BLOCK_KIND_COUNT; kind++) {
        struct span block = products->blocks[kind];
        region_append(hashing->input, &block.size, sizeof block.size);
        region_append(hashing->input, block.bytes, block.size);
        if (hashing->input->failed)
            return;
        uint8_t *copy = hashing->input->bytes + hashing->input->size - block.size;
        if (kind != BLOCK_DATA)
            (architecture == ARCHITECTURE_ARM64 ? settle_arm64 : settle_x64)(hashing, copy, block.size);
        for (size_t at = 0; kind == BLOCK_DATA && at + sizeof(uint64_t) <= block.size; at += sizeof(uint64_t))
            store_u64(copy + at, without_run(hashing, load_u64(copy + at)));
    }
    uint8_t *targets = region_extend(hashing->input, products->relocation_count * sizeof(uint64_t));
    for (size_t i = 0; targets != NULL && i < products->relocation_count; i++)
        store_u64(targets + i * sizeof(uint64_t), identity_renumber(hashing, products->relocations[i].target));
}

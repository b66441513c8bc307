// For the files that compute an identity.
#pragma once

#include "record/guest/log/context_writer.h"
#include "shared/format/origin.h"

// Below this an "address" is a code of the runtime's, such as the one for the method being compiled.
#define SMALLEST_ADDRESS UINT64_C(0x10000)

struct hashing {
    struct context_writer *writer;
    const struct call_log *log;
    struct region *input;
    bool renumbers_tokens;
    uint64_t own_scope; // renumbered
    uint64_t cookie;
    uint64_t mapped_page; // the last one that was found to be
};

// Gives the order in which the address was first seen, which is the same in another run.
static inline uint64_t identity_renumber(const struct hashing *hashing, uint64_t address)
{
    if (address < SMALLEST_ADDRESS)
        return address;
    struct number_table *table = &hashing->writer->addresses;
    struct number_slot *slot = number_table_search(table, address);
    uint64_t number = slot->number;
    if (number == 0) {
        number = table->count + 1;
        number_table_fill(table, slot, address, (uint32_t)number);
    }
    // An address that fits in 31 or 32 bits gets a shorter instruction.
    uint64_t width = (uint64_t)(address > INT32_MAX) + (address > UINT32_MAX);
    return number << 32 | width << 1;
}

// For a word that may be anything.
bool identity_is_address(struct hashing *hashing, uint64_t word);
void identity_add_code(struct hashing *hashing, const struct compile_products *products,
                       enum architecture architecture);

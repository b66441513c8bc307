// A runtime that answers every question with 0, for a test to put its own answers into.
#pragma once

#include "interface/wire.h"
#include "shared/base/bytes.h"

static inline uint64_t answer_zero(void)
{
    return 0;
}

static inline struct jit_info_vtable zero_answers(void)
{
    union {
        struct jit_info_vtable named;
        uint64_t (*all[sizeof(struct jit_info_vtable) / sizeof(void *)])(void);
    } slots;
    for (size_t i = 0; i < COUNT_OF(slots.all); i++)
        slots.all[i] = answer_zero;
    return slots.named;
}

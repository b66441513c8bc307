// Arrays of 64-bit numbers in rising order.
#pragma once

#include "shared/support/list.h"

// `sorted` may be NULL when it is empty.
static inline bool sorted_numbers_have(const uint64_t *sorted, size_t count, uint64_t number)
{
    return count > 0 && bsearch(&number, sorted, count, sizeof number, compare_u64) != NULL;
}

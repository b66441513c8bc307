// Sets of context numbers: "3-8,14" on a command line, or a .mcl file.
#pragma once

#include "shared/base/bytes.h"
#include "shared/base/error.h"
#include "shared/support/list.h"

struct range {
    uint64_t first;
    uint64_t last;
};

// Ascending and apart. A zeroed set is empty.
struct ranges {
    LIST_OF(struct range);
};

// Whether an argument is only digits, commas, hyphens, spaces and "#", with at least one digit.
bool ranges_are_inline(const char *argument);
// Adds an inline list, or else the list in the file that `argument` names.
bool ranges_add_argument(struct ranges *ranges, const char *argument, struct error *error);
void ranges_add(struct ranges *ranges, uint64_t first, uint64_t last);
// The smallest member that is at least `number`, or 0.
uint64_t ranges_next(const struct ranges *ranges, uint64_t number);

static inline bool ranges_contain(const struct ranges *ranges, uint64_t number)
{
    return ranges_next(ranges, number) == number;
}

// A growing array with a type. A zeroed one is empty; setting `count` to 0 keeps its memory.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/support/memory.h"

// No index.
#define NONE UINT32_MAX

// For a list that functions pass around: struct numbers { LIST_OF(uint64_t); };
#define LIST_OF(type) \
    type *items;      \
    uint32_t count, capacity
#define LIST(type)     \
    struct {           \
        LIST_OF(type); \
    }

// Always leaves room for one item more.
static inline void *list_reserve(void *items, uint32_t *capacity, uint32_t count, size_t item_size)
{
    if (count < *capacity)
        return items;
    *capacity = 2 * count + 16;
    return must_resize(items, *capacity, item_size);
}

// The new items are not initialised.
#define LIST_RESIZE(list, size) \
    ((list).count = (size),     \
     (list).items = list_reserve((list).items, &(list).capacity, (list).count, sizeof(__typeof__(*(list).items))))
// The new last item, to assign to. What is assigned must not read the list.
#define LIST_ADD(list) (*(LIST_RESIZE(list, (list).count + 1), &(list).items[(list).count - 1]))
#define LIST_EACH(item, list)                                                                                        \
    for (__typeof__(*(list).items) *(item) = (list).items; (list).count > 0 && (item) < (list).items + (list).count; \
         (item)++)
#define LIST_SORT(list, compare) \
    ((list).count > 1 ? qsort((list).items, (list).count, sizeof(__typeof__(*(list).items)), compare) : (void)0)
#define LIST_SORT_WITH(list, compare, state)                                                                   \
    ((list).count > 1 ? qsort_r((list).items, (list).count, sizeof(__typeof__(*(list).items)), compare, state) \
                      : (void)0)
// For a comparing function: below 0 when `left` is the lesser number.
#define ORDER(left, right) (((left) > (right)) - ((left) < (right)))
static inline int compare_u64(const void *left, const void *right)
{
    return ORDER(*(const uint64_t *)left, *(const uint64_t *)right);
}

#define LIST_FREE(list) (free((void *)(list).items), (list).items = NULL, (list).count = (list).capacity = 0)

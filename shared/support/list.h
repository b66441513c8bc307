// A growing array with a type. A zeroed one is empty; setting `count` to 0 keeps its memory.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/support/memory.h"

#define NONE UINT32_MAX

#define LIST(type)                \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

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
     (list).items = list_reserve((list).items, &(list).capacity, (list).count, sizeof *(list).items))
// The new last item, to assign to. What is assigned must not read the list.
#define LIST_ADD(list) (*(LIST_RESIZE(list, (list).count + 1), &(list).items[(list).count - 1]))
#define LIST_EACH(item, list)                                                                                        \
    for (__typeof__(*(list).items) *(item) = (list).items; (list).count > 0 && (item) < (list).items + (list).count; \
         (item)++)

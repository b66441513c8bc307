#include "replay/compare/changes/keyed_sites.h"

static int compare_keyed(const void *left, const void *right)
{
    const struct keyed_site *a = left, *b = right;
    return a->key != b->key     ? ORDER(a->key, b->key)
           : a->side != b->side ? ORDER(a->side, b->side)
                                : ORDER(a->index, b->index);
}

void keyed_sites_sort(struct keyed_sites *all)
{
    LIST_SORT(*all, compare_keyed);
}

uint32_t keyed_sites_find(const struct keyed_sites *all, uint64_t key)
{
    uint32_t first = 0;
    for (uint32_t end = all->count; first < end;) {
        uint32_t middle = first + (end - first) / 2;
        if (all->items[middle].key < key)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

bool keyed_sites_next(struct keyed_sites *rest, struct keyed_sites groups[SIDE_COUNT])
{
    if (rest->count == 0)
        return false;
    uint64_t key = rest->items->key;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        groups[side] = (struct keyed_sites){.items = rest->items};
        for (; rest->count > 0 && rest->items->key == key && rest->items->side == side; rest->items++, rest->count--)
            groups[side].count++;
    }
    return true;
}

// Takes data to a process that is no copy of this one. A struct travels as its bytes, and then a function that
// "carries" it names each pointer that is to be followed. That function runs on both sides: it packs, and it unpacks.
#pragma once

#include <string.h>

#include "shared/support/buffer.h"
#include "shared/support/list.h"
#include "shared/support/string_table.h"

// A zeroed one is ready for packing, which changes nothing that is packed. What arrives is never freed.
struct parcel {
    bool is_arriving;
    struct buffer bytes;
    size_t taken;
    LIST(struct carried) carried;
};

// Carries what the pointer leads to, which is `count` items. False for NULL, and for what was carried before: the
// pointers in that need no more care.
#define CARRY(parcel, pointer, count) \
    parcel_follow(parcel, (void *)&(pointer), (count) * sizeof(__typeof__(*(pointer))))
// It must not grow where it arrives.
#define CARRY_LIST(parcel, list) CARRY(parcel, (list).items, (list).count)
// It arrives zeroed.
#define LEAVE_BEHIND(parcel, field) \
    ((parcel)->is_arriving ? (void)memset((void *)&(field), 0, sizeof(__typeof__(field))) : (void)0)

void parcel_bytes(struct parcel *parcel, void *bytes, size_t size);
bool parcel_follow(struct parcel *parcel, void *pointer, size_t size);
// `pointer` is the address of a text, which may be NULL.
void parcel_text(struct parcel *parcel, const void *pointer);
// Its values are texts or NULL.
void parcel_string_table(struct parcel *parcel, const struct string_table *table);
void parcel_free(struct parcel *parcel);

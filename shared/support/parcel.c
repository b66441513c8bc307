#include "shared/support/parcel.h"

struct carried {
    const void *original; // in the process that packs
    size_t size;
    void *here;
};

void parcel_bytes(struct parcel *parcel, void *bytes, size_t size)
{
    if (!parcel->is_arriving) {
        buffer_append(&parcel->bytes, bytes, size);
        return;
    }
    memcpy(bytes, parcel->bytes.bytes + parcel->taken, size);
    parcel->taken += size;
}

static void carry_block(struct parcel *parcel, void **block, size_t size)
{
    if (parcel->is_arriving)
        *block = must_allocate(size, 1);
    parcel_bytes(parcel, *block, size);
}

bool parcel_follow(struct parcel *parcel, void *pointer, size_t size)
{
    void **block = pointer;
    const void *original = *block;
    if (original == NULL)
        return false;
    LIST_EACH (earlier, parcel->carried) {
        if (earlier->original == original && earlier->size == size) {
            if (parcel->is_arriving)
                *block = earlier->here;
            return false;
        }
    }
    carry_block(parcel, block, size);
    LIST_ADD(parcel->carried) = (struct carried){original, size, *block};
    return true;
}

void parcel_text(struct parcel *parcel, const void *pointer)
{
    void **text = (void **)pointer;
    if (*text == NULL)
        return;
    size_t size = parcel->is_arriving ? 0 : strlen(*text) + 1;
    parcel_bytes(parcel, &size, sizeof size);
    carry_block(parcel, text, size);
}

void parcel_string_table(struct parcel *parcel, const struct string_table *table)
{
    const struct string_table original = *table;
    LEAVE_BEHIND(parcel, *table);
    for (size_t i = 0; i < original.count; i++) {
        struct string_row row = parcel->is_arriving ? (struct string_row){0} : *original.rows[i];
        parcel_bytes(parcel, &row, sizeof row);
        parcel_text(parcel, &row.text);
        parcel_text(parcel, &row.value);
        if (parcel->is_arriving) {
            struct string_row *added = string_table_add((struct string_table *)table, row.text);
            added->count = row.count;
            added->value = row.value;
            free(row.text);
        }
    }
}

void parcel_free(struct parcel *parcel)
{
    buffer_free(&parcel->bytes);
    LIST_FREE(parcel->carried);
}

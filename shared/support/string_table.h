// Distinct strings in the order in which they first came, and how often each did.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "shared/support/digest_table.h"

struct string_row {
    char *text;
    uint64_t count;
    size_t number; // how many others came before it
    void *value;   // NULL at first; one block of the caller's, which is freed with the table
};

// A zeroed one is empty.
struct string_table {
    struct string_row **rows;
    size_t count;
    struct digest_table by_text;
};

// Counts the text once more. A row with a count of 1 is new.
struct string_row *string_table_add(struct string_table *table, const char *text) __attribute__((returns_nonnull));
void string_table_printf(struct string_table *table, const char *format, ...) __attribute__((format(printf, 2, 3)));
struct string_row *string_table_find(const struct string_table *table, const char *text);
// The table's copy of the text, made safe to print.
const char *string_table_keep_safe(struct string_table *table, const char *text) __attribute__((returns_nonnull));
// The row's value, which starts as `size` zeroed bytes.
void *string_row_value(struct string_row *row, size_t size) __attribute__((returns_nonnull));
// The commonest first, then by text.
void string_table_sort(struct string_table *table);
void string_table_sort_by_text(struct string_table *table);
void string_table_free(struct string_table *table);

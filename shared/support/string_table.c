#include "shared/support/string_table.h"

#include <string.h>

#include "shared/support/text.h"

static int compare_texts(const void *left, const void *right)
{
    return strcmp(((const struct string_row *)left)->text, ((const struct string_row *)right)->text);
}

struct string_row *string_table_find(const struct string_table *table, const char *text)
{
    struct string_row **found =
        digest_table_find(&table->by_text, hash_128(text, strlen(text)), sizeof(struct string_row *));
    return found != NULL ? *found : NULL;
}

struct string_row *string_table_add(struct string_table *table, const char *text)
{
    struct string_row **row =
        digest_table_at(&table->by_text, hash_128(text, strlen(text)), sizeof(struct string_row *));
    if (*row == NULL) {
        *row = must_allocate(1, sizeof **row);
        **row = (struct string_row){.text = must_duplicate(text), .number = table->count};
        table->rows = must_resize(table->rows, table->count + 1, sizeof(struct string_row *));
        table->rows[table->count++] = *row;
    }
    (*row)->count++;
    return *row;
}

void string_table_printf(struct string_table *table, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *text = must_vformat(format, arguments);
    va_end(arguments);
    string_table_add(table, text);
}

static int compare_rows(const void *left, const void *right)
{
    return compare_texts(*(struct string_row *const *)left, *(struct string_row *const *)right);
}

void string_table_sort_by_text(struct string_table *table)
{
    if (table->count > 1)
        qsort(table->rows, table->count, sizeof(struct string_row *), compare_rows);
}

static int compare_counts(const void *left, const void *right)
{
    const struct string_row *first = *(struct string_row *const *)left;
    const struct string_row *second = *(struct string_row *const *)right;
    if (first->count != second->count)
        return first->count > second->count ? -1 : 1;
    return compare_texts(first, second);
}

const char *string_table_keep_safe(struct string_table *table, const char *text)
{
    AUTO_FREE char *safe = safe_copy(text);
    return string_table_add(table, safe)->text;
}

void *string_row_value(struct string_row *row, size_t size)
{
    if (row->value == NULL)
        row->value = must_allocate(1, size);
    return row->value;
}

void string_table_sort(struct string_table *table)
{
    if (table->count > 1)
        qsort(table->rows, table->count, sizeof(struct string_row *), compare_counts);
}

void string_table_free(struct string_table *table)
{
    for (size_t i = 0; i < table->count; i++) {
        free(table->rows[i]->text);
        free(table->rows[i]->value);
        free(table->rows[i]);
    }
    free(table->by_text.slots);
    free(table->rows);
    *table = (struct string_table){0};
}

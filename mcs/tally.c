#include "mcs/tally.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "shared/support/memory.h"

static int compare_texts(const void *left, const void *right)
{
    return strcmp(((const struct tally_row *)left)->text, ((const struct tally_row *)right)->text);
}

void tally_add(struct tally *tally, const char *text)
{
    struct tally_row **found = tfind(&(struct tally_row){.text = (char *)text}, &tally->tree, compare_texts);
    if (found != NULL) {
        (*found)->count++;
        return;
    }
    struct tally_row *row = must_allocate(1, sizeof *row);
    *row = (struct tally_row){must_duplicate(text), 1};
    tsearch(row, &tally->tree, compare_texts);
    tally->rows = must_resize(tally->rows, tally->row_count + 1, sizeof(struct tally_row *));
    tally->rows[tally->row_count++] = row;
}

static int compare_counts(const void *left, const void *right)
{
    const struct tally_row *first = *(struct tally_row *const *)left;
    const struct tally_row *second = *(struct tally_row *const *)right;
    if (first->count != second->count)
        return first->count > second->count ? -1 : 1;
    return compare_texts(first, second);
}

void tally_sort(struct tally *tally)
{
    if (tally->row_count > 1)
        qsort(tally->rows, tally->row_count, sizeof(struct tally_row *), compare_counts);
}

static void free_row(void *row)
{
    free(((struct tally_row *)row)->text);
    free(row);
}

void tally_free(struct tally *tally)
{
    tdestroy(tally->tree, free_row);
    free(tally->rows);
}

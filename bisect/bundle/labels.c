// A JIT numbers its labels in order, so one block more makes every later label differ between two listings.
#include "bisect/bundle/bundle.h"

#define LABEL "G_M000_IG"

struct block {
    unsigned long number;
    struct string_row *shape; // its text without the labels' numbers, and how many alike came before
    struct block *counterpart;
};

struct blocks {
    LIST_OF(struct block);
};

// Of one method's listing. `shapes` is shared between the two, so equal blocks have the same row.
static struct blocks read_blocks(const char *text, struct string_table *shapes)
{
    struct blocks blocks = {0};
    AUTO_FREE_BY(string_table_free) struct string_table seen = {0};
    AUTO_FREE_BY(buffer_free) struct buffer shape = {0};
    for (const char *start = strstr(text, "\n" LABEL), *end; start; start = strstr(end, "\n" LABEL)) {
        end = strstr(start, "\n\n");
        end = end ? end : start + strlen(start);
        shape.size = 0;
        for (const char *at = start; at < end; at++) {
            bool is_label = strncmp(at, LABEL, strlen(LABEL)) == 0;
            at += is_label ? strlen(LABEL) + strspn(at + strlen(LABEL), "0123456789") - 1 : 0;
            buffer_append(&shape, is_label ? "@" : at, 1);
        }
        buffer_printf(&shape, "\n%zu", (size_t)string_table_add(&seen, buffer_text(&shape))->count);
        LIST_ADD(blocks) = (struct block){strtoul(start + strlen("\n" LABEL), NULL, 10),
                                          .shape = string_table_add(shapes, buffer_text(&shape))};
    }
    return blocks;
}

// Equal blocks pair, and so do two others that follow a pair. The shapes of `bad` were the table's first.
static void pair_blocks(const struct blocks *good, const struct blocks *bad)
{
    LIST_EACH (block, *good) {
        if (block->shape->number < bad->count) {
            block->counterpart = &bad->items[block->shape->number];
            block->counterpart->counterpart = block;
        }
    }
    size_t next = 0;
    LIST_EACH (block, *good) {
        if (!block->counterpart && next < bad->count && !bad->items[next].counterpart) {
            block->counterpart = &bad->items[next];
            block->counterpart->counterpart = block;
        }
        next = block->counterpart ? (size_t)(block->counterpart - bad->items) + 1 : next;
    }
}

static int compare_numbers(const void *left, const void *right)
{
    return ORDER(((const struct block *)left)->number, ((const struct block *)right)->number);
}

static void append_relabelled(struct buffer *to, const char *good_text, const char *bad_text)
{
    AUTO_FREE_BY(string_table_free) struct string_table shapes = {0};
    struct blocks bad = read_blocks(bad_text, &shapes), good = read_blocks(good_text, &shapes);
    pair_blocks(&good, &bad);
    for (const char *label; bad.count > 0 && good.count > 0 && (label = strstr(good_text, LABEL));) {
        char *after;
        struct block key = {.number = strtoul(label + strlen(LABEL), &after, 10)};
        const struct block *block = bsearch(&key, good.items, good.count, sizeof key, compare_numbers);
        bool is_paired = block && block->counterpart;
        buffer_append(to, good_text, (size_t)(label - good_text));
        buffer_printf(to, is_paired ? LABEL "%02lu" : LABEL "%02lu_good",
                      is_paired ? block->counterpart->number : key.number);
        good_text = after;
    }
    buffer_printf(to, "%s", good_text);
    LIST_FREE(good);
    LIST_FREE(bad);
}

// The caller frees it.
static char *take_method(const char **text)
{
    const char *start = *text, *next = *start ? strstr(start + 1, LISTING_START) : NULL;
    *text = next ? next : start + strlen(start);
    return must_format("%.*s", (int)(*text - start), start);
}

void bundle_align_labels(struct buffer *good, struct buffer *bad)
{
    struct buffer aligned = {0};
    for (const char *good_rest = buffer_text(good), *bad_rest = buffer_text(bad); *good_rest;) {
        AUTO_FREE char *good_method = take_method(&good_rest);
        AUTO_FREE char *bad_method = take_method(&bad_rest);
        append_relabelled(&aligned, good_method, bad_method);
    }
    buffer_free(good);
    *good = aligned;
}

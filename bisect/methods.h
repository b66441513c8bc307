// The methods that trials have logged, numbered in the order in which they first appeared.
#pragma once

#include "bisect/search.h"
#include "shared/support/buffer.h"

struct method {
    char *name;        // a line of an allow list
    bool suspect;      // allowing it changed how it was compiled
    int open_compiles; // begun and never ended, in the last run
};

// A zeroed table is empty.
struct methods {
    struct method **items;
    size_t count;
    void *tree;
};

// Finds the method, or adds it.
struct method *methods_add(struct methods *methods, const char *name) __attribute__((returns_nonnull));
struct method *methods_find(const struct methods *methods, const char *name);
// Appends an allow list.
void methods_write_list(const struct methods *methods, const struct item_set *set, struct buffer *text);
void methods_free(struct methods *methods);

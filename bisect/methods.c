#include "bisect/methods.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "shared/support/memory.h"

static int compare_methods(const void *left, const void *right)
{
    return strcmp(((const struct method *)left)->name, ((const struct method *)right)->name);
}

struct method *methods_find(const struct methods *methods, const char *name)
{
    struct method *const *found = tfind(&(struct method){.name = (char *)name}, &methods->tree, compare_methods);
    return found ? *found : NULL;
}

struct method *methods_add(struct methods *methods, const char *name)
{
    struct method *method = methods_find(methods, name);
    if (method)
        return method;
    method = must_allocate(1, sizeof *method);
    method->name = must_duplicate(name);
    methods->items = must_resize(methods->items, methods->count + 1, sizeof(struct method *));
    methods->items[methods->count++] = method;
    if (!tsearch(method, &methods->tree, compare_methods))
        abort();
    return method;
}

void methods_write_list(const struct methods *methods, const struct item_set *set, struct buffer *text)
{
    for (size_t i = 0; i < set->count; i++)
        buffer_printf(text, "%s\n", methods->items[set->items[i]]->name);
}

static void free_method(void *method)
{
    free(((struct method *)method)->name);
    free(method);
}

void methods_free(struct methods *methods)
{
    tdestroy(methods->tree, free_method);
    free(methods->items);
    *methods = (struct methods){0};
}

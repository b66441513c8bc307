// The linker puts those that start with __wrap in the place of the C library's own: see cmake/windows/products.cmake.
#include "shared/support/list.h"

// NOLINTBEGIN(readability-identifier-naming)
typedef int comparer(const void *left, const void *right, void *state);
int __real___mingw_vfprintf(FILE *stream, const char *format, va_list arguments);

struct order {
    comparer *compare;
    void *state;
};

static int compare_places(void *state, const void *left_place, const void *right_place)
{
    const struct order *order = state;
    const char *left = *(const char *const *)left_place, *right = *(const char *const *)right_place;
    int difference = order->compare(left, right, order->state);
    return difference != 0 ? difference : ORDER(left, right);
}

// Equal items keep their order, as with glibc, so that both systems print the same.
void qsort_r(void *items, size_t count, size_t size, comparer *compare, void *state)
{
    AUTO_FREE char *copy = memcpy(must_resize(NULL, count, size), items, count * size);
    const char **places = must_resize(NULL, count, sizeof *places);
    for (size_t i = 0; i < count; i++)
        places[i] = copy + i * size;
    qsort_s((void *)places, count, sizeof *places, compare_places, &(struct order){compare, state});
    for (size_t i = 0; i < count; i++)
        memcpy((char *)items + i * size, places[i], size);
    free((void *)places);
}

static int compare_plainly(const void *left, const void *right, void *compare)
{
    return ((int (*)(const void *, const void *))compare)(left, right);
}

void __wrap_qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    qsort_r(items, count, size, compare_plainly, (void *)compare);
}

// mingw's puts one character at a time, and each is a system call on a console and on standard error.
int __wrap___mingw_vfprintf(FILE *stream, const char *format, va_list arguments)
{
    if (stream != stdout && stream != stderr)
        return __real___mingw_vfprintf(stream, format, arguments);
    char *text;
    int size = vasprintf(&text, format, arguments);
    if (size < 0)
        return size;
    size_t length = strlen(text), rest = (size_t)size - length;
    bool is_written = fputs(text, stream) >= 0 && fwrite(text + length, 1, rest, stream) == rest;
    free(text);
    return is_written ? size : -1;
}
// NOLINTEND(readability-identifier-naming)

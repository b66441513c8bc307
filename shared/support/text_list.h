// Texts in order, which the list owns. A zeroed one is empty. In any other, `items` ends in NULL, as arguments do.
#pragma once

#include "shared/support/list.h"

struct text_list {
    LIST_OF(char *);
};

// The list will free the text.
void text_list_take(struct text_list *list, char *text);
void text_list_add(struct text_list *list, const char *text);
// Up to their NULL.
void text_list_add_all(struct text_list *list, char *const *texts);
// Those between the separators that are not empty. `text` may be NULL.
void text_list_add_parts(struct text_list *list, const char *text, const char *separators);
void text_list_printf(struct text_list *list, const char *format, ...) __attribute__((format(printf, 2, 3)));
// These two make the text safe to print: see text.h.
void text_list_add_safe(struct text_list *list, const char *text);
void text_list_printf_safe(struct text_list *list, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool text_list_has(const struct text_list *list, const char *text);
bool text_list_has_all(const struct text_list *list, const struct text_list *wanted);
void text_list_free(struct text_list *list);

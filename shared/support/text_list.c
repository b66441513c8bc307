#include "shared/support/text_list.h"

#include "shared/support/text.h"

void text_list_take(struct text_list *list, char *text)
{
    LIST_ADD(*list) = text;
    list->items[list->count] = NULL;
}

void text_list_add(struct text_list *list, const char *text)
{
    text_list_take(list, must_duplicate(text));
}

void text_list_add_all(struct text_list *list, char *const *texts)
{
    for (; *texts != NULL; texts++)
        text_list_add(list, *texts);
}

void text_list_add_parts(struct text_list *list, const char *text, const char *separators)
{
    for (; text != NULL && *(text += strspn(text, separators)) != '\0'; text += strcspn(text, separators))
        text_list_printf(list, "%.*s", (int)strcspn(text, separators), text);
}

void text_list_printf(struct text_list *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_list_take(list, must_vformat(format, arguments));
    va_end(arguments);
}

void text_list_add_safe(struct text_list *list, const char *text)
{
    text_list_take(list, safe_copy(text));
}

void text_list_printf_safe(struct text_list *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_list_take(list, safe_vformat(format, arguments));
    va_end(arguments);
}

bool text_list_has(const struct text_list *list, const char *text)
{
    LIST_EACH (item, *list) {
        if (strcmp(*item, text) == 0)
            return true;
    }
    return false;
}

bool text_list_has_all(const struct text_list *list, const struct text_list *wanted)
{
    LIST_EACH (item, *wanted) {
        if (!text_list_has(list, *item))
            return false;
    }
    return true;
}

void text_list_free(struct text_list *list)
{
    LIST_EACH (item, *list)
        free(*item);
    LIST_FREE(*list);
}

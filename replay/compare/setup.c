#include "replay/compare/setup.h"

#include <stdarg.h>
#include <stdlib.h>

#include "shared/support/memory.h"
#include "shared/support/text.h"

char *safe_copy(const char *text)
{
    struct buffer copy = {0};
    text_append_safe(&copy, text, strlen(text));
    buffer_text(&copy);
    return (char *)copy.bytes;
}

void text_list_add(struct text_list *list, const char *text)
{
    list->items = must_resize(list->items, list->count + 1, sizeof *list->items);
    list->items[list->count++] = safe_copy(text);
}

__attribute__((format(printf, 2, 0))) static void add_formatted(struct text_list *list, const char *format,
                                                                va_list arguments)
{
    char text[1024];
    vsnprintf(text, sizeof text, format, arguments);
    text_list_add(list, text);
}

void text_list_printf(struct text_list *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_formatted(list, format, arguments);
    va_end(arguments);
}

void diff_setup_alert(struct diff_setup *setup, enum alert_weight weight, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_formatted(&setup->alerts, format, arguments);
    va_end(arguments);
    if (weight > setup->worst_alert)
        setup->worst_alert = weight;
}

bool text_list_has(const struct text_list *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i], text) == 0)
            return true;
    }
    return false;
}

void text_list_free(struct text_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct text_list){0};
}

void diff_setup_free(struct diff_setup *setup)
{
    for (struct side_setup *side = setup->sides; side < setup->sides + SIDE_COUNT; side++) {
        free(side->subject);
        free(side->jit);
        free(side->build);
        free(side->path);
        free(side->reason);
        text_list_free(&side->options);
        free(side->replay_command);
    }
    text_list_free(&setup->inputs);
    free(setup->fingerprint);
    text_list_free(&setup->metrics);
    text_list_free(&setup->alerts);
    text_list_free(&setup->warnings);
    *setup = (struct diff_setup){0};
}

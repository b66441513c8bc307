#include "report/json/reading.h"

void reading_fail(struct reading *reading, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!reading->failed)
        vsnprintf(reading->error->text, sizeof reading->error->text, format, arguments);
    va_end(arguments);
    reading->failed = true;
}

json_t *read_member(struct reading *reading, const json_t *object, const char *key, json_type type)
{
    static const char *const kinds[] = {
        [JSON_OBJECT] = "object", [JSON_ARRAY] = "array", [JSON_STRING] = "text", [JSON_INTEGER] = "whole number"};
    json_t *value = json_object_get(object, key);
    if (value != NULL && json_typeof(value) == type)
        return value;
    reading_fail(reading, "it has no %s '%s'", kinds[type], key);
    return NULL;
}

json_t *read_optional(struct reading *reading, const json_t *object, const char *key, json_type type)
{
    const json_t *value = json_object_get(object, key);
    return value != NULL && !json_is_null(value) ? read_member(reading, object, key, type) : NULL;
}

const char *read_optional_text(struct reading *reading, const json_t *object, const char *key)
{
    const json_t *text = read_optional(reading, object, key, JSON_STRING);
    return text != NULL ? json_string_value(text) : "";
}

const char *read_text(struct reading *reading, const json_t *object, const char *key)
{
    const json_t *text = read_member(reading, object, key, JSON_STRING);
    return text != NULL ? json_string_value(text) : "";
}

static uint64_t read_within(struct reading *reading, const json_t *object, const char *key, json_int_t most)
{
    json_int_t number = json_integer_value(read_member(reading, object, key, JSON_INTEGER));
    if (number >= 0 && number <= most)
        return (uint64_t)number;
    reading_fail(reading, "'%s' is out of range", key);
    return 0;
}

uint64_t read_count(struct reading *reading, const json_t *object, const char *key)
{
    return read_within(reading, object, key, INT64_MAX);
}

uint32_t read_size(struct reading *reading, const json_t *object, const char *key)
{
    return (uint32_t)read_within(reading, object, key, UINT32_MAX);
}

unsigned read_choice(struct reading *reading, const char *name, const char *what, const char *const *names,
                     unsigned count)
{
    unsigned index = name != NULL ? text_index(name, names, count) : count;
    if (index == count)
        reading_fail(reading, "'%s' is not a %s", name != NULL ? name : "", what);
    return index % count;
}

void read_texts(struct reading *reading, json_t *array, struct text_list *list)
{
    READ_EACH (text, reading, array) {
        if (json_is_string(text))
            text_list_add_safe(list, json_string_value(text));
        else
            reading_fail(reading, "a list of texts has something else");
    }
}

struct comparison read_row(struct reading *reading, const json_t *object)
{
    const char *tiers[TIER_COUNT];
    const char *sections[SECTION_COUNT];
    for (enum tier tier = 0; tier < TIER_COUNT; tier++)
        tiers[tier] = tier_name(tier);
    for (enum section section = 0; section < SECTION_COUNT; section++)
        sections[section] = section_name(section);
    struct comparison row = {.context = read_count(reading, object, "context"),
                             .name = read_text(reading, object, "name")};
    row.tier = read_choice(reading, read_text(reading, object, "tier"), "tier", tiers, TIER_COUNT);
    READ_EACH (name, reading, read_optional(reading, object, "sections", JSON_ARRAY))
        row.sections |= 1U << read_choice(reading, json_string_value(name), "section", sections, SECTION_COUNT);
    return row;
}

void read_add_row(struct reading *reading, const struct comparison *row)
{
    reading->failed = reading->failed || !result_add(reading->result, row, reading->error);
}

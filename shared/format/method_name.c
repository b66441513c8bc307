#include "shared/format/method_name.h"

static bool parts_ascend(const struct name_parts *parts)
{
    return parts->class_end <= parts->class_arguments_end && parts->class_arguments_end < parts->method_end &&
           parts->method_end <= parts->method_arguments_end && parts->method_arguments_end <= parts->parameters_end &&
           parts->parameters_end <= parts->result_end && parts->result_end <= parts->length;
}

bool method_names_next(struct span *section, uint64_t *method, struct method_name *name)
{
    struct stored_method_name stored;
    if (section->size <= sizeof stored)
        return false;
    memcpy(&stored, section->bytes, sizeof stored);
    const char *text = (const char *)section->bytes + sizeof stored;
    if (stored.parts.length >= section->size - sizeof stored || text[stored.parts.length] != '\0' ||
        !parts_ascend(&stored.parts))
        return false;
    *method = stored.method;
    *name = (struct method_name){text, stored.parts};
    size_t size = sizeof stored + stored.parts.length + 1;
    *section = (struct span){section->bytes + size, section->size - size};
    return true;
}

bool method_names_find(struct span section, uint64_t method, struct method_name *name)
{
    uint64_t stored;
    while (method_names_next(&section, &stored, name))
        if (stored == method)
            return true;
    return false;
}

#include "shared/interface/contents.h"

void native_variables_clear_garbage(uint8_t *variables, size_t count)
{
    static const uint8_t words_used_by_kind[] = {1, 1, 1, 2, 2, 2, 3, 3, 2, 1, 1};
    for (uint8_t *at = variables; count > 0; count--, at += sizeof(struct native_variable)) {
        struct native_variable variable;
        memcpy(&variable, at, sizeof variable);
        variable.padding = 0;
        variable.location[0] = 0;
        if (variable.location_kind < COUNT_OF(words_used_by_kind))
            for (size_t i = 1U + words_used_by_kind[variable.location_kind]; i < COUNT_OF(variable.location); i++)
                variable.location[i] = 0;
        memcpy(at, &variable, sizeof variable);
    }
}

size_t print_query_copy(struct span text, char *buffer, size_t capacity, size_t *required)
{
    if (required != NULL)
        *required = text.size + 1;
    if (buffer == NULL || capacity == 0)
        return 0;
    size_t length = text.size < capacity ? text.size : capacity - 1;
    if (length > 0)
        memcpy(buffer, text.bytes, length);
    buffer[length] = '\0';
    return length;
}

#include "replay/explain/code/stable.h"

void stable_method_append(struct buffer *to, const struct context *context, uint64_t method, const char *spelling)
{
    struct method_definition definition;
    const char *name = definitions_find(&context->notes, method, &definition) ? definition.signature : spelling;
    stable_name_append(to, name, strlen(name));
}

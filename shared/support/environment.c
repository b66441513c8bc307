#include "shared/support/environment.h"

#include <string.h>

const char *environment_get(const struct text_list *environment, const char *name)
{
    LIST_EACH (variable, *environment)
        if (variable_has_prefix(*variable, name) && (*variable)[strlen(name)] == '=')
            return *variable + strlen(name) + 1;
    return NULL;
}

void environment_remove_by_prefix(struct text_list *environment, const char *prefix)
{
    uint32_t kept = 0;
    for (size_t i = 0; i < environment->count; i++) {
        char *variable = environment->items[i];
        environment->items[i] = NULL;
        if (variable_has_prefix(variable, prefix))
            free(variable);
        else
            environment->items[kept++] = variable;
    }
    environment->count = kept;
}

void environment_set(struct text_list *environment, const char *name, const char *value)
{
    AUTO_FREE char *prefix = must_format("%s=", name);
    environment_remove_by_prefix(environment, prefix);
    if (value != NULL)
        text_list_printf(environment, "%s%s", prefix, value);
}

void environment_set_all(struct text_list *environment, char *const *variables)
{
    for (; variables != NULL && *variables != NULL; variables++) {
        size_t length = strcspn(*variables, "=");
        AUTO_FREE char *name = must_format("%.*s", (int)length, *variables);
        environment_set(environment, name, (*variables)[length] == '=' ? *variables + length + 1 : NULL);
    }
}

#include <stdlib.h>

#include "replay/jit/jit.h"
#include "shared/format/jit_options.h"
#include "shared/support/memory.h"

static const char *const prefixes[] = {"DOTNET_", "COMPlus_"};

const char *jit_environment_value(const char *name)
{
    const char *value = NULL;
    for (size_t i = 0; i < COUNT_OF(prefixes) && value == NULL; i++) {
        char *variable = must_format("%s%s", prefixes[i], name);
        value = getenv(variable);
        free(variable);
    }
    return value;
}

// People paste options from their environment.
static const char *without_prefix(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (strncmp(text, prefixes[i], strlen(prefixes[i])) == 0)
            return text + strlen(prefixes[i]);
    }
    return text;
}

bool jit_settings_add(struct jit_settings *settings, const char *text, bool forced)
{
    text = without_prefix(text);
    // Upstream allows '#' too, since a Windows batch file splits arguments at '='.
    size_t length = strcspn(text, "=#");
    if (length == 0 || text[length] == '\0')
        return false;
    char *name = must_duplicate(text);
    name[length] = '\0';
    LIST_ADD(settings->options) = (struct jit_option){name, name + length + 1, forced};
    return true;
}

struct jit_settings jit_settings_with(const struct jit_settings *settings, const struct jit_option *more, size_t count)
{
    struct jit_settings copy = *settings;
    memset(&copy.options, 0, sizeof copy.options);
    for (size_t i = 0, own = settings->options.count; i < own + count; i++)
        LIST_ADD(copy.options) = i < own ? settings->options.items[i] : more[i - own];
    return copy;
}

void jit_settings_truncate(struct jit_settings *settings, size_t count)
{
    while (settings->options.count > count)
        free((void *)settings->options.items[--settings->options.count].name);
}

void jit_settings_free(struct jit_settings *settings)
{
    jit_settings_truncate(settings, 0);
    LIST_FREE(settings->options);
}

void jit_settings_carry(struct parcel *parcel, const struct jit_settings *settings)
{
    if (CARRY_LIST(parcel, settings->options)) {
        LIST_EACH (option, settings->options) {
            parcel_text(parcel, &option->name);
            parcel_text(parcel, &option->value);
        }
    }
    if (CARRY(parcel, settings->own_assemblies, 1))
        parcel_string_table(parcel, settings->own_assemblies);
}

const char *jit_settings_find(const struct jit_settings *settings, const char *name)
{
    for (size_t i = settings->options.count; i-- > 0;) {
        if (strcmp(settings->options.items[i].name, name) == 0)
            return settings->options.items[i].value;
    }
    return NULL;
}

uint64_t jit_settings_apply_alt_jit(const struct jit_settings *settings, uint64_t flags, uint64_t alt_jit_flag)
{
    LIST_EACH (option, settings->options)
        if (option->forced && (strcmp(option->name, "AltJit") == 0 || strcmp(option->name, "AltJitNgen") == 0))
            flags = option->value[0] != '\0' ? flags | alt_jit_flag : flags & ~alt_jit_flag;
    return flags;
}

bool jit_settings_make_output(const struct jit_settings *settings)
{
    LIST_EACH (option, settings->options)
        if (jit_option_makes_output(option->name))
            return true;
    return false;
}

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
    struct jit_option *options = must_resize((void *)settings->options, settings->option_count + 1, sizeof *options);
    options[settings->option_count++] = (struct jit_option){name, name + length + 1, forced};
    settings->options = options;
    return true;
}

void jit_settings_truncate(struct jit_settings *settings, size_t count)
{
    while (settings->option_count > count)
        free((void *)settings->options[--settings->option_count].name);
}

void jit_settings_free(struct jit_settings *settings)
{
    jit_settings_truncate(settings, 0);
    free((void *)settings->options);
    settings->options = NULL;
}

const char *jit_settings_find(const struct jit_settings *settings, const char *name)
{
    for (size_t i = settings->option_count; i-- > 0;) {
        if (strcmp(settings->options[i].name, name) == 0)
            return settings->options[i].value;
    }
    return NULL;
}

uint64_t jit_settings_apply_alt_jit(const struct jit_settings *settings, uint64_t flags, uint64_t alt_jit_flag)
{
    for (size_t i = 0; i < settings->option_count; i++) {
        const struct jit_option *option = &settings->options[i];
        if (option->forced && (strcmp(option->name, "AltJit") == 0 || strcmp(option->name, "AltJitNgen") == 0))
            flags = option->value[0] != '\0' ? flags | alt_jit_flag : flags & ~alt_jit_flag;
    }
    return flags;
}

bool jit_settings_make_output(const struct jit_settings *settings)
{
    for (size_t i = 0; i < settings->option_count; i++) {
        if (jit_option_makes_output(settings->options[i].name))
            return true;
    }
    return false;
}

#include "replay/jit/host.h"

#include "shared/format/jit_options.h"
#include "shared/support/describe.h"
#include "shared/support/text.h"

static void add_value(struct buffer *values, const char *name, const char *value)
{
    buffer_append(values, name, strlen(name) + 1);
    buffer_append(values, value, strlen(value) + 1);
}

static void add_user_options(struct buffer *values, const struct jit_settings *settings, bool forced)
{
    for (size_t i = settings->options.count; i-- > 0;) {
        if (settings->options.items[i].forced == forced)
            add_value(values, settings->options.items[i].name, settings->options.items[i].value);
    }
}

static void add_recorded(struct config *config, const struct interface_layout *layout, const struct context *context)
{
    config->scratch.size = 0;
    describe_recorded_options(&config->scratch, layout, context);
    struct span rest = {config->scratch.bytes, config->scratch.size};
    for (const char *name, *value; text_take_pair(&rest, &name, &value);) {
        if (!jit_option_makes_output(name))
            add_value(&config->values, name, value);
    }
}

static void add_output_options(struct buffer *values, const struct jit_settings *settings)
{
    const char *file = settings->print_directly
                           ? NULL
                           : printed_text_path(settings->listing != LISTING_NONE || jit_settings_make_output(settings));
    if (file != NULL)
        add_value(values, "JitStdOutFile", file);
    if (settings->listing != LISTING_NONE)
        add_value(values, "JitDisasm", "*");
    if (settings->listing == LISTING_DIFFABLE)
        add_value(values, "JitDisasmDiffable", "1");
}

static void add_payload(struct buffer *sources, const struct context *context, unsigned id)
{
    struct span payload = context_payload(context, id);
    buffer_append(sources, &payload.size, sizeof payload.size);
    buffer_append(sources, payload.bytes, payload.size);
}

static void list_sources(struct buffer *sources, const struct jit_settings *settings, const struct context *context)
{
    uint8_t modes[] = {settings->ignore_recorded, settings->use_environment, settings->print_directly,
                       (uint8_t)settings->listing, settings->reports_metrics};
    sources->size = 0;
    buffer_append(sources, modes, sizeof modes);
    add_payload(sources, context, PACKET_GET_INT_CONFIG_VALUE);
    add_payload(sources, context, PACKET_GET_STRING_CONFIG_VALUE);
    LIST_EACH (option, settings->options) {
        buffer_append(sources, &option->forced, sizeof option->forced);
        add_value(sources, option->name, option->value);
    }
}

bool config_update(struct config *config, const struct interface_layout *layout, const struct jit_settings *settings,
                   const struct context *context)
{
    list_sources(&config->scratch, settings, context);
    if (config->scratch.size == config->sources.size &&
        memcmp(config->scratch.bytes, config->sources.bytes, config->sources.size) == 0)
        return false;
    config->sources.size = 0;
    buffer_append(&config->sources, config->scratch.bytes, config->scratch.size);

    config->values.size = 0;
    add_output_options(&config->values, settings);
    add_user_options(&config->values, settings, true);
    if (settings->reports_metrics)
        add_value(&config->values, "JitReportMetrics", "1");
    if (!settings->ignore_recorded)
        add_recorded(config, layout, context);
    add_user_options(&config->values, settings, false);
    config->uses_environment = settings->use_environment;
    return true;
}

void config_invalidate(struct config *config)
{
    config->sources.size = 0;
}

const char *config_value(const struct config *config, const char *name)
{
    struct span rest = {config->values.bytes, config->values.size};
    for (const char *candidate, *value; text_take_pair(&rest, &candidate, &value);) {
        if (strcmp(candidate, name) == 0)
            return value;
    }
    return config->uses_environment ? jit_environment_value(name) : NULL;
}

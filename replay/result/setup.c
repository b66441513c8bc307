#include "replay/result/setup.h"

const char *const run_kind_names[RUN_KIND_COUNT] = {"asmdiffs", "diff", "tpdiff", "replay"};

struct setup setup_of(enum run_kind kind)
{
    struct side_setup side = {"", "", "", "", "", .replay_command = "", .disasm_command = "", .explain_command = ""};
    return (struct setup){kind,          {side, side}, .fingerprint = "", .shard = 1, .shard_count = 1,
                          .fail_on = -1, .counter = ""};
}

const char *setup_text(struct setup *setup, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = must_vformat(format, arguments);
    va_end(arguments);
    const char *kept = string_table_keep_safe(&setup->texts, text);
    free(text);
    return kept;
}

bool setup_note_selection(struct setup *setup, const struct inputs *inputs, const struct selection *selection,
                          struct error *error)
{
    char fingerprint[IDENTITY_TEXT_SIZE];
    if (!selection_fingerprint(selection, inputs, fingerprint, error))
        return false;
    setup->fingerprint = setup_text(setup, "%s", fingerprint);
    if (selection->shard_count > 0) {
        setup->shard = selection->shard;
        setup->shard_count = selection->shard_count;
    }
    return true;
}

void setup_note_options(struct setup *setup, enum side side, const struct chosen_jit *chosen,
                        const struct jit_settings *settings, size_t first)
{
    for (size_t i = first; i < settings->options.count; i++) {
        const struct jit_option *option = &settings->options.items[i];
        struct buffer doubt = {0};
        text_list_printf_safe(&setup->sides[side].options, "%s=%s", option->name, option->value);
        if (chosen->jit != NULL && chosen_jit_doubts_option(chosen, option, &doubt))
            setup_warn(setup, "%s", buffer_text(&doubt));
        buffer_free(&doubt);
    }
}

void setup_warn(struct setup *setup, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = safe_vformat(format, arguments);
    va_end(arguments);
    if (!text_list_has(&setup->warnings, text))
        text_list_add(&setup->warnings, text);
    free(text);
}

void setup_alert(struct setup *setup, enum alert_weight weight, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_list_take(&setup->alerts, safe_vformat(format, arguments));
    va_end(arguments);
    if (weight > setup->worst_alert)
        setup->worst_alert = weight;
}

void setup_free(struct setup *setup)
{
    text_list_free(&setup->sides[SIDE_BASE].options);
    text_list_free(&setup->sides[SIDE_DIFF].options);
    text_list_free(&setup->inputs);
    text_list_free(&setup->metrics);
    text_list_free(&setup->alerts);
    text_list_free(&setup->warnings);
    string_table_free(&setup->texts);
}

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

static uint64_t hash_of_file(const char *path)
{
    struct buffer bytes = {0};
    uint64_t hash = file_read_whole(path, &bytes, SIZE_MAX) ? hash_64(bytes.bytes, bytes.size) : 0;
    buffer_free(&bytes);
    return hash;
}

// Builds may share a version, and a library that was patched keeps even its build id.
static bool is_among(const struct chosen_jit *jit, const struct chosen_jit *others)
{
    for (; others != NULL && others->path != NULL; others = others->next) {
        if (strcmp(jit->build.build_id, others->build.build_id) == 0 &&
            (strcmp(jit->path, others->path) == 0 || hash_of_file(jit->path) == hash_of_file(others->path)))
            return true;
    }
    return false;
}

void setup_tell_builds_apart(struct setup *setup, const struct chosen_jit jits[SIDE_COUNT])
{
    const struct chosen_jit *own[SIDE_COUNT];
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        own[side] = jits[side].path != NULL ? &jits[side] : NULL;
        while (own[side] != NULL && is_among(own[side], &jits[SIDE_DIFF - side]))
            own[side] = own[side]->next;
        setup->jits_differ |= own[side] != NULL;
    }
    if (own[SIDE_BASE] == NULL || own[SIDE_DIFF] == NULL)
        return;
    struct side_setup *sides = setup->sides;
    bool share_id = strcmp(own[SIDE_BASE]->build.build_id, own[SIDE_DIFF]->build.build_id) == 0;
    bool share_label = strcmp(sides[SIDE_BASE].jit, sides[SIDE_DIFF].jit) == 0;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const char *build = share_id ? setup_text(setup, "%016llx", (unsigned long long)hash_of_file(own[side]->path))
                                     : own[side]->build.build_id;
        // Shards are joined by their builds, and a shard may never meet a side's later JITs.
        if (share_id && own[side] == &jits[side])
            sides[side].build = build;
        if (share_label)
            sides[side].jit = setup_text(setup, "%s build %.8s", sides[side].jit, build);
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

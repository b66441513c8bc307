// The commands that a report gives for repeating one context.
#include <errno.h>
#include <limits.h>

#include "cli/options/options.h"
#include "shared/support/child.h"

static void append_word(struct buffer *command, const char *before, const char *word)
{
    buffer_printf(command, "%s", before);
    shell_append_word(command, word);
}

void cli_note_commands(struct setup *setup, enum side side, const struct select_options *select,
                       const struct chosen_jit *chosen, const struct jit_settings *settings)
{
    struct buffer program = {0};
    struct buffer rest = {0};
    append_word(&program, "", program_invocation_name);
    const char *jit = chosen->next == NULL ? chosen->path : chosen->name;
    if (jit != NULL)
        append_word(&rest, " --jit ", jit);
    LIST_EACH (each, settings->options) {
        char *option = must_format("%s=%s", each->name, each->value);
        append_word(&rest, " --jit-option ", option);
        free(option);
    }
    if (select->pool.timeout_seconds != (double)DEFAULT_TIMEOUT_SECONDS)
        buffer_printf(&rest, " --timeout %g", select->pool.timeout_seconds);
    LIST_EACH (path, select->paths)
        append_word(&rest, (*path)[0] == '-' && (*path)[1] != '\0' ? " -mch_files " : " ", *path);
    LIST_EACH (filter, select->path_filters)
        append_word(&rest, " -filter ", *filter);
    setup->sides[side].replay_command = setup_text(setup, "%s replay%s%s", buffer_text(&program), buffer_text(&rest),
                                                   setup->verifies ? " --verify" : "");
    setup->sides[side].explain_command = setup_text(setup, "%s explain%s", buffer_text(&program), buffer_text(&rest));
    setup->sides[side].disasm_command =
        setup_text(setup, "%s disasm --diffable%s", buffer_text(&program), buffer_text(&rest));
    buffer_free(&program);
    buffer_free(&rest);
}

void cli_note_side(struct setup *setup, enum side side, const struct select_options *select,
                   const struct chosen_jit *chosen, const struct jit_settings *settings)
{
    struct buffer jit = {0};
    if (chosen->jit != NULL)
        chosen_jit_describe(chosen, &jit);
    setup->sides[side].jit = setup_text(setup, "%s", buffer_text(&jit));
    setup->sides[side].build = setup_text(setup, "%s", chosen->build.build_id);
    buffer_free(&jit);
    setup_note_options(setup, side, chosen, settings, 0);
    cli_note_commands(setup, side, select, chosen, settings);
}

void cli_note_targets(struct setup *setup, const struct target_settings *settings, const struct filter *filter)
{
    AUTO_FREE_BY(buffer_free) struct buffer words = {0};
    if (settings->framework != NULL)
        append_word(&words, " --framework ", settings->framework);
    if (settings->runtime_version != NULL)
        append_word(&words, " --runtime ", settings->runtime_version);
    LIST_EACH (path, settings->references)
        append_word(&words, " -r ", *path);
    if (!filter_is_empty(filter))
        buffer_printf(&words, " %s", filter_describe(filter, (char[PATH_MAX]){0}, PATH_MAX));
    struct side_setup *side = &setup->sides[SIDE_BASE];
    side->explain_command = setup_text(setup, "%s%s", side->explain_command, buffer_text(&words));
    side->replay_command = side->disasm_command = setup_text(setup, "%s%s", side->disasm_command, buffer_text(&words));
}

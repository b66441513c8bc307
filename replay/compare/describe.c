// Puts a request that has run into words.
#include <stdlib.h>

#include "replay/compare/run.h"
#include "shared/support/memory.h"

static void warn(struct diff_setup *setup, const char *text)
{
    for (size_t i = 0; i < setup->warnings.count; i++) {
        if (strcmp(setup->warnings.items[i], text) == 0)
            return;
    }
    text_list_add(&setup->warnings, text);
}

static void describe_jit(struct side_setup *side, const struct chosen_jit *chosen)
{
    const struct jit_build *build = &chosen->build;
    char *name = jit_build_is_local(build)
                     ? must_format("local build%s%.8s", build->build_id[0] ? " " : "", build->build_id)
                     : must_duplicate(build->version);
    side->jit = safe_copy(chosen->path != NULL ? name : "none");
    side->build = safe_copy(build->build_id[0] != '\0' ? build->build_id : build->version);
    side->path = safe_copy(chosen->path != NULL ? chosen->path : "");
    side->reason = safe_copy(chosen->reason != NULL ? chosen->reason : "");
    free(name);
}

static void describe_options(struct diff_setup *setup, const struct diff_request *request, enum side side)
{
    const struct jit *jit = request->jits[side].jit;
    const struct jit_settings *settings = &request->settings[side];
    struct buffer text = {0};
    for (size_t i = setup->align_loops ? 0 : 1; i < settings->option_count; i++) {
        text.size = 0;
        buffer_printf(&text, "%s=%s", settings->options[i].name, settings->options[i].value);
        text_list_add(&setup->sides[side].options, buffer_text(&text));
        text.size = 0;
        if (jit != NULL && jit_option_is_suspect(jit, &settings->options[i], &text))
            warn(setup, buffer_text(&text));
    }
    buffer_free(&text);
}

static bool turns_alignment_off(const struct side_setup *side)
{
    for (size_t i = 0; i < side->options.count; i++) {
        if (strcmp(side->options.items[i], ALIGN_LOOPS_OPTION "=0") == 0)
            return true;
    }
    return false;
}

static void warn_of_idle_alignment(struct diff_setup *setup, const struct diff_request *request)
{
    for (enum side side = 0; !setup->align_loops && side < SIDE_COUNT; side++) {
        if (strcmp(jit_settings_find(&request->settings[side], ALIGN_LOOPS_OPTION), "0") != 0)
            return;
    }
    if (!setup->align_loops &&
        turns_alignment_off(&setup->sides[SIDE_BASE]) != turns_alignment_off(&setup->sides[SIDE_DIFF]))
        warn(setup, "loop alignment is off on both sides anyway; add --align-loops to see what " ALIGN_LOOPS_OPTION
                    "=0 changes");
}

void diff_describe(struct diff_setup *setup, const struct diff_request *request)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        describe_jit(&setup->sides[side], &request->jits[side]);
        describe_options(setup, request, side);
    }
    warn_of_idle_alignment(setup, request);
    const struct chosen_jit *base = &request->jits[SIDE_BASE];
    if (base->name == NULL && !jit_build_is_local(&base->build) && jit_build_is_local(&request->jits[SIDE_DIFF].build))
        warn(setup, "the base is a stock JIT and the diff is a local build, so the differences include everything that "
                    "sets the two builds apart; name a build without your change with --base");
}

// Puts the JITs and options of a run into words.
#include "replay/compare/jits/asmdiffs.h"

static void describe_jit(struct setup *setup, struct side_setup *side, const struct chosen_jit *chosen)
{
    const struct jit_build *build = &chosen->build;
    side->build = setup_text(setup, "%s", build->build_id[0] != '\0' ? build->build_id : build->version);
    side->path = setup_text(setup, "%s", chosen->path != NULL ? chosen->path : "");
    side->reason = chosen->reason != NULL ? chosen->reason : "";
    side->jit = side->subject[0] != '\0' ? "" : "none";
    for (const struct chosen_jit *each = chosen; each != NULL && each->path != NULL; each = each->next) {
        const char *name =
            jit_build_is_local(&each->build)
                ? setup_text(setup, "local build%s%.8s", each->build.build_id[0] ? " " : "", each->build.build_id)
                : each->build.version;
        side->jit = each == chosen ? setup_text(setup, "%s", name) : setup_text(setup, "%s, %s", side->jit, name);
    }
}

void describe_jits(struct setup *setup, const struct chosen_jit jits[SIDE_COUNT])
{
    for (enum side side = 0; side < SIDE_COUNT; side++)
        describe_jit(setup, &setup->sides[side], &jits[side]);
    setup_tell_builds_apart(setup, jits);
}

// Whether an option of `side` acts, and has another value on the other side or none.
static bool has_own_option(const struct chosen_jit *jit, const struct jit_settings *settings,
                           const struct jit_settings *other)
{
    struct buffer doubt = {0};
    bool found = false;
    for (uint32_t i = 0; !found && i < settings->options.count; i++) {
        const struct jit_option *option = &settings->options.items[i];
        const char *theirs = jit_settings_find(other, option->name);
        found = (theirs == NULL || strcmp(theirs, jit_settings_find(settings, option->name)) != 0) &&
                !chosen_jit_doubts_option(jit, option, &doubt);
    }
    buffer_free(&doubt);
    return found;
}

static void alert_to_equal_sides(struct setup *setup, const struct chosen_jit *jits,
                                 const struct jit_settings *settings)
{
    if (jits[SIDE_BASE].jit == NULL || jits[SIDE_DIFF].jit == NULL || setup->jits_differ ||
        has_own_option(&jits[SIDE_BASE], &settings[SIDE_BASE], &settings[SIDE_DIFF]) ||
        has_own_option(&jits[SIDE_DIFF], &settings[SIDE_DIFF], &settings[SIDE_BASE]))
        return;
    setup_alert(setup, ALERT_ONLY_TELLS,
                "Both sides are the same JIT with the same options in effect, so it was only compared with itself. %s",
                setup->inputs.count > 1
                    ? "The inputs were joined, not compared: use 'jitrr diff BASE DIFF' for two recordings."
                    : "Name another JIT or option, or use 'jitrr diff' for two builds of a program.");
}

void alert_to_lean_recording(struct setup *setup)
{
    setup_alert(setup, setup->fail_on_new != 0 ? ALERT_FAILS_GATE : ALERT_ONLY_TELLS,
                "A recording is lean: it lacks the names of callees and classes, which sites need, and the "
                "answers that other JITs and options need. Record without --lean.");
}

static void warn_of_idle_alignment(struct setup *setup, const struct jit_settings *settings)
{
    for (enum side side = 0; !setup->align_loops && side < SIDE_COUNT; side++) {
        if (strcmp(jit_settings_find(&settings[side], ALIGN_LOOPS_OPTION), "0") != 0)
            return;
    }
    if (!setup->align_loops && text_list_has(&setup->sides[SIDE_BASE].options, ALIGN_LOOPS_OPTION "=0") !=
                                   text_list_has(&setup->sides[SIDE_DIFF].options, ALIGN_LOOPS_OPTION "=0"))
        setup_warn(setup,
                   "loop alignment is off on both sides anyway; add --align-loops to see what " ALIGN_LOOPS_OPTION
                   "=0 changes");
}

void describe_sides(struct setup *setup, const struct chosen_jit jits[SIDE_COUNT],
                    const struct jit_settings settings[SIDE_COUNT])
{
    describe_jits(setup, jits);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        setup_note_options(setup, side, &jits[side], &settings[side], setup->align_loops ? 0 : 1);
    alert_to_equal_sides(setup, jits, settings);
    warn_of_idle_alignment(setup, settings);
    const struct chosen_jit *base = &jits[SIDE_BASE];
    if (base->name == NULL && !jit_build_is_local(&base->build) && jit_build_is_local(&jits[SIDE_DIFF].build))
        setup_warn(setup,
                   "the base is a stock JIT and the diff is a local build, so the differences include everything that "
                   "sets the two builds apart; name a build without your change with --base");
}

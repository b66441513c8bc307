// Puts the JITs and options of a run into words.
#include <stdlib.h>

#include "replay/compare/jits/asmdiffs.h"
#include "shared/support/files.h"
#include "shared/support/memory.h"

static void warn(struct diff_setup *setup, const char *text)
{
    if (!text_list_has(&setup->warnings, text))
        text_list_add_safe(&setup->warnings, text);
}

static void describe_jit(struct side_setup *side, const struct chosen_jit *chosen)
{
    const struct jit_build *build = &chosen->build;
    side->build = safe_copy(build->build_id[0] != '\0' ? build->build_id : build->version);
    side->path = safe_copy(chosen->path != NULL ? chosen->path : "");
    side->reason = safe_copy(chosen->reason != NULL ? chosen->reason : "");
    struct buffer names = {0};
    for (const struct chosen_jit *each = chosen; each != NULL && each->path != NULL; each = each->next) {
        buffer_printf(&names, "%s", names.size > 0 ? ", " : "");
        if (jit_build_is_local(&each->build))
            buffer_printf(&names, "local build%s%.8s", each->build.build_id[0] ? " " : "", each->build.build_id);
        else
            buffer_printf(&names, "%s", each->build.version);
    }
    side->jit = safe_copy(names.size > 0 ? buffer_text(&names) : "none");
    buffer_free(&names);
}

static uint64_t hash_of_file(const char *path)
{
    struct buffer bytes = {0};
    uint64_t hash = file_read_whole(path, &bytes, SIZE_MAX) ? hash_64(bytes.bytes, bytes.size) : 0;
    buffer_free(&bytes);
    return hash;
}

static void add_suffix(char **text, const char *suffix)
{
    char *longer = must_format("%s build %.8s", *text, suffix);
    free(*text);
    *text = longer;
}

// Builds may share a version, and a library that was patched keeps even its build id.
static void tell_builds_apart(struct side_setup sides[SIDE_COUNT], const struct chosen_jit jits[SIDE_COUNT])
{
    if (strcmp(sides[SIDE_BASE].jit, sides[SIDE_DIFF].jit) != 0 ||
        strcmp(sides[SIDE_BASE].path, sides[SIDE_DIFF].path) == 0)
        return;
    if (strcmp(sides[SIDE_BASE].build, sides[SIDE_DIFF].build) == 0) {
        uint64_t hashes[] = {hash_of_file(jits[SIDE_BASE].path), hash_of_file(jits[SIDE_DIFF].path)};
        if (hashes[SIDE_BASE] == hashes[SIDE_DIFF])
            return;
        for (enum side side = 0; side < SIDE_COUNT; side++) {
            free(sides[side].build);
            sides[side].build = must_format("%016llx", (unsigned long long)hashes[side]);
        }
    }
    for (enum side side = 0; side < SIDE_COUNT; side++)
        add_suffix(&sides[side].jit, sides[side].build);
}

void describe_jits(struct diff_setup *setup, const struct chosen_jit jits[SIDE_COUNT])
{
    for (enum side side = 0; side < SIDE_COUNT; side++)
        describe_jit(&setup->sides[side], &jits[side]);
    tell_builds_apart(setup->sides, jits);
}

static void describe_options(struct diff_setup *setup, const struct diff_request *request, enum side side)
{
    const struct jit_settings *settings = &request->settings[side];
    for (size_t i = setup->align_loops ? 0 : 1; i < settings->option_count; i++) {
        struct buffer doubt = {0};
        text_list_printf_safe(&setup->sides[side].options, "%s=%s", settings->options[i].name,
                              settings->options[i].value);
        if (request->jits[side].jit != NULL &&
            chosen_jit_doubts_option(&request->jits[side], &settings->options[i], &doubt))
            warn(setup, buffer_text(&doubt));
        buffer_free(&doubt);
    }
}

// Whether an option of `side` acts, and has another value on the other side or none.
static bool has_own_option(const struct diff_request *request, enum side side)
{
    const struct jit_settings *settings = &request->settings[side];
    struct buffer doubt = {0};
    bool found = false;
    for (const struct jit_option *option = settings->options;
         !found && option < settings->options + settings->option_count; option++) {
        const char *theirs = jit_settings_find(&request->settings[SIDE_DIFF - side], option->name);
        found = (theirs == NULL || strcmp(theirs, jit_settings_find(settings, option->name)) != 0) &&
                !chosen_jit_doubts_option(&request->jits[side], option, &doubt);
    }
    buffer_free(&doubt);
    return found;
}

static void alert_to_equal_sides(struct diff_setup *setup, const struct diff_request *request)
{
    const struct chosen_jit *jits = request->jits;
    if (jits[SIDE_BASE].jit == NULL || jits[SIDE_DIFF].jit == NULL ||
        strcmp(setup->sides[SIDE_BASE].build, setup->sides[SIDE_DIFF].build) != 0 ||
        has_own_option(request, SIDE_BASE) || has_own_option(request, SIDE_DIFF))
        return;
    diff_setup_alert(
        setup, ALERT_ONLY_TELLS,
        "Both sides are the same JIT with the same options in effect, so it was only compared with itself. %s",
        setup->inputs.count > 1 ? "The inputs were joined, not compared: use 'jitrr diff BASE DIFF' for two recordings."
                                : "Name another JIT or option, or use 'jitrr diff' for two builds of a program.");
}

void alert_to_lean_recording(struct diff_setup *setup)
{
    diff_setup_alert(setup, setup->fail_on_new != 0 ? ALERT_FAILS_GATE : ALERT_ONLY_TELLS,
                     "A recording is lean: it lacks the names of callees and classes, which sites need, and the "
                     "answers that other JITs and options need. Record without --lean.");
}

static void warn_of_idle_alignment(struct diff_setup *setup, const struct diff_request *request)
{
    for (enum side side = 0; !setup->align_loops && side < SIDE_COUNT; side++) {
        if (strcmp(jit_settings_find(&request->settings[side], ALIGN_LOOPS_OPTION), "0") != 0)
            return;
    }
    if (!setup->align_loops && text_list_has(&setup->sides[SIDE_BASE].options, ALIGN_LOOPS_OPTION "=0") !=
                                   text_list_has(&setup->sides[SIDE_DIFF].options, ALIGN_LOOPS_OPTION "=0"))
        warn(setup, "loop alignment is off on both sides anyway; add --align-loops to see what " ALIGN_LOOPS_OPTION
                    "=0 changes");
}

void diff_describe(struct diff_setup *setup, const struct diff_request *request)
{
    describe_jits(setup, request->jits);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        setup->sides[side].subject = must_duplicate("");
        describe_options(setup, request, side);
    }
    alert_to_equal_sides(setup, request);
    if (request->is_lean)
        alert_to_lean_recording(setup);
    warn_of_idle_alignment(setup, request);
    const struct chosen_jit *base = &request->jits[SIDE_BASE];
    if (base->name == NULL && !jit_build_is_local(&base->build) && jit_build_is_local(&request->jits[SIDE_DIFF].build))
        warn(setup, "the base is a stock JIT and the diff is a local build, so the differences include everything that "
                    "sets the two builds apart; name a build without your change with --base");
}

// How a JIT was itself compiled, which it says in a text such as this:
//     RyuJIT built by Clang 20.1.8 targeting unix-x64 (with native PGO)
#include "replay/cost/throughput.h"

#define OPENING "RyuJIT built by "

struct recipe {
    char compiler[64]; // "" when the JIT does not say
    bool has_profile;
    struct identity contents;
};

static struct recipe recipe_of(const char *path)
{
    struct recipe recipe = {0};
    struct buffer file = {0};
    file_read_whole(path, &file, SIZE_MAX);
    const char *bytes = buffer_text(&file);
    const char *text = memmem(bytes, file.size, OPENING, strlen(OPENING));
    const char *end = text != NULL ? strstr(text + strlen(OPENING), " targeting ") : NULL;
    if (end != NULL) {
        text += strlen(OPENING);
        snprintf(recipe.compiler, sizeof recipe.compiler, "%.*s", (int)(end - text), text);
        recipe.has_profile = strstr(end, "(with native PGO)") != NULL;
    }
    recipe.contents = hash_128(bytes, file.size);
    buffer_free(&file);
    return recipe;
}

void alert_to_unlike_builds(struct setup *setup, const struct chosen_jit jits[SIDE_COUNT])
{
    static const char advice[] = "The counts include what that does to the JIT's own code, often some percent, so "
                                 "they do not measure a change of its source. Build both sides alike, with "
                                 "--nopgooptimize.";
    const struct chosen_jit *base_jit = &jits[SIDE_BASE];
    const struct chosen_jit *diff_jit = &jits[SIDE_DIFF];
    if (base_jit->path == NULL || diff_jit->path == NULL)
        return;
    struct recipe base = recipe_of(base_jit->path);
    struct recipe diff = recipe_of(diff_jit->path);
    if (memcmp(&base.contents, &diff.contents, sizeof base.contents) == 0)
        return;
    if (base.has_profile && diff.has_profile)
        setup_alert(setup, ALERT_ONLY_TELLS, "Each JIT was built with native PGO, from a profile of its own. %s",
                    advice);
    else if (base.has_profile || diff.has_profile)
        setup_alert(setup, ALERT_ONLY_TELLS, "The %s JIT was built with native PGO. %s",
                    side_name(base.has_profile ? SIDE_BASE : SIDE_DIFF), advice);
    else if (base.compiler[0] != '\0' && diff.compiler[0] != '\0' && strcmp(base.compiler, diff.compiler) != 0)
        setup_alert(setup, ALERT_ONLY_TELLS, "The base JIT was built by %s, and the diff JIT by %s. %s", base.compiler,
                    diff.compiler, advice);
}

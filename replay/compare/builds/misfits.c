// Ways in which two recordings are not fit to be compared.
#include "replay/compare/builds/recordings.h"
#include "replay/compare/jits/asmdiffs.h"

static void list_texts(struct buffer *text, const struct string_table *table)
{
    for (size_t i = 0; i < table->count && i < 3; i++)
        buffer_printf(text, "%s%s", i > 0 ? ", " : "", table->rows[i]->text);
}

static bool share_a_text(const struct string_table *left, const struct string_table *right)
{
    for (size_t i = 0; i < left->count; i++) {
        if (string_table_find(right, left->rows[i]->text) != NULL)
            return true;
    }
    return false;
}

static void alert_unless_shared(struct setup *setup, const struct string_table *base, const struct string_table *diff,
                                const char *what)
{
    if (share_a_text(base, diff))
        return;
    struct buffer text = {0};
    buffer_printf(&text, "The sides are %s: the base is ", what);
    list_texts(&text, base);
    buffer_printf(&text, ", and the diff is ");
    list_texts(&text, diff);
    setup_alert(setup, ALERT_FAILS_GATE, "%s.", buffer_text(&text));
    buffer_free(&text);
}

static bool knows_feature(const struct catalog *catalog, const char *name)
{
    return layout_constant(catalog->layout, "instruction_set", name) != 0;
}

bool catalogs_differ_in_features(const struct catalog catalogs[SIDE_COUNT], struct buffer *names)
{
    if (catalogs[SIDE_BASE].layout == NULL || catalogs[SIDE_DIFF].layout == NULL)
        return false;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct text_list *own = &catalogs[side].features;
        const struct catalog *other = &catalogs[SIDE_DIFF - side];
        for (size_t i = 0; i < own->count; i++) {
            if (knows_feature(other, own->items[i]) && !text_list_has(&other->features, own->items[i]))
                buffer_printf(names, "%s%s in %s", names->size > 0 ? ", " : "", own->items[i], side_name(side));
        }
    }
    return names->size > 0 || (catalogs[SIDE_BASE].layout == catalogs[SIDE_DIFF].layout &&
                               memcmp(catalogs[SIDE_BASE].feature_bits, catalogs[SIDE_DIFF].feature_bits,
                                      sizeof catalogs->feature_bits) != 0);
}

static bool asked_for_features(const struct setup *setup)
{
    for (const struct side_setup *side = setup->sides; side < setup->sides + SIDE_COUNT; side++) {
        for (size_t i = 0; i < side->options.count; i++) {
            if (strncmp(side->options.items[i], "Enable", strlen("Enable")) == 0 ||
                strstr(side->options.items[i], "BitWidth") != NULL)
                return true;
        }
    }
    return false;
}

static void alert_to_machines(struct setup *setup, const struct catalog catalogs[SIDE_COUNT])
{
    alert_unless_shared(setup, &catalogs[SIDE_BASE].targets, &catalogs[SIDE_DIFF].targets, "for different targets");
    struct buffer names = {0};
    if (share_a_text(&catalogs[SIDE_BASE].targets, &catalogs[SIDE_DIFF].targets) && !asked_for_features(setup) &&
        catalogs_differ_in_features(catalogs, &names))
        setup_alert(setup, ALERT_FAILS_GATE,
                    "The sides were compiled for different CPU features%s%s. Record both on one machine.",
                    names.size > 0 ? ", with only " : "", buffer_text(&names));
    buffer_free(&names);
}

// A side that only gained methods, or only lost them, hides nothing.
static void alert_to_singles(struct setup *setup, const struct catalog catalogs[SIDE_COUNT])
{
    const size_t paired[] = {catalogs[SIDE_BASE].paired_definitions, catalogs[SIDE_DIFF].paired_definitions};
    const size_t single[] = {catalogs[SIDE_BASE].single_definitions, catalogs[SIDE_DIFF].single_definitions};
    if (paired[SIDE_DIFF] > 0 && single[SIDE_BASE] > paired[SIDE_BASE] && single[SIDE_DIFF] > paired[SIDE_DIFF])
        setup_alert(
            setup, ALERT_FAILS_GATE,
            "Most methods have no counterpart, and were not compared: %zu of %zu in base, and %zu of %zu in diff.",
            single[SIDE_BASE], single[SIDE_BASE] + paired[SIDE_BASE], single[SIDE_DIFF],
            single[SIDE_DIFF] + paired[SIDE_DIFF]);
}

static void alert_to_tiers(struct setup *setup, const struct catalog catalogs[SIDE_COUNT])
{
    const struct catalog *diff = &catalogs[SIDE_DIFF];
    size_t paired = 0;
    size_t compared = 0;
    size_t optimized = 0;
    const struct method_entry *debug = NULL;
    for (size_t i = 0; i < diff->methods.count; i++) {
        const struct method_entry *method = diff->methods.rows[i]->value;
        if (method->partner == NULL)
            continue;
        paired++;
        compared += pair_is_comparable(catalogs, method);
        optimized += pair_is_comparable(catalogs, method) &&
                     (tier_is_optimized(method->tier) || tier_is_optimized(method->partner->tier)) &&
                     method->token != 0;
        if ((method->tier == TIER_DEBUG) != (method->partner->tier == TIER_DEBUG))
            debug = method;
    }
    if (paired == 0)
        setup_alert(
            setup, ALERT_IS_ERROR,
            "The sides have nothing in common. Methods pair by the name of their assembly and by their signature.");
    else if (debug != NULL)
        setup_alert(setup, compared == 0 ? ALERT_IS_ERROR : ALERT_FAILS_GATE,
                    "%.*s is a Debug build in %s and a Release build in %s, so its methods were not compared. "
                    "Build both with -c Release.",
                    (int)strcspn(debug->key, "\n"), debug->key, debug->tier == TIER_DEBUG ? "diff" : "base",
                    debug->tier == TIER_DEBUG ? "base" : "diff");
    else if (2 * compared < paired)
        setup_alert(setup, compared == 0 ? ALERT_IS_ERROR : ALERT_FAILS_GATE,
                    "Most methods reached another tier on each side, and were not compared. Record both sides "
                    "alike, or both with --all-methods.");
    else if (optimized == 0)
        setup_alert(setup, ALERT_ONLY_TELLS,
                    "No optimised method was compared. Build with -c Release, and give a short run --all-methods.");
}

void alert_to_unseen_edits(struct setup *setup, const struct method_entry *first, size_t count)
{
    setup_alert(setup, ALERT_FAILS_GATE,
                "%zu changed %s another tier on each side, and so %s not compared. %s is %s in base and %s%s in diff. "
                "Record both sides with --all-methods, or compare the assemblies.",
                count, count == 1 ? "method has" : "methods have", count == 1 ? "was" : "were", first->name,
                tier_name(first->partner->tier), tier_name(first->tier),
                first->tier == first->partner->tier ? " from another loop" : "");
}

void alert_to_misfits(struct setup *setup, const struct catalog catalogs[SIDE_COUNT])
{
    bool has_empty_side = false;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        has_empty_side |= catalogs[side].subjects == 0;
        if (catalogs[side].subjects == 0)
            setup_alert(setup, ALERT_IS_ERROR, "The %s side is empty: it has no method.", side_name(side));
        if (catalogs[side].jits.count > 1)
            setup_warn(setup,
                       "the %s side holds several versions of .NET; of a method that more than one compiled, only "
                       "one compile counts",
                       side_name(side));
    }
    if (has_empty_side)
        return;
    alert_to_tiers(setup, catalogs);
    alert_unless_shared(setup, &catalogs[SIDE_BASE].programs, &catalogs[SIDE_DIFF].programs, "different programs");
    alert_to_singles(setup, catalogs);
    alert_to_machines(setup, catalogs);
    if (catalogs[SIDE_BASE].is_lean || catalogs[SIDE_DIFF].is_lean)
        alert_to_lean_recording(setup);
    if (catalogs[SIDE_BASE].lacks_subjects || catalogs[SIDE_DIFF].lacks_subjects)
        setup_alert(setup, ALERT_ONLY_TELLS,
                    "A recording has format 2, so another literal, static field or table does not show as a "
                    "difference. Record it again to see those.");
}

void alert_to_other_jit(struct setup *setup, const struct chosen_jit *jit, const struct catalog *catalog,
                        enum side side)
{
    for (; jit != NULL && jit->path != NULL; jit = jit->next) {
        bool is_same_version = string_table_find(&catalog->jits, jit->build.version) != NULL;
        if (!catalog_was_made_by(catalog, jit))
            setup_alert(setup, ALERT_FAILS_GATE,
                        "The JIT that made the %s side is not at hand, so the code shown is that of %s%s.",
                        side_name(side), is_same_version ? "another build of " : "", jit->build.version);
    }
}

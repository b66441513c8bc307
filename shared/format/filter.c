#include "shared/format/filter.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "shared/base/name_glob.h"
#include "shared/format/method_name.h"
#include "shared/format/origin.h"

#define OPTIMIZED "optimized"

static const char *next_term(const struct filter *filter, const char *term)
{
    size_t offset = term ? (size_t)(term - filter->terms) + strlen(term) + 1 : 0;
    return offset < filter->size ? filter->terms + offset : NULL;
}

static const char *option_name(char kind)
{
    return kind == FILTER_METHOD     ? "--method"
           : kind == FILTER_EXCLUDE  ? "--exclude"
           : kind == FILTER_ASSEMBLY ? "--assembly"
           : kind == FILTER_TIER     ? "--tier"
           : kind == FILTER_PROCESS  ? "--process"
                                     : "--inlinee";
}

static bool is_same_word(const char *left, const char *right)
{
    for (;; left++, right++) {
        left += strspn(left, " -_");
        right += strspn(right, " -_");
        if (tolower((unsigned char)*left) != tolower((unsigned char)*right))
            return false;
        if (*left == '\0')
            return true;
    }
}

static uint32_t tiers_named(const char *name)
{
    bool optimized = is_same_word(name, OPTIMIZED) || is_same_word(name, "optimised");
    uint32_t tiers = 0;
    for (enum tier tier = TIER_0; tier < TIER_COUNT; tier++)
        if (optimized ? tier_is_optimized(tier) : is_same_word(name, tier_name(tier)))
            tiers |= 1U << tier;
    return tiers;
}

static bool refuse_tier(const char *name, struct error *error)
{
    char known[sizeof error->text / 2] = "";
    for (enum tier tier = TIER_0; tier < TIER_COUNT; tier++)
        snprintf(known + strlen(known), sizeof known - strlen(known), "%s, ", tier_name(tier));
    return error_set(error, "unknown tier '%.100s': the tiers are %sand '" OPTIMIZED "' for all that optimise", name,
                     known);
}

bool filter_add(struct filter *filter, enum filter_kind kind, const char *text, struct error *error)
{
    if (text[0] == '\0' || strchr(text, '\n') != NULL)
        return error_set(error, "%s needs one line of text", option_name((char)kind));
    uint32_t tiers = kind == FILTER_TIER ? tiers_named(text) : 0;
    if (kind == FILTER_TIER && tiers == 0)
        return refuse_tier(text, error);
    size_t text_size = strlen(text) + 1;
    char *terms = realloc(filter->terms, filter->size + 1 + text_size);
    if (terms == NULL)
        return error_set(error, "out of memory");
    terms[filter->size] = (char)kind;
    memcpy(terms + filter->size + 1, text, text_size);
    *filter = (struct filter){terms, filter->size + 1 + text_size, filter->tiers | tiers};
    return true;
}

void filter_free(struct filter *filter)
{
    free(filter->terms);
    *filter = (struct filter){0};
}

bool filter_is_empty(const struct filter *filter)
{
    return filter->size == 0;
}

const char *filter_next(const struct filter *filter, enum filter_kind kind, const char *text)
{
    const char *term = next_term(filter, text != NULL ? text - 1 : NULL);
    while (term != NULL && term[0] != (char)kind)
        term = next_term(filter, term);
    return term != NULL ? term + 1 : NULL;
}

bool filter_has(const struct filter *filter, enum filter_kind kind)
{
    return filter_next(filter, kind, NULL) != NULL;
}

static bool takes_text(const struct filter *filter, enum filter_kind kind, const char *text,
                       bool (*matches)(const char *glob, const char *text))
{
    for (const char *glob = NULL; (glob = filter_next(filter, kind, glob)) != NULL;)
        if (matches(glob, text))
            return true;
    return !filter_has(filter, kind);
}

bool filter_takes_inlinee(const struct filter *filter, const char *name)
{
    return takes_text(filter, FILTER_INLINEE, name, glob_matches_method_or_body);
}

bool filter_excludes(const struct filter *filter, const char *name)
{
    return filter_has(filter, FILTER_EXCLUDE) && takes_text(filter, FILTER_EXCLUDE, name, glob_matches_method_or_body);
}

bool filter_takes_method(const struct filter *filter, const char *name)
{
    return takes_text(filter, FILTER_METHOD, name, glob_matches_method_or_body) && !filter_excludes(filter, name);
}

bool filter_may_take_method(const struct filter *filter, const char *short_name)
{
    return takes_text(filter, FILTER_METHOD, short_name, glob_may_match_method);
}

bool filter_takes_assembly(const struct filter *filter, const char *assembly)
{
    return takes_text(filter, FILTER_ASSEMBLY, assembly, glob_matches_assembly);
}

bool filter_takes_tier(const struct filter *filter, enum tier tier)
{
    return filter->tiers == 0 || ((unsigned)tier < TIER_COUNT && (filter->tiers & (1U << tier)) != 0);
}

const char *filter_process_id(const struct notes *notes, char text[PROCESS_ID_TEXT_SIZE])
{
    uint32_t id = notes_origin(notes).process_id;
    snprintf(text, PROCESS_ID_TEXT_SIZE, id != 0 ? "%u" : "%08x",
             id != 0 ? id : (uint32_t)(notes->header.run_id >> 32));
    return text;
}

static bool takes_process(const struct filter *filter, const struct notes *notes)
{
    char id[PROCESS_ID_TEXT_SIZE];
    return takes_text(filter, FILTER_PROCESS, notes_text(notes, NOTE_ENTRY_ASSEMBLY), glob_matches_assembly) ||
           takes_text(filter, FILTER_PROCESS, filter_process_id(notes, id), glob_matches_assembly);
}

static bool names_inlinee(const struct filter *filter, const struct notes *notes)
{
    uint64_t method;
    struct method_name name;
    for (struct span rest = notes->sections[NOTE_METHOD_NAMES]; method_names_next(&rest, &method, &name);)
        if (filter_takes_inlinee(filter, name.text))
            return true;
    return !filter_has(filter, FILTER_INLINEE);
}

bool filter_takes(const struct filter *filter, const struct notes *notes)
{
    return filter_takes_tier(filter, notes->header.tier) && takes_process(filter, notes) &&
           names_inlinee(filter, notes) && filter_takes_assembly(filter, notes_text(notes, NOTE_ASSEMBLY)) &&
           filter_takes_method(filter, notes_text(notes, NOTE_METHOD_NAME));
}

const char *filter_describe(const struct filter *filter, char *text, size_t size)
{
    text[0] = '\0';
    for (const char *term = next_term(filter, NULL); term != NULL; term = next_term(filter, term)) {
        size_t used = strlen(text);
        snprintf(text + used, size - used, "%s%s '%s'", used ? " " : "", option_name(term[0]), term + 1);
    }
    return text;
}

// Which rules cover a site.
#include "replay/explain/rules/rules.h"

struct module_rules *rulebook_frame(struct rulebook *book, const struct frame *frame)
{
    return rulebook_module(
        book, &(struct method_definition){frame->method, frame->token, frame->module, frame->assembly, ""});
}

// A site that is only beside a line, as a closure is, is reported on it. So it is allowed there, but it is not what a
// rule for that line forbids.
enum coverage cover_site(struct cover cover, const struct module_rules *module, const struct explanation *explanation,
                         struct il_range range, const struct site *site)
{
    if (!cover.rule->is_for_method && sources_calls_base(module->symbols, explanation, range, site))
        return COVERS_NOT;
    if (cover.is_whole || site->kind == SITE_UNOPTIMIZED)
        return COVERS_SURELY;
    if (site->in_prolog && !cover.rule->allows)
        return COVERS_NOT;
    range = site->in_prolog ? (struct il_range){0, 0, 0} : range;
    struct nearby_statements near = sources_statements(module->symbols, explanation, range, site);
    uint32_t covered = 0, count = near.count;
    LIST_EACH (each, near)
        covered += rule_covers_point(cover.rule, each->point) && (cover.rule->allows || !each->is_beside);
    LIST_FREE(near);
    return covered == 0 ? COVERS_NOT : covered < count ? COVERS_PERHAPS : COVERS_SURELY;
}

// The rule that is nearest to the site is kept: an inlinee's before its caller's, and a line's before its method's.
static void add_allowances(struct allowances *allowances, const struct explanation *explanation, struct il_range range,
                           const struct site *site)
{
    const struct frame *frame = &explanation->frames[range.frame];
    const struct module_rules *module = rulebook_frame(allowances->book, frame);
    struct covers covers = rules_of_method(module, frame->token);
    for (uint32_t i = covers.count; i-- > 0;) {
        struct rule *rule = covers.items[i].rule;
        if (!rule->allows || cover_site(covers.items[i], module, explanation, range, site) != COVERS_SURELY)
            continue;
        unsigned kinds = rule->kinds;
        if (site_change_kind(site) == CHANGE_INDIRECT_CALL && kinds & 1U << CHANGE_CALL)
            kinds |= 1U << CHANGE_INDIRECT_CALL;
        for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
            if (kinds & 1U << kind && allowances->rules[kind] == NULL)
                allowances->rules[kind] = rule;
    }
}

// A site that stands for two lines must be allowed on both, so the rule of each is needed.
static void add_merged_allowances(struct allowances *allowances, const struct explanation *explanation,
                                  struct il_range range, const struct site *site)
{
    struct allowances lines[] = {*allowances, *allowances};
    add_allowances(&lines[0], explanation, range, site);
    add_allowances(&lines[1], explanation, site->twins, site);
    for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        allowances->rules[kind] = lines[1].rules[kind] != NULL ? lines[0].rules[kind] : NULL;
        for (size_t i = 0; i < COUNT_OF(lines) && lines[0].rules[kind] != lines[1].rules[kind]; i++)
            if (lines[i].rules[kind] != NULL)
                lines[i].rules[kind]->is_needed = true;
    }
}

static const void *kept(struct rulebook *book, const void *item, size_t size)
{
    return memcpy(rulebook_allocate(book, 1, size), item, size);
}

void rulebook_remark(struct rulebook *book, const struct explanation *explanation)
{
    if (book == NULL || book->symbols == NULL)
        return;
    bool allows = false;
    for (uint32_t i = 0; i < explanation->frame_count; i++)
        allows |= rulebook_frame(book, &explanation->frames[i])->allows;
    bool keeps_lines = book->is_for_check && rulebook_frame(book, explanation->frames)->symbols != NULL;
    const struct allowances none = {.book = book};
    for (struct site *site = explanation->sites; site < explanation->sites + explanation->site_count; site++) {
        struct allowances allowances = none;
        if (allows && site->place.owner.frame != NO_FRAME && site->place.owner.frame != site->place.within.frame)
            add_allowances(&allowances, explanation, site->place.owner, site);
        for (struct il_range range = site->place.within; allows && range.frame != NO_FRAME;
             range = range_in_parent(explanation, range)) {
            if (range.frame == 0 && site->twins.last != 0)
                add_merged_allowances(&allowances, explanation, range, site);
            else
                add_allowances(&allowances, explanation, range, site);
        }
        if (allows && memcmp(&allowances, &none, sizeof none) != 0)
            site->remarks.allowances = kept(book, &allowances, sizeof allowances);
        struct source_place line;
        if (keeps_lines && sources_find_site(book->symbols, explanation, site, &line))
            site->remarks.line = kept(book, &line, sizeof line);
    }
}

struct remarks remarks_within(struct remarks call, struct remarks site)
{
    site.line = site.line != NULL ? site.line : call.line;
    if (call.allowances == NULL || site.allowances == NULL) {
        site.allowances = site.allowances != NULL ? site.allowances : call.allowances;
        return site;
    }
    struct allowances both = *site.allowances;
    for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        both.rules[kind] = both.rules[kind] != NULL ? both.rules[kind] : call.allowances->rules[kind];
    if (memcmp(&both, site.allowances, sizeof both) != 0)
        site.allowances = kept(both.book, &both, sizeof both);
    return site;
}

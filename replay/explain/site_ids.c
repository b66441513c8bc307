// Names each site by what it is, and not by its line or offset, so that an edit elsewhere leaves the name alone.
#include <ctype.h>

#include "replay/explain/code/stable.h"
#include "shared/base/hash.h"

// The compiler numbers a lambda by its method, which moves, and then among that method's own: <Sum>b__6_1.
static void append_lambda_number(struct buffer *text, const char *name)
{
    const char *end = name + strcspn(name, "(");
    const char *start = end;
    while (start > name && isdigit((unsigned char)start[-1]))
        start--;
    buffer_append(text, start, (size_t)(end - start));
}

static bool is_pinned(const struct site *site)
{
    const struct il_range *at = &site->place.owner;
    return at->frame != NO_FRAME && at->first != NO_OFFSET && at->first == at->last;
}

// Equal sites of one frame, in the order of the IL.
static int by_place(const void *left_item, const void *right_item)
{
    const struct site *left = *(struct site *const *)left_item;
    const struct site *right = *(struct site *const *)right_item;
    int order =
        left->id != right->id ? ORDER(left->id, right->id) : ORDER(holder_of(&left->place), holder_of(&right->place));
    if (order == 0)
        order = ORDER(left->place.owner.first, right->place.owner.first);
    return order != 0 ? order : ORDER(left->offset, right->offset);
}

void explanation_identify_sites(const struct explanation *explanation)
{
    LIST(struct site *) sites = {0};
    struct buffer text = {0};
    for (struct site *site = explanation->sites; site < explanation->sites + explanation->site_count; site++) {
        const struct frame *owner = &explanation->frames[holder_of(&site->place)];
        text.size = 0;
        buffer_printf(&text, "%s\n%s\n", owner->assembly,
                      site->kind == SITE_CALL ? "call" : change_kind_names[site_change_kind(site)]);
        stable_name_append(&text, site->name, strlen(site->name));
        stable_name_append(&text, owner->name, strlen(owner->name));
        append_lambda_number(&text, owner->name);
        site->id = hash_64(text.bytes, text.size);
        LIST_ADD(sites) = site;
    }
    LIST_SORT(sites, by_place);
    struct site last = {0};
    uint64_t order = 0;
    LIST_EACH (each, sites) {
        struct site *site = *each;
        // Copies of one operation, as in a cloned loop, are one site.
        bool is_copy = is_pinned(site) && is_pinned(&last) && site->place.owner.first == last.place.owner.first;
        order = site->id != last.id || holder_of(&site->place) != holder_of(&last.place) ? 0 : order + !is_copy;
        last = *site;
        site->id = hash_pair(site->id, order);
    }
    LIST_FREE(sites);
    buffer_free(&text);
}

// The copy that runs most often comes first.
static int by_identity(const void *left, const void *right)
{
    const struct site *a = *(const struct site *const *)left, *b = *(const struct site *const *)right;
    return a->id != b->id                                 ? ORDER(a->id, b->id)
           : holder_of(&a->place) != holder_of(&b->place) ? ORDER(holder_of(&a->place), holder_of(&b->place))
           : a->how_often != b->how_often                 ? ORDER(b->how_often, a->how_often)
                                                          : ORDER(a, b);
}

static int by_address(const void *left, const void *right)
{
    return ORDER(*(const struct site *const *)left, *(const struct site *const *)right);
}

struct distinct_sites explanation_distinct_sites(const struct explanation *explanation, bool by_operation)
{
    struct distinct_sites sites = {0};
    for (const struct site *site = explanation->sites; site < explanation->sites + explanation->site_count; site++)
        if (!site->only_throws && !site->in_slow_copy)
            LIST_ADD(sites) = site;
    LIST_SORT(sites, by_identity);
    uint32_t kept = 0;
    LIST_EACH (site, sites) {
        const struct site *last = sites.items[kept > 0 ? kept - 1 : 0];
        if (kept == 0 || last->id != (*site)->id || holder_of(&last->place) != holder_of(&(*site)->place))
            sites.items[kept++] = *site;
    }
    sites.count = kept;
    for (uint32_t i = 0; by_operation && i < kept; i++) {
        const struct site *site = sites.items[i];
        for (uint32_t more = 0; more < site->merged; more++)
            LIST_ADD(sites) = site;
    }
    LIST_SORT(sites, by_address);
    return sites;
}

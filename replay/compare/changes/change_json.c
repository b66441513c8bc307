// A site that is new or gone, as reports have it.
#include "replay/compare/changes/account.h"
#include "shared/support/text.h"

static json_t *site_text(const struct site *site, const char *was, enum side side)
{
    struct buffer text = {0};
    bool is_direct = site->dispatch == DISPATCH_DIRECT;
    if (site->kind == SITE_RANGE_CHECK)
        buffer_printf(&text, "range check");
    else if (site->kind == SITE_ALLOCATION)
        buffer_printf(&text, "%s%s%s", site->form == ALLOCATES_BOX ? "box" : "allocation",
                      site->name[0] != '\0' ? " of " : "", site->name);
    else
        buffer_printf(&text, "%s%scall to %.*s, %s %s", is_direct ? "" : dispatch_name(site->dispatch),
                      is_direct ? "" : " ", (int)strcspn(site->name, "("),
                      site->name[0] != '\0' ? site->name : "a method", side == SIDE_DIFF ? "no longer" : "now", was);
    if (site->kind == SITE_CALL && side == SIDE_DIFF && site->reason[0] != '\0')
        buffer_printf(&text, " (%s%s)", site->reason_is_of_guess ? "the likeliest target: " : "", site->reason);
    json_t *string = json_safe_text(buffer_text(&text));
    buffer_free(&text);
    return string;
}

json_t *change_json(const struct explanation *explanation, const struct site *site, const char *was, enum side side,
                    struct symbols *symbols)
{
    bool is_direct = site->dispatch == DISPATCH_DIRECT;
    enum change_kind kind = site->kind == SITE_ALLOCATION    ? CHANGE_ALLOCATION
                            : site->kind == SITE_RANGE_CHECK ? CHANGE_RANGE_CHECK
                            : is_direct                      ? CHANGE_CALL
                                                             : CHANGE_INDIRECT_CALL;
    json_t *object = json_pack("{ss so}", "kind", change_kind_names[kind], "text", site_text(site, was, side));
    json_t *own = site_to_json(symbols, explanation, site);
    // The same site in another caller must read the same.
    static const char *const keys[] = {"method", "file",   "line",     "il_offset", "type",
                                       "form",   "callee", "dispatch", "reason"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        json_object_set(object, keys[i], json_object_get(own, keys[i]));
    json_object_update(object, json_object_get(own, "near"));
    if (json_text(object, "method")[0] == '\0')
        json_object_set_new(object, "method", json_safe_text(explanation->frames[site->place.within.frame].name));
    json_decref(own);
    return object;
}

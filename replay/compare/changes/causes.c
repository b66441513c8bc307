// Why the code of a pair differs.
#include <inttypes.h>

#include "replay/compare/changes/account.h"
#include "shared/support/text.h"

struct mark_text {
    char text[sizeof "0123456789abcdef"];
};

static struct mark_text mark_text(uint64_t mark)
{
    struct mark_text text;
    snprintf(text.text, sizeof text.text, "%" PRIx64, mark);
    return text;
}

void circumstances_add_edit(struct circumstances *circumstances, uint64_t mark)
{
    string_table_add(&circumstances->edited, mark_text(mark).text);
}

static void add_cause(json_t *causes, const char *kind, const char *text)
{
    json_array_append_new(causes, json_pack("{ss ss}", "kind", kind, "text", text));
}

static void add_edit(json_t *causes, const char *name, bool is_own)
{
    json_t *method = json_safe_text(name);
    for (size_t i = 0; i < json_array_size(causes); i++) {
        if (json_equal(json_object_get(json_array_get(causes, i), "method"), method)) {
            json_decref(method);
            return;
        }
    }
    json_t *text =
        is_own ? json_string("its own IL") : json_sprintf("the IL of its inlinee %s", json_string_value(method));
    json_array_append_new(causes,
                          json_pack("{ss so so}", "kind", is_own ? "il" : "inlinee", "text", text, "method", method));
}

// A callee that only this side inlines. Returns its name as the other side spells it if its IL differs there, or NULL.
static const char *find_edited_callee(const struct account *own, uint32_t frame, const struct account *other,
                                      const struct circumstances *circumstances)
{
    uint64_t mark = own->frame_marks[frame].whole;
    bool is_edited = string_table_find(&circumstances->edited, mark_text(mark).text) != NULL;
    for (uint32_t i = 0; i < other->explanation.site_count; i++) {
        const struct site *call = &other->explanation.sites[i];
        if (call->kind == SITE_CALL && other->site_marks[i].whole == mark &&
            (is_edited || (call->il_hash != 0 && call->il_hash != own->explanation.frames[frame].il_hash)))
            return call->name;
    }
    return is_edited ? own->explanation.frames[frame].name : NULL;
}

static void add_edits(json_t *causes, const struct account accounts[SIDE_COUNT],
                      const struct circumstances *circumstances)
{
    const struct account *diff = &accounts[SIDE_DIFF];
    for (uint32_t i = 0; i < diff->explanation.frame_count; i++) {
        if (diff->is_edited[i] ||
            (diff->partners[i] == NO_FRAME && find_edited_callee(diff, i, &accounts[SIDE_BASE], circumstances) != NULL))
            add_edit(causes, diff->explanation.frames[i].name, i == 0);
    }
    const struct account *base = &accounts[SIDE_BASE];
    for (uint32_t i = 1; i < base->explanation.frame_count; i++) {
        const char *name = base->partners[i] == NO_FRAME ? find_edited_callee(base, i, diff, circumstances) : NULL;
        if (name != NULL)
            add_edit(causes, name, false);
    }
}

static bool has_profile(const struct account *account)
{
    for (uint32_t i = 0; i < account->explanation.frame_count; i++) {
        if (account->explanation.frames[i].has_profile)
            return true;
    }
    return false;
}

// No profile makes a callee unfit for inlining everywhere; an attribute does.
static bool has_lasting_refusal(const json_t *sites)
{
    for (size_t i = 0; i < json_array_size(sites); i++) {
        if (strcmp(json_text(json_array_get(sites, i), "reason"), CACHED_REFUSAL) == 0)
            return true;
    }
    return false;
}

// With the same IL and the same JIT. Returns whether the cause may differ between two runs of one program.
static bool add_other_cause(json_t *changes, const struct account accounts[SIDE_COUNT], bool same_program,
                            enum tier tier, bool initializes_otherwise)
{
    json_t *causes = json_object_get(changes, "causes");
    const json_t *sites = json_object_get(changes, "new");
    bool is_tiered = tier != TIER_FULL_OPTS;
    if (is_tiered && tier_is_optimized(tier) &&
        (has_profile(&accounts[SIDE_BASE]) || has_profile(&accounts[SIDE_DIFF])) &&
        (same_program || !has_lasting_refusal(sites))) {
        add_cause(causes, "profile", "the profile");
        return true;
    }
    // As for a method of the framework, between two builds of a program.
    bool is_same_code = memcmp(&accounts[SIDE_BASE].explanation.frames->module.id,
                               &accounts[SIDE_DIFF].explanation.frames->module.id, sizeof(struct guid)) == 0;
    bool has_new_sites = json_array_size(sites) > 0;
    if (initializes_otherwise || (same_program && (is_tiered || !has_new_sites)) ||
        (is_same_code && is_tiered && !has_new_sites)) {
        add_cause(causes, "class_state", "the state of a class");
        return same_program || is_tiered;
    }
    add_cause(causes, "declarations", "the types, fields, methods or strings that the IL names");
    return false;
}

void accounts_add_causes(json_t *changes, const struct account accounts[SIDE_COUNT],
                         const struct circumstances *circumstances, enum tier tier, bool initializes_otherwise)
{
    json_t *causes = json_array();
    json_object_set_new(changes, "causes", causes);
    // A dynamic method is in no assembly, and may differ in the same program.
    if (circumstances != NULL && (!circumstances->same_program || accounts[SIDE_DIFF].explanation.frames[0].token == 0))
        add_edits(causes, accounts, circumstances);
    if (circumstances == NULL || circumstances->jit_differs)
        add_cause(causes, "jit", "the JIT, its options or its target");
    else if (json_array_size(causes) == 0 &&
             add_other_cause(changes, accounts, circumstances->same_program, tier, initializes_otherwise))
        json_object_set_new(changes, "profile_only", json_true());
}

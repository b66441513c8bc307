// Why the code of a pair differs.
#include <inttypes.h>

#include "replay/compare/changes/marked_explanation.h"

struct mark_text {
    char text[sizeof "0123456789abcdef"];
};

static struct mark_text mark_text(uint64_t mark)
{
    struct mark_text text;
    snprintf(text.text, sizeof text.text, "%" PRIx64, mark);
    return text;
}

void circumstances_add_edit(struct circumstances *circumstances, const struct edit *edit)
{
    struct mark mark = mark_of(edit->definition.signature, NULL);
    struct string_row *row = string_table_add(&circumstances->edited, mark_text(mark.definition).text);
    *(struct edit *)string_row_value(row, sizeof *edit) = *edit;
}

void circumstances_add_other_subjects(struct circumstances *circumstances, const char *signature)
{
    string_table_add(&circumstances->other_subjects, mark_text(mark_of(signature, NULL).definition).text);
}

const struct edit *circumstances_find_edit(const struct circumstances *circumstances, struct mark mark)
{
    const struct string_row *row = string_table_find(&circumstances->edited, mark_text(mark.definition).text);
    return row != NULL ? row->value : NULL;
}

static void add_edit(struct explained_pair *pair, const char *name, bool is_own)
{
    const char *method = result_text(pair->result, name);
    LIST_EACH (cause, pair->changes->causes) {
        if (strcmp(cause->method, method) == 0)
            return;
    }
    LIST_ADD(pair->changes->causes) = (struct cause){is_own ? CAUSE_IL : CAUSE_INLINEE, method};
}

// A callee that only this side inlines. Returns its name as the other side spells it if its IL differs there, or NULL.
static const char *find_edited_callee(const struct marked_explanation *own, uint32_t frame,
                                      const struct marked_explanation *other, const struct circumstances *circumstances)
{
    uint64_t mark = own->frame_marks[frame].whole;
    const struct edit *edit = circumstances_find_edit(circumstances, own->frame_marks[frame]);
    bool is_edited = edit != NULL && edit->has_other_il;
    for (uint32_t i = 0; i < other->explanation.site_count; i++) {
        const struct site *call = &other->explanation.sites[i];
        if (call->kind == SITE_CALL && other->site_marks[i].whole == mark &&
            (is_edited || (call->il_hash != 0 && call->il_hash != own->explanation.frames[frame].il_hash)))
            return call->name;
    }
    return is_edited ? own->explanation.frames[frame].name : NULL;
}

static void add_edits(struct explained_pair *pair, const struct circumstances *circumstances)
{
    const struct marked_explanation *sides = pair->sides;
    const struct marked_explanation *diff = &sides[SIDE_DIFF];
    for (uint32_t i = 0; i < diff->explanation.frame_count; i++) {
        if (diff->is_edited[i] ||
            (diff->partners[i] == NO_FRAME && find_edited_callee(diff, i, &sides[SIDE_BASE], circumstances) != NULL))
            add_edit(pair, diff->explanation.frames[i].name, i == 0);
    }
    const struct marked_explanation *base = &sides[SIDE_BASE];
    for (uint32_t i = 1; i < base->explanation.frame_count; i++) {
        const char *name = base->partners[i] == NO_FRAME ? find_edited_callee(base, i, diff, circumstances) : NULL;
        if (name != NULL)
            add_edit(pair, name, false);
    }
}

// An edit that changed only tokens, such as to another literal. The JIT need not look at every token in every compile,
// so this only tells why code differs, and never that it does.
static void add_edits_of_tokens(struct explained_pair *pair, const struct circumstances *circumstances)
{
    const struct marked_explanation *diff = &pair->sides[SIDE_DIFF];
    for (uint32_t i = 0; i < diff->explanation.frame_count; i++)
        if (string_table_find(&circumstances->other_subjects, mark_text(diff->frame_marks[i].definition).text) != NULL)
            add_edit(pair, diff->explanation.frames[i].name, i == 0);
}

static bool has_profile(const struct marked_explanation *marked)
{
    for (uint32_t i = 0; i < marked->explanation.frame_count; i++) {
        if (marked->explanation.frames[i].has_profile)
            return true;
    }
    return false;
}

// No profile makes a callee unfit for inlining everywhere; an attribute does.
static bool has_lasting_refusal(const struct change_list *sites)
{
    LIST_EACH (site, *sites) {
        if (strcmp(site->reason, CACHED_REFUSAL) == 0)
            return true;
    }
    return false;
}

// With the same IL and the same JIT.
static enum cause_kind other_cause(const struct explained_pair *pair, bool same_program, bool is_tiered,
                                   struct symptoms symptoms)
{
    if (symptoms.declares_otherwise)
        return CAUSE_DECLARATIONS;
    const struct marked_explanation *base = &pair->sides[SIDE_BASE];
    const struct marked_explanation *diff = &pair->sides[SIDE_DIFF];
    const struct change_list *new_sites = &pair->changes->sites[SIDE_DIFF];
    if (is_tiered && tier_is_optimized(symptoms.tier) && (has_profile(base) || has_profile(diff)) &&
        (same_program || !has_lasting_refusal(new_sites)))
        return CAUSE_PROFILE;
    // As for a method of the framework, between two builds of a program.
    bool is_same_code = guid_equal(&base->explanation.frames->module.id, &diff->explanation.frames->module.id);
    if (symptoms.initializes_otherwise || (same_program && (is_tiered || new_sites->count == 0)) ||
        (is_same_code && is_tiered && new_sites->count == 0))
        return CAUSE_CLASS_STATE;
    return CAUSE_DECLARATIONS;
}

void explained_pair_find_causes(struct explained_pair *pair, const struct circumstances *circumstances,
                                struct symptoms symptoms)
{
    struct changes *changes = pair->changes;
    // Its place had other IL, though its partner has the same.
    if (symptoms.is_swapped)
        add_edit(pair, pair->sides[SIDE_DIFF].explanation.frames[0].name, true);
    // A dynamic method is in no assembly, and may differ in the same program.
    if (circumstances != NULL &&
        (!circumstances->same_program || pair->sides[SIDE_DIFF].explanation.frames[0].token == 0))
        add_edits(pair, circumstances);
    if (circumstances == NULL || circumstances->jit_differs) {
        LIST_ADD(changes->causes) = (struct cause){CAUSE_JIT, ""};
    } else if (symptoms.has_same_code && changes->causes.count == 0) {
        LIST_ADD(changes->causes) = (struct cause){CAUSE_CALLEE, ""};
    } else if (changes->causes.count == 0) {
        bool is_tiered = !circumstances->is_whole && symptoms.tier != TIER_FULL_OPTS;
        enum cause_kind kind = other_cause(pair, circumstances->same_program, is_tiered, symptoms);
        if (kind == CAUSE_DECLARATIONS)
            add_edits_of_tokens(pair, circumstances);
        if (changes->causes.count == 0 || symptoms.declares_otherwise)
            LIST_ADD(changes->causes) = (struct cause){kind, ""};
        changes->profile_only = kind != CAUSE_DECLARATIONS && (circumstances->same_program || is_tiered);
    }
}

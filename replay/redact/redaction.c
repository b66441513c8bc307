#include "replay/redact/redaction.h"

#include "replay/redact/rewrite.h"
#include "shared/support/text.h"

enum {
    JIT_LIMIT = 2,
    SHARED_CONSTANT_SIZE = 8, // the least that a JIT keeps in a register for another use
};

struct search {
    struct redaction *redaction;
    struct rewrite rewrite;
    size_t side_count;
    struct rehearsal_setup setups[JIT_LIMIT];
    struct rehearsal standards[JIT_LIMIT]; // that each JIT is held to
    bool numbers_may_differ;
    bool has_failed;
    struct error *error;
};

static bool codes_differ(const struct search *search, const struct rehearsal *rehearsals)
{
    return search->side_count > 1 && !rehearsals_agree(&rehearsals[0], &rehearsals[1], false);
}

// Beside a JIT that makes no code, it does not matter what code the good one makes.
static bool meets_standard(const struct search *search, size_t side, const struct rehearsal *rehearsal)
{
    if (side > 0 && search->standards[0].ending != REHEARSAL_COMPILED)
        return rehearsal->ending == REHEARSAL_COMPILED;
    return rehearsals_agree(&search->standards[side], rehearsal, search->numbers_may_differ);
}

// Whether the context, with the edits that are made, does as the original did.
static bool holds(struct search *search)
{
    struct buffer *bytes = &search->redaction->context;
    rewrite_context(&search->rewrite, bytes);
    struct context context;
    struct rehearsal rehearsals[JIT_LIMIT];
    search->has_failed |= !context_open(&context, bytes->bytes, bytes->size, CHECK_EVERYTHING, search->error);
    for (size_t side = 0; side < search->side_count; side++) {
        search->has_failed = search->has_failed ||
                             !rehearsal_run(&search->setups[side], &context, NULL, &rehearsals[side], search->error);
        if (search->has_failed || !meets_standard(search, side, &rehearsals[side]))
            return false;
    }
    if (codes_differ(search, search->standards) != codes_differ(search, rehearsals))
        return false;
    // Listings have names in them.
    memcpy(search->standards, rehearsals, search->side_count * sizeof *rehearsals);
    return true;
}

static bool try_edits(struct search *search, struct edit **edits, size_t count)
{
    for (size_t i = 0; i < count; i++)
        edits[i]->is_made = true;
    bool is_sound = holds(search);
    for (size_t i = 0; i < count; i++)
        edits[i]->is_made = is_sound;
    return is_sound;
}

// For edits that cannot all be made.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the logarithm of their number.
static void sift(struct search *search, struct edit **edits, size_t count)
{
    if (count == 1) {
        while (search->numbers_may_differ && !edits[0]->is_made && ++edits[0]->attempt < VALUE_ATTEMPTS)
            try_edits(search, edits, 1);
        return;
    }
    size_t half = count / 2;
    bool is_first_sound = try_edits(search, edits, half);
    if (!is_first_sound && !search->has_failed)
        sift(search, edits, half);
    if ((is_first_sound || !try_edits(search, edits + half, count - half)) && !search->has_failed)
        sift(search, edits + half, count - half);
}

static size_t common_size(const struct buffer *left, const struct buffer *right)
{
    size_t size = 0;
    while (size < left->size && size < right->size && left->bytes[size] == right->bytes[size])
        size++;
    return size;
}

// The code loads the common beginning of several texts once, so they can only change together.
static void try_with_those_alike(struct search *search, struct edit **edits, size_t count)
{
    struct edit_list alike = {0};
    for (size_t i = 0; i < count; i++) {
        size_t size = common_size(&edits[0]->subject, &edits[i]->subject);
        if (edits[i]->is_made || edits[i]->kind != edits[0]->kind || size < SHARED_CONSTANT_SIZE)
            continue;
        edits[i]->model = edits[0];
        edits[i]->shared_size = size;
        LIST_ADD(alike) = edits[i];
    }
    if (alike.count > 1)
        try_edits(search, alike.items, alike.count);
    LIST_FREE(alike);
}

static bool make_edits(struct search *search, enum edit_kind first, enum edit_kind last)
{
    rewrite_context(&search->rewrite, &search->redaction->context);
    struct edit_list chosen = {0};
    for (enum edit_kind kind = first; kind <= last; kind++) {
        LIST_EACH (each, search->rewrite.edits.all) {
            struct edit *edit = *each;
            if (edit->kind == EDIT_NUMBER && search->redaction->keeps_numbers)
                edit->reason = "you asked to keep the IL's numbers";
            if (edit->kind == kind && edit->is_met && edit->reason == NULL)
                LIST_ADD(chosen) = edit;
        }
    }
    if (chosen.count > 0 && !try_edits(search, chosen.items, chosen.count)) {
        if (holds(search))
            sift(search, chosen.items, chosen.count);
        else if (!search->has_failed)
            search->has_failed = !error_set(search->error, "it does not replay the same way twice");
    }
    for (size_t i = 0; search->numbers_may_differ && i < chosen.count; i++)
        if (!chosen.items[i]->is_made)
            try_with_those_alike(search, chosen.items + i, chosen.count - i);
    LIST_FREE(chosen);
    return !search->has_failed;
}

// Another JIT than the recording's may need other answers, so only the user can choose one.
static enum redaction_ending judge_original(const struct redaction *redaction, const struct chosen_jit *jit,
                                            const struct context *context, const struct rehearsal *rehearsal,
                                            struct error *error)
{
    const struct notes *notes = &context->notes;
    bool is_recorder = chosen_jit_is_recorder(jit, notes);
    bool had_ended = notes->header.ending == ENDING_RETURNED || notes->header.ending == ENDING_THREW;
    bool has_ended = rehearsal->ending == REHEARSAL_COMPILED;
    enum redaction_ending ending = REDACTED;
    if (rehearsal->ending == REHEARSAL_MISSED) {
        error_set(error, "the JIT asks what was not recorded: %s", rehearsal->message);
        ending = REFUSED_FOR_MISS;
    } else if (!had_ended && has_ended) {
        error_set(error, "the JIT compiles it, which it did not when it was recorded");
        ending = REFUSED_FOR_MISMATCH;
    } else if ((redaction->jit->name != NULL && !is_recorder) || redaction->settings->options.count > 0) {
        return REDACTED;
    } else if (had_ended && !has_ended) {
        error_set(error, "it compiled when it was recorded, but now: %s", rehearsal->message);
        ending = REFUSED_FOR_FAILURE;
    } else if (has_ended && rehearsal->differs_from_stored) {
        error_set(error, "its code is not the recorded code");
        ending = REFUSED_FOR_MISMATCH;
    } else if (has_ended && !is_recorder && !context->has_results) {
        error_set(error, "it has no code to compare with");
        ending = REFUSED_FOR_JIT;
    }
    if (ending != REDACTED && !is_recorder)
        error_prefix(error, "JIT %s recorded it, and this is another build, %s; name the one with the fault by --jit",
                     notes_text(notes, NOTE_JIT_VERSION), jit->build.version);
    return ending;
}

// One text may stay for several reasons, such as 1 as a flag and as a number. The core library's counts only alone.
static void list_as_kept(struct redaction *redaction, struct edit *edit, const char *reason)
{
    struct string_row *row = string_table_add(&redaction->kept, buffer_text(&edit->text));
    AUTO_FREE char *field = safe_copy(edit->field != NULL ? edit->field : "");
    AUTO_FREE char *whole = field[0] != '\0' ? must_format("%s (%s)", reason, field) : must_duplicate(reason);
    bool is_first = row->value == NULL || redaction_keeps_for_core(row);
    if (!is_first && (strstr(row->value, whole) != NULL || strcmp(reason, CORE_REASON) == 0))
        return;
    AUTO_FREE char *earlier = row->value;
    row->value = is_first ? must_duplicate(whole) : must_format("%s; %s", earlier, whole);
}

static void tally(struct redaction *redaction, const struct edits *edits)
{
    const char *needed = redaction->original.ending == REHEARSAL_COMPILED ? "the code changes without it"
                                                                          : "the fault does not repeat without it";
    LIST_EACH (each, edits->all) {
        struct edit *edit = *each;
        if (edit->is_met && edit->is_made) {
            redaction->dropped += edit->kind == EDIT_ANSWER;
            redaction->replaced += edit->kind >= EDIT_NAME;
        } else if (edit->is_met && edit->text.size > 0) {
            list_as_kept(redaction, edit, edit->reason != NULL ? edit->reason : needed);
        }
    }
}

bool redaction_keeps_for_core(const struct string_row *kept)
{
    return strcmp(kept->value, CORE_REASON) == 0;
}

// The receiver will try the newest JIT, so that stands in for a good one that was not named. NULL for none.
static const struct chosen_jit *find_good_jit(struct redaction *redaction, const struct chosen_jit *faulty,
                                              const struct context *context)
{
    if (redaction->good_jit->name != NULL)
        return chosen_jit_for(redaction->good_jit, context);
    struct context of_any_build = *context;
    of_any_build.notes.sections[NOTE_JIT_VERSION] = of_any_build.notes.sections[NOTE_JIT_BUILD_ID] = (struct span){0};
    struct error ignored;
    if (chosen_jit_provide(redaction->good_jit, &of_any_build, layout_for_context(context, &ignored), redaction->notify,
                           &ignored) > PROVISION_NEW)
        return NULL;
    const struct chosen_jit *newest = chosen_jit_for(redaction->good_jit, &of_any_build);
    return strcmp(newest->build.build_id, faulty->build.build_id) != 0 ? newest : NULL;
}

static bool rehearse_original(struct search *search, const struct chosen_jit *jit, uint8_t *is_used)
{
    size_t side = search->side_count;
    search->setups[side] =
        (struct rehearsal_setup){jit->jit, search->redaction->settings, search->redaction->timeout_seconds};
    return rehearsal_run(&search->setups[side], search->rewrite.original, is_used, &search->standards[side],
                         search->error);
}

static enum redaction_ending replay_original(struct search *search, const struct context *context, uint8_t *is_used)
{
    struct redaction *redaction = search->redaction;
    const struct chosen_jit *jit = chosen_jit_for(redaction->jit, context);
    if (!rehearse_original(search, jit, is_used))
        return REDACTION_FAILED;
    redaction->original = search->standards[search->side_count++];
    enum redaction_ending ending = judge_original(redaction, jit, context, &redaction->original, search->error);
    const struct chosen_jit *good = ending == REDACTED ? find_good_jit(redaction, jit, context) : NULL;
    if (good == NULL)
        return ending;
    if (!rehearse_original(search, good, NULL))
        return REDACTION_FAILED;
    if (search->standards[1].ending != REHEARSAL_COMPILED) {
        if (redaction->good_jit->name != NULL)
            redaction->notify("the good JIT is left out for %s, which it does not compile: %s",
                              notes_text(&context->notes, NOTE_METHOD_NAME), search->standards[1].message);
        return REDACTED;
    }
    ending = rehearse_original(search, good, is_used) ? REDACTED : REDACTION_FAILED;
    search->side_count++;
    return ending;
}

enum redaction_ending redaction_run(struct redaction *redaction, const struct context *context, struct error *error)
{
    if (!context->has_notes) {
        error_set(error, "jitrr did not record it, and SuperPMI's contexts may hold stray memory");
        return REDACTION_FAILED;
    }
    uint8_t *is_used = must_allocate(context->size, 1);
    struct search search = {
        redaction, {context, layout_for_context(context, error), is_used, .names = &redaction->names}, .error = error};
    enum redaction_ending ending = replay_original(&search, context, is_used);
    if (ending == REDACTED) {
        rewrite_begin(&search.rewrite);
        bool is_done = make_edits(&search, EDIT_ANSWER, EDIT_NAME);
        search.numbers_may_differ = true;
        ending = is_done && make_edits(&search, EDIT_LITERAL, EDIT_NUMBER) ? REDACTED : REDACTION_FAILED;
        rewrite_context(&search.rewrite, &redaction->context);
        tally(redaction, &search.rewrite.edits);
    }
    rewrite_free(&search.rewrite);
    free(is_used);
    return ending;
}

void redaction_free(struct redaction *redaction)
{
    buffer_free(&redaction->context);
    string_table_free(&redaction->kept);
    free(redaction->names.slots);
}

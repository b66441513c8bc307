#include "bisect/bisection.h"

enum {
    // Names that are made up anew in each run would go on appearing for ever.
    WIDENING_LIMIT = 6
};

static const struct item_set nothing;

// Each step of the inquiry returns whether to go on, and gives the verdict when it is not to.
static bool conclude(struct bisection *bisection, enum verdict verdict)
{
    bisection->verdict = verdict;
    return false;
}

// After an interrupt or an error nothing fails any more, and bisection_run disregards the verdict that follows.
static bool fails(struct bisection *bisection, enum purpose purpose, const struct item_set *allowed)
{
    return trials_try(&bisection->trials, &(struct request){.purpose = purpose, .allowed = allowed}) == TRIAL_FAILED;
}

static bool is_stopped(const struct bisection *bisection)
{
    return bisection->trials.broken || interrupt_caught();
}

static bool is_suspect(const struct bisection *bisection, size_t item)
{
    return trials_method(&bisection->trials, item)->suspect;
}

static bool is_innocent(const struct bisection *bisection, size_t item)
{
    return !item_set_contains(&bisection->smallest, item);
}

static bool was_unfinished(const struct bisection *bisection, size_t item)
{
    return trials_method(&bisection->trials, item)->open_compiles > 0;
}

static bool stopped_the_jit(const struct bisection *bisection, size_t item)
{
    return bisection->trials.methods.rows[item]->text == bisection->trials.seen.fault_in;
}

// With no test, all of them.
static struct item_set methods_where(const struct bisection *bisection, bool (*test)(const struct bisection *, size_t))
{
    size_t count = bisection->trials.methods.count;
    struct item_set set = {must_allocate(count + 1, sizeof(size_t)), 0};
    for (size_t item = 0; item < count; item++) {
        if (!test || test(bisection, item))
            set.items[set.count++] = item;
    }
    return set;
}

static bool check_failure(struct bisection *bisection)
{
    enum trial_outcome outcome = trials_try(&bisection->trials, &(struct request){.purpose = PURPOSE_BASELINE});
    bisection->first = bisection->trials.seen;
    bisection->failed_at_first = outcome == TRIAL_FAILED;
    if (!bisection->first.obeyed)
        return conclude(bisection, VERDICT_NO_RUNTIME);
    if (bisection->failed_at_first)
        return true;
    if (outcome == TRIAL_FAILED_OTHERWISE)
        return conclude(bisection, VERDICT_FAILS_OTHERWISE);
    return conclude(bisection, bisection->first.suspects > 0 ? VERDICT_DOES_NOT_FAIL : VERDICT_NOTHING_OPTIMIZED);
}

static bool fall_back(struct bisection *bisection, bool suspected)
{
    const struct setting *added = is_stopped(bisection) ? NULL : trials_add_fallback(&bisection->trials);
    if (added)
        bisection->on_fallback(added, suspected);
    return added != NULL;
}

// An empty list leaves precompiled code as it is, so a failure may still come from the optimiser.
static bool check_precompiled_code(struct bisection *bisection)
{
    if (!fall_back(bisection, false))
        return conclude(bisection,
                        bisection->first.suspects > 0 ? VERDICT_FAILS_REGARDLESS : VERDICT_NOTHING_OPTIMIZED);
    if (fails(bisection, PURPOSE_BASELINE, &nothing))
        return conclude(bisection, VERDICT_FAILS_REGARDLESS);
    if (fails(bisection, PURPOSE_BASELINE, NULL))
        return true;
    while (fall_back(bisection, true)) {
        if (fails(bisection, PURPOSE_BASELINE, NULL))
            return true;
    }
    return conclude(bisection, VERDICT_ONLY_PRECOMPILED);
}

// Runs the smallest set again, and keeps its contexts.
static bool reproduce(struct bisection *bisection)
{
    struct request request = {PURPOSE_CONFIRMATION, &bisection->smallest, .evidence = EVIDENCE_ALLOWED};
    if (trials_try(&bisection->trials, &request) != TRIAL_FAILED)
        return false;
    memcpy(bisection->symptom, bisection->trials.last.ending, sizeof bisection->symptom);
    bisection->confirming = bisection->trials.seen;
    return true;
}

// A compile that never ended may be the JIT's fault, or have been going on in the background when the program failed.
static bool jit_faults_regardless(struct bisection *bisection)
{
    bisection->smallest = methods_where(bisection, was_unfinished);
    bool faults = bisection->smallest.count > 0 && reproduce(bisection) && bisection->confirming.fault != FAULT_NONE;
    item_set_free(&bisection->smallest);
    if (faults)
        bisection->smallest = methods_where(bisection, stopped_the_jit);
    return faults;
}

static bool check_cure(struct bisection *bisection)
{
    if (!fails(bisection, PURPOSE_BASELINE, &nothing))
        return bisection->first.suspects > 0 || conclude(bisection, VERDICT_NOTHING_OPTIMIZED);
    if (jit_faults_regardless(bisection))
        return conclude(bisection, VERDICT_JIT_FAULT);
    return bisection->first.escaped ? conclude(bisection, VERDICT_OUT_OF_REACH) : check_precompiled_code(bisection);
}

// Whether a set both failed and passed.
static bool is_contradicted(struct bisection *bisection)
{
    const struct past_trial *passed;
    const struct past_trial *failed;
    if (!trials_find_disagreement(&bisection->trials, &passed, &failed))
        return false;
    bisection->passed_run = passed->run;
    bisection->failed_run = failed->run;
    return passed->everything == failed->everything && passed->allowed.count == failed->allowed.count;
}

// A run with no list may compile a method that the runs before it did not, such as one that they inlined, or one that
// only a slower run calls often enough. So the list grows until it fails.
static bool list_candidates(struct bisection *bisection)
{
    struct item_set set = methods_where(bisection, is_suspect);
    for (unsigned round = 0; round < WIDENING_LIMIT && !is_stopped(bisection); round++) {
        struct request request = {PURPOSE_SEARCH, &set, .progress = {.candidates = set.count}};
        if (trials_try(&bisection->trials, &request) == TRIAL_FAILED) {
            bisection->smallest = set;
            return set.count > 0 || conclude(bisection, VERDICT_CONTRADICTION);
        }
        bool nothing_new = set.count == bisection->trials.methods.count;
        if (nothing_new && (!fails(bisection, PURPOSE_BASELINE, NULL) || set.count == bisection->trials.methods.count))
            break;
        item_set_free(&set);
        set = methods_where(bisection, NULL);
    }
    item_set_free(&set);
    return conclude(bisection, is_contradicted(bisection) ? VERDICT_CONTRADICTION : VERDICT_UNLISTABLE);
}

static enum answer ask(void *user, const struct item_set *set, struct search_progress progress)
{
    struct bisection *bisection = user;
    enum trial_outcome outcome =
        trials_try(&bisection->trials, &(struct request){PURPOSE_SEARCH, set, .progress = progress});
    if (outcome == TRIAL_INTERRUPTED)
        return ANSWER_STOP;
    return outcome == TRIAL_FAILED ? ANSWER_FAILS : ANSWER_PASSES;
}

// A failure that comes and goes makes an innocent method look needed, so no earlier answer is taken on trust.
static bool each_is_needed(struct bisection *bisection)
{
    const struct item_set *culprits = &bisection->smallest;
    bool needed = true;
    for (size_t i = 0; needed && i < culprits->count; i++) {
        struct item_set others = item_set_copy(culprits);
        others.count--;
        memmove(others.items + i, others.items + i + 1, (others.count - i) * sizeof(size_t));
        needed = !fails(bisection, PURPOSE_CONFIRMATION, &others);
        item_set_free(&others);
    }
    return needed;
}

// A set that passed although a part of it failed is run again: either it hides the failure, or it passed by chance.
static void retry_disagreement(struct bisection *bisection)
{
    const struct past_trial *passed;
    const struct past_trial *failed;
    if (!trials_find_disagreement(&bisection->trials, &passed, &failed))
        return;
    struct item_set set = item_set_copy(&passed->allowed);
    fails(bisection, PURPOSE_CONFIRMATION, passed->everything ? NULL : &set);
    item_set_free(&set);
}

static bool confirm(struct bisection *bisection)
{
    bool confirmed = reproduce(bisection) && each_is_needed(bisection);
    if (confirmed)
        retry_disagreement(bisection);
    if (is_contradicted(bisection) || !confirmed)
        return conclude(bisection, VERDICT_CONTRADICTION);

    struct item_set others = methods_where(bisection, is_innocent);
    struct request request = {PURPOSE_CONFIRMATION, &others, .evidence = EVIDENCE_REFUSED};
    bisection->unoptimized = bisection->without_culprits = trials_try(&bisection->trials, &request);
    request = (struct request){PURPOSE_CONFIRMATION, &others, .without_good_jit = true};
    if (bisection->trials.target->has_good_jit)
        bisection->unoptimized = trials_try(&bisection->trials, &request);
    item_set_free(&others);
    return !is_contradicted(bisection) || conclude(bisection, VERDICT_CONTRADICTION);
}

void bisection_run(struct bisection *bisection)
{
    if (check_failure(bisection) && check_cure(bisection) && list_candidates(bisection) &&
        search_minimize(&bisection->smallest, ask, bisection) && confirm(bisection))
        bisection->verdict = VERDICT_FOUND;
    if (is_stopped(bisection))
        bisection->verdict = VERDICT_STOPPED;
}

void bisection_try_switches(struct bisection *bisection)
{
    for (const struct setting *setting = bisection->trials.target->switches; setting->name; setting++) {
        enum trial_outcome outcome = trials_try(&bisection->trials, &(struct request){PURPOSE_SWITCH, .with = setting});
        if (outcome == TRIAL_INTERRUPTED)
            return;
        bisection->switches_tried++;
        if (outcome == TRIAL_PASSED && bisection->trials.seen.obeyed)
            LIST_ADD(bisection->cures) = *setting;
    }
}

bool bisection_has_culprits(const struct bisection *bisection)
{
    return bisection->verdict == VERDICT_FOUND || bisection->verdict == VERDICT_JIT_FAULT;
}

const char *bisection_culprit(const struct bisection *bisection, size_t index)
{
    return trials_name(&bisection->trials, bisection->smallest.items[index]);
}

void bisection_free(struct bisection *bisection)
{
    trials_free(&bisection->trials);
    item_set_free(&bisection->smallest);
    LIST_FREE(bisection->cures);
}

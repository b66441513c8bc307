#include "bisect/trials.h"

#include "shared/collection/output.h"

static void forget_history(struct trials *trials)
{
    LIST_EACH (past, trials->history)
        item_set_free(&past->allowed);
    LIST_FREE(trials->history);
}

const struct setting *trials_add_fallback(struct trials *trials)
{
    const struct setting *next = &trials->target->fallbacks[trials->fallback_count];
    if (trials->fallback_count == FALLBACK_LIMIT || !next->name)
        return NULL;
    trials->settings[trials->fallback_count++] = *next;
    forget_history(trials);
    return next;
}

struct method *methods_add(struct string_table *methods, const char *name)
{
    return string_row_value(string_table_add(methods, name), sizeof(struct method));
}

const struct method *trials_method(const struct trials *trials, size_t item)
{
    return trials->methods.rows[item]->value;
}

const char *trials_name(const struct trials *trials, size_t item)
{
    const char *name = trials_method(trials, item)->name;
    return name ? name : trials->methods.rows[item]->text;
}

static bool save_list(const struct trials *trials, const struct item_set *set, const char *path, struct error *error)
{
    struct buffer text = {0};
    for (size_t i = 0; i < set->count; i++)
        buffer_printf(&text, "%s\n", trials->methods.rows[set->items[i]]->text);
    bool written = output_save(path, buffer_text(&text), text.size, error);
    buffer_free(&text);
    return written;
}

static enum trial_outcome run_once(struct trials *trials, const struct request *request, const struct run_plan *plan)
{
    if (trials->broken || interrupt_caught())
        return TRIAL_INTERRUPTED;
    trials->seen = (struct observation){0};
    trials->broken =
        !trials->target->run(trials->target, plan, &trials->methods, &trials->last, &trials->seen, &trials->error);
    if (trials->broken || trials->last.outcome == TRIAL_INTERRUPTED)
        return TRIAL_INTERRUPTED;
    trials->runs += request->purpose != PURPOSE_SWITCH;
    if (trials->after_run)
        trials->after_run(trials, request);
    // Its outcome says nothing about the list, and would send the search astray.
    if (!trials->seen.obeyed && request->allowed) {
        trials->broken = true;
        error_set(&trials->error, "run %zu ended (%s) before any process had read the allow list, unlike the first run",
                  trials->runs, trials->last.ending);
        return TRIAL_INTERRUPTED;
    }
    return trials->last.outcome;
}

static enum trial_outcome run_repeatedly(struct trials *trials, const struct request *request, const char *list)
{
    struct setting settings[FALLBACK_LIMIT + 2] = {0};
    memcpy(settings, trials->settings, sizeof trials->settings);
    if (request->with)
        settings[trials->fallback_count] = *request->with;
    struct run_plan plan = {trials->rules, list, settings, request->evidence, request->without_good_jit};

    enum trial_outcome worst = TRIAL_PASSED;
    for (unsigned i = 0; i < trials->repeat; i++) {
        enum trial_outcome outcome = run_once(trials, request, &plan);
        trials->flaky |= outcome == TRIAL_FAILED && i > 0;
        if (outcome == TRIAL_FAILED || outcome == TRIAL_INTERRUPTED || !trials->seen.obeyed)
            return outcome;
        if (outcome == TRIAL_FAILED_OTHERWISE)
            worst = outcome;
    }
    return worst;
}

enum trial_outcome trials_try(struct trials *trials, const struct request *request)
{
    char *list = request->allowed ? must_format("%s/allowed.txt", trials->directory) : NULL;
    if (list && !trials->broken)
        trials->broken = !save_list(trials, request->allowed, list, &trials->error);
    enum trial_outcome outcome = run_repeatedly(trials, request, list);
    free(list);

    if (outcome != TRIAL_INTERRUPTED && !request->with && !request->without_good_jit) {
        struct past_trial past = {.everything = !request->allowed, .run = trials->runs, .outcome = outcome};
        if (request->allowed)
            past.allowed = item_set_copy(request->allowed);
        LIST_ADD(trials->history) = past;
    }
    return outcome;
}

static bool covers(const struct past_trial *whole, const struct past_trial *part)
{
    return whole->everything || (!part->everything && item_set_includes(&whole->allowed, &part->allowed));
}

// The same set is the strongest evidence, so it is preferred. Another kind of failure may hide the one that is sought,
// so it disagrees only with the same set.
bool trials_find_disagreement(const struct trials *trials, const struct past_trial **passed,
                              const struct past_trial **failed)
{
    *passed = NULL;
    LIST_EACH (whole, trials->history) {
        LIST_EACH (part, trials->history) {
            if (whole->outcome == TRIAL_FAILED || part->outcome != TRIAL_FAILED || !covers(whole, part))
                continue;
            bool same = covers(part, whole);
            if (same || (!*passed && whole->outcome == TRIAL_PASSED)) {
                *passed = whole;
                *failed = part;
            }
            if (same)
                return true;
        }
    }
    return *passed != NULL;
}

void trials_free(struct trials *trials)
{
    forget_history(trials);
    string_table_free(&trials->methods);
    buffer_free(&trials->last.output);
}

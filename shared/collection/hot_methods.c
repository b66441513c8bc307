#include "shared/collection/hot_methods.h"

#include "shared/support/text.h"

static int compare_heat(const void *left, const void *right)
{
    const struct hot_method *a = left;
    const struct hot_method *b = right;
    return a->samples != b->samples ? ORDER(b->samples, a->samples) : ORDER(a->context, b->context);
}

static int compare_names(const struct hot_method *a, const struct hot_method *b)
{
    int order = strcmp(a->name, b->name);
    return order != 0 ? order : (int)a->tier - (int)b->tier;
}

static int compare_names_then_heat(const void *left, const void *right)
{
    int order = compare_names(left, right);
    return order != 0 ? order : compare_heat(left, right);
}

static void rank(struct hot_ranking *ranking)
{
    LIST_SORT(ranking->methods, compare_names_then_heat);
    struct hot_method *methods = ranking->methods.items;
    uint32_t kept = 0;
    LIST_EACH (method, ranking->methods) {
        if (kept > 0 && compare_names(&methods[kept - 1], method) == 0) {
            methods[kept - 1].samples += method->samples;
            free(method->name);
        } else {
            methods[kept++] = *method;
        }
    }
    ranking->methods.count = kept;
    LIST_SORT(ranking->methods, compare_heat);
}

static bool add_context(void *state, struct entry *entry, struct error *error)
{
    (void)error;
    struct hot_ranking *ranking = state;
    const struct notes *notes = &entry->context.notes;
    uint64_t samples = sample_tally_add(&ranking->tally, samples_section(&entry->context));
    sample_tally_add_native(&ranking->tally, notes);
    if (!filter_takes(&ranking->filter, notes))
        return true;
    ranking->matched++;
    if (samples > 0)
        LIST_ADD(ranking->methods) = (struct hot_method){safe_copy(notes_text(notes, NOTE_METHOD_NAME)),
                                                         notes->header.tier, samples, entry->number};
    return true;
}

bool hot_ranking_read(struct hot_ranking *ranking, const struct inputs *inputs, warning_handler *warn,
                      struct error *error)
{
    bool is_read = reader_visit(inputs, (struct reader_options){.check = CHECK_INPUTS, .warn = warn}, add_context,
                                ranking, &ranking->counts, error);
    rank(ranking);
    return is_read;
}

void hot_ranking_free(struct hot_ranking *ranking)
{
    LIST_EACH (method, ranking->methods)
        free(method->name);
    LIST_FREE(ranking->methods);
    sample_tally_free(&ranking->tally);
    filter_free(&ranking->filter);
}

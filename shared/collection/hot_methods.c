#include "shared/collection/hot_methods.h"

#include <stdlib.h>

#include "shared/support/text.h"

static int compare_heat(const void *left, const void *right)
{
    const struct hot_method *a = left;
    const struct hot_method *b = right;
    if (a->samples != b->samples)
        return a->samples > b->samples ? -1 : 1;
    return (a->context > b->context) - (a->context < b->context);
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
    struct hot_method *methods = ranking->methods.items;
    if (ranking->methods.count == 0)
        return;
    LIST_SORT(ranking->methods, compare_names_then_heat);
    uint32_t last = 0;
    for (size_t i = 1; i < ranking->methods.count; i++) {
        if (compare_names(&methods[last], &methods[i]) == 0) {
            methods[last].samples += methods[i].samples;
            free(methods[i].name);
        } else {
            methods[++last] = methods[i];
        }
    }
    ranking->methods.count = last + 1;
    LIST_SORT(ranking->methods, compare_heat);
}

static void add_context(struct hot_ranking *ranking, const struct entry *entry, const struct filter *filter)
{
    const struct notes *notes = &entry->context.notes;
    uint64_t samples = sample_tally_add(&ranking->tally, samples_section(&entry->context));
    sample_tally_add_native(&ranking->tally, notes);
    ranking->contexts++;
    if (!filter_takes(filter, notes))
        return;
    ranking->matched++;
    if (samples > 0)
        LIST_ADD(ranking->methods) = (struct hot_method){safe_copy(notes_text(notes, NOTE_METHOD_NAME)),
                                                         notes->header.tier, samples, entry->number};
}

bool hot_ranking_read(struct hot_ranking *ranking, const struct inputs *inputs, const struct filter *filter,
                      warning_handler *warn, struct error *error)
{
    struct reader *reader = reader_open(inputs, &(struct reader_options){.check = CHECK_INPUTS, .warn = warn});
    struct entry entry;
    enum read_result result;
    while ((result = reader_next(reader, &entry, error)) != READ_END && result != READ_FAILED) {
        if (result == READ_CONTEXT) {
            add_context(ranking, &entry, filter);
        } else {
            warn(error->text);
            ranking->damaged += entry.count;
        }
    }
    reader_close(reader);
    rank(ranking);
    return result == READ_END;
}

void hot_ranking_free(struct hot_ranking *ranking)
{
    LIST_EACH (method, ranking->methods)
        free(method->name);
    LIST_FREE(ranking->methods);
    sample_tally_free(&ranking->tally);
    *ranking = (struct hot_ranking){0};
}

// Help with a --method that matched nothing.
#include <inttypes.h>

#include "report/explain/explain.h"

enum {
    SHOWN = 8
};

struct host_search {
    struct pool_options pool;
    notify_function *say;
    size_t found;
};

static bool name_host(void *state, const struct explained *it, struct error *error)
{
    (void)error;
    struct host_search *search = state;
    const struct frame *inlinee = it->explanation.frames + 1;
    while (!filter_takes_inlinee(&search->pool.selection.filter, inlinee->name))
        inlinee++;
    if (search->found++ < SHOWN)
        search->say("%s was inlined into %s (%s, context %" PRIu64 ")", inlinee->name, it->work->name,
                    tier_name(it->work->tier), it->work->number);
    return true;
}

static bool name_hosts(const struct explain_job *failed, notify_function *say)
{
    struct host_search search = {*failed->pool, say, 0};
    struct filter *filter = &search.pool.selection.filter;
    *filter = (struct filter){0};
    search.pool.selection.hottest = 0;
    struct error error;
    for (const char *glob = NULL; (glob = filter_next(&failed->pool->selection.filter, FILTER_METHOD, glob)) != NULL;)
        filter_add(filter, FILTER_INLINEE, glob, &error);
    struct explain_job job = {&search.pool, failed->jit, failed->settings, .receive = name_host, .receiver = &search};
    if (!filter_is_empty(filter))
        explain_run(&job, &error);
    result_free(&job.result);
    if (search.found > SHOWN)
        say("and into %zu more", search.found - SHOWN);
    if (search.found > 0)
        say("%s selects %s", filter_describe(filter, error.text, sizeof error.text),
            search.found == 1 ? "that method" : "those methods");
    filter_free(filter);
    return search.found > 0;
}

// The method's own name in a name or a glob: what follows the class, whether a colon or a dot sets it off.
static char *last_word(const char *name)
{
    char *word = must_duplicate(name);
    word[strcspn(word, "(")] = '\0';
    const char *start = strchr(word, ':') != NULL ? strchr(word, ':') : strrchr(word, '.');
    start = start != NULL ? start + strspn(start, ":") + (*start == '.') : word;
    start += strspn(start, "*");
    size_t length = strcspn(start, "[*");
    memmove(word, start, length);
    word[length] = '\0';
    return word;
}

// Those that --method takes must have been left out by some other option.
static void gather_names(const struct inputs *inputs, const struct filter *filter, struct string_table *names,
                         struct string_table *filtered_out)
{
    struct reader *reader =
        reader_open(inputs, &(struct reader_options){.check = CHECK_INPUTS, .warn = warning_ignore});
    struct entry entry;
    struct error error;
    for (enum read_result result; (result = reader_next(reader, &entry, &error)) < READ_END;) {
        const struct notes *notes = &entry.context.notes;
        const char *name = result == READ_CONTEXT ? notes_text(notes, NOTE_METHOD_NAME) : "";
        if (name[0] != '\0' && filter_takes_method(filter, name))
            string_table_printf(filtered_out, "%s (%s, in %s)", name, tier_name(notes->header.tier),
                                notes_text(notes, NOTE_ASSEMBLY));
        else if (name[0] != '\0')
            string_table_add(names, name);
    }
    reader_close(reader);
}

// Letter case aside, the method's own name must be the glob's, or else the nearest to it.
static void suggest_for(const char *glob, const struct string_table *names, const struct text_list *words,
                        notify_function *say)
{
    char *wanted = last_word(glob);
    const char *nearest =
        wanted[0] != '\0' ? text_nearest(wanted, (const char *const *)words->items, names->count) : NULL;
    char *class = must_duplicate(glob + strspn(glob, "*"));
    class[strcspn(class, ":[`*(")] = '\0';
    const char *simple = strrchr(class, '.') != NULL && strchr(glob, ':') != NULL ? strrchr(class, '.') + 1 : class;
    size_t shown = 0;
    // First those of a class that the glob mentions.
    for (int round = 0; round < 2 && shown == 0; round++) {
        for (size_t i = 0; i < names->count && shown < SHOWN; i++) {
            const char *name = names->rows[i]->text;
            bool in_class = simple[0] != '\0' && strcasestr(name, simple) != NULL;
            bool is_near = nearest != NULL ? strcasecmp(words->items[i], nearest) == 0 : in_class;
            if (is_near && (round == 1 || in_class))
                say("%s %s", shown++ == 0 ? "did you mean" : "          or", name);
        }
    }
    free(class);
    free(wanted);
}

void advise_from_names(const struct string_table *names, const struct filter *filter, notify_function *say)
{
    struct text_list words = {0};
    for (size_t i = 0; i < names->count; i++)
        text_list_take(&words, last_word(names->rows[i]->text));
    for (const char *glob = NULL; (glob = filter_next(filter, FILTER_METHOD, glob)) != NULL;)
        suggest_for(glob, names, &words, say);
    text_list_free(&words);
}

void advise_on_methods(const struct inputs *inputs, const struct filter *filter, const struct explain_job *job,
                       notify_function *say)
{
    if (!filter_has(filter, FILTER_METHOD) || !inputs_can_be_read_twice(inputs))
        return;
    struct string_table names = {0}, filtered_out = {0};
    gather_names(inputs, filter, &names, &filtered_out);
    for (size_t i = 0; i < filtered_out.count && i < SHOWN; i++)
        say("the other options leave out %s", filtered_out.rows[i]->text);
    if (!(job != NULL && name_hosts(job, say)) && filtered_out.count == 0)
        advise_from_names(&names, filter, say);
    string_table_free(&names);
    string_table_free(&filtered_out);
}

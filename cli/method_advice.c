// Help with a --method that matched nothing.
#include <inttypes.h>
#include <stdlib.h>

#include "cli/command.h"
#include "cli/explaining.h"
#include "shared/support/text.h"

enum {
    SHOWN = 8
};

struct host_search {
    struct replayer replayer;
    const struct filter *filter;
    size_t found;
};

static void ignore_notice(const char *format, ...)
{
    (void)format;
}

static bool can_read_again(const struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++)
        if (inputs->items[i].kind == INPUT_PIPE)
            return false;
    return true;
}

static bool receive_host(void *state, const struct work_result *work)
{
    struct host_search *search = state;
    struct span packed = work->status == WORK_DONE ? replayer_read(work).printed[SIDE_BASE] : (struct span){0};
    struct explanation explanation;
    explanation_unpack(&packed, &explanation);
    for (uint32_t i = 1; i < explanation.frame_count; i++) {
        if (filter_takes_inlinee(search->filter, explanation.frames[i].name)) {
            if (search->found++ < SHOWN)
                cli_message("%s was inlined into %s (%s, context %" PRIu64 ")", explanation.frames[i].name, work->name,
                            tier_name(work->tier), work->number);
            break;
        }
    }
    explanation_free(&explanation);
    return true;
}

static bool name_hosts(struct replay_options *options)
{
    struct pool_options pool = options->select.pool;
    struct filter *filter = &pool.selection.filter;
    *filter = (struct filter){0};
    pool.selection.hottest = 0;
    struct error error;
    const char *glob = NULL;
    while ((glob = filter_next(&options->select.pool.selection.filter, FILTER_METHOD, glob)) != NULL)
        filter_add(filter, FILTER_INLINEE, glob, &error);
    struct host_search search = {
        {&options->jit, 1, .settings = {options->settings}, .compile = explain_briefly}, filter, 0};
    struct pool_job job = {.notify = ignore_notice,
                           .jits = &options->jit,
                           .jit_count = 1,
                           .state = &search,
                           .run = replayer_run,
                           .receive = receive_host};
    if (!filter_is_empty(filter))
        pool_run(&pool, &job, &error);
    if (search.found > SHOWN)
        cli_message("and into %zu more", search.found - SHOWN);
    if (search.found > 0)
        cli_message("%s selects %s", filter_describe(filter, error.text, sizeof error.text),
                    search.found == 1 ? "that method" : "those methods");
    replayer_free(&search.replayer);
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
        if (name[0] != '\0' && filter_takes_method(filter, name)) {
            char *text =
                must_format("%s (%s, in %s)", name, tier_name(notes->header.tier), notes_text(notes, NOTE_ASSEMBLY));
            string_table_add(filtered_out, text);
            free(text);
        } else if (name[0] != '\0') {
            string_table_add(names, name);
        }
    }
    reader_close(reader);
}

// Letter case aside, the method's own name must be the glob's, or else the nearest to it.
static void suggest_for(const char *glob, const struct string_table *names, char *const *words)
{
    char *wanted = last_word(glob);
    const char *nearest = wanted[0] != '\0' ? text_nearest(wanted, (const char *const *)words, names->count) : NULL;
    char *class = must_duplicate(glob + strspn(glob, "*"));
    class[strcspn(class, ":[`*(")] = '\0';
    const char *simple = strrchr(class, '.') != NULL && strchr(glob, ':') != NULL ? strrchr(class, '.') + 1 : class;
    size_t shown = 0;
    // First those of a class that the glob mentions.
    for (int round = 0; round < 2 && shown == 0; round++) {
        for (size_t i = 0; i < names->count && shown < SHOWN; i++) {
            const char *name = names->rows[i]->text;
            bool in_class = simple[0] != '\0' && strcasestr(name, simple) != NULL;
            bool is_near = nearest != NULL ? strcasecmp(words[i], nearest) == 0 : in_class;
            if (is_near && (round == 1 || in_class))
                cli_message("%s %s", shown++ == 0 ? "did you mean" : "          or", name);
        }
    }
    free(class);
    free(wanted);
}

void cli_advise_on_methods(const struct inputs *inputs, const struct filter *filter, struct replay_options *options)
{
    if (!filter_has(filter, FILTER_METHOD) || !can_read_again(inputs))
        return;
    struct string_table names = {0}, filtered_out = {0};
    gather_names(inputs, filter, &names, &filtered_out);
    for (size_t i = 0; i < filtered_out.count && i < SHOWN; i++)
        cli_message("the other options leave out %s", filtered_out.rows[i]->text);
    if (!(options != NULL && name_hosts(options)) && filtered_out.count == 0) {
        char **words = must_allocate(names.count + 1, sizeof *words);
        for (size_t i = 0; i < names.count; i++)
            words[i] = last_word(names.rows[i]->text);
        for (const char *glob = NULL; (glob = filter_next(filter, FILTER_METHOD, glob)) != NULL;)
            suggest_for(glob, &names, words);
        for (size_t i = 0; i < names.count; i++)
            free(words[i]);
        free((void *)words);
    }
    string_table_free(&names);
    string_table_free(&filtered_out);
}

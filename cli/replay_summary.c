#include "cli/replay_summary.h"

#include <stdlib.h>

#include "cli/command.h"
#include "replay/run/problems.h"
#include "report/replay/replay_totals.h"
#include "shared/support/memory.h"
#include "shared/support/text.h"

enum {
    GROUPS_SHOWN = 10,
};

struct problem_kind {
    const char *key;
    const char *label;
    void (*describe_cause)(const json_t *entry, struct buffer *cause);
    size_t contexts_shown; // of each group
    size_t commands_shown;
};

json_t *cli_describe_replay(const struct replay_options *options, const char *flags)
{
    struct buffer jit = {0};
    struct buffer command = {0};
    if (options->jit.jit != NULL)
        chosen_jit_describe(&options->jit, &jit);
    cli_replay_command(&command, &options->select, &options->jit, &options->settings);
    buffer_printf(&command, "%s", flags);
    json_t *result = json_pack("{so so}", "jit", json_safe_text(buffer_text(&jit)), "reproduce",
                               json_safe_text(buffer_text(&command)));
    buffer_free(&jit);
    buffer_free(&command);
    return result;
}

json_t *cli_describe_run(const char *command, const struct pool_options *pool, bool with_fingerprint)
{
    const struct selection *selection = &pool->selection;
    char fingerprint[IDENTITY_TEXT_SIZE] = "";
    struct error ignored;
    if (with_fingerprint)
        selection_fingerprint(selection, &pool->inputs, fingerprint, &ignored);
    bool is_shard = selection->shard_count > 0;
    return json_pack("{ss s{sI sI} s{ss}}", "command", command, "shard", "index",
                     (json_int_t)(is_shard ? selection->shard : 1), "count",
                     (json_int_t)(is_shard ? selection->shard_count : 1), "run", "inputs", fingerprint);
}

json_t *cli_describe_options(const struct jit_settings *settings)
{
    json_t *options = json_array();
    for (size_t i = 0; i < settings->option_count; i++) {
        char *text = must_format("%s=%s", settings->options[i].name, settings->options[i].value);
        json_array_append_new(options, json_safe_text(text));
        free(text);
    }
    return options;
}

__attribute__((format(printf, 2, 3))) static void print_line(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *line;
    if (vasprintf(&line, format, arguments) >= 0) {
        text_print_safe(stream, line);
        fputc('\n', stream);
        free(line);
    }
    va_end(arguments);
}

static void describe_failure(const json_t *entry, struct buffer *cause)
{
    const char *message = text_of(entry, "message");
    buffer_append(cause, message, problem_cause_length(message));
}

static void describe_miss(const json_t *entry, struct buffer *cause)
{
    buffer_printf(cause, "no recorded answer to %s", text_of(entry, "query"));
}

static void describe_mismatch(const json_t *entry, struct buffer *cause)
{
    const json_t *sections = json_object_get(entry, "sections");
    buffer_printf(cause, "differs from the recording in");
    for (size_t i = 0; i < json_array_size(sections); i++) {
        const char *name = json_string_value(json_array_get(sections, i));
        buffer_printf(cause, "%s %s", i > 0 ? "," : "", name != NULL ? name : "?");
    }
}

// In a result of two JITs, the entry names the side, which has its own command.
static void print_example(FILE *stream, const json_t *result, const json_t *entry, const char *cause, bool with_command)
{
    const char *message = text_of(entry, "message");
    const char *side = text_of(entry, "side");
    print_line(stream, "  context %lld: %s (%s)%s%s", count_of(entry, "context"), text_of(entry, "name"),
               text_of(entry, "tier"), side[0] != '\0' ? " in the " : "", side);
    if (message[0] != '\0' && strcmp(message, cause) != 0)
        print_line(stream, "    %s", message);
    if (with_command)
        print_line(stream, "    %s -c %lld",
                   text_of(side[0] != '\0' ? json_object_get(result, side) : result, "reproduce"),
                   count_of(entry, "context"));
}

static void print_kind(FILE *stream, const json_t *result, const struct problem_kind *kind)
{
    const json_t *entries = json_object_get(result, kind->key);
    struct string_table causes = {0}; // each value is an array of its first entries
    struct buffer text = {0};
    for (size_t i = 0; i < json_array_size(entries); i++, text.size = 0) {
        kind->describe_cause(json_array_get(entries, i), &text);
        struct string_row *cause = string_table_add(&causes, buffer_text(&text));
        if (cause->value == NULL)
            cause->value = must_allocate(kind->contexts_shown, sizeof(json_t *));
        if (cause->count <= kind->contexts_shown)
            ((json_t **)cause->value)[cause->count - 1] = json_array_get(entries, i);
    }
    string_table_sort(&causes);
    for (size_t i = 0; i < causes.count && i < GROUPS_SHOWN; i++) {
        const struct string_row *cause = causes.rows[i];
        print_line(stream, "%s (%zu): %s", kind->label, (size_t)cause->count, cause->text);
        for (size_t shown = 0; shown < cause->count && shown < kind->contexts_shown; shown++)
            print_example(stream, result, ((json_t **)cause->value)[shown], cause->text, shown < kind->commands_shown);
        if (cause->count > kind->contexts_shown)
            print_line(stream, "  and %zu more; --json lists them all", (size_t)cause->count - kind->contexts_shown);
    }
    if (causes.count > GROUPS_SHOWN)
        print_line(stream, "%s: %zu more causes; --json lists them all", kind->label, causes.count - GROUPS_SHOWN);
    if (causes.count > 0)
        fputc('\n', stream);
    buffer_free(&text);
    string_table_free(&causes);
}

void replay_print_problems(FILE *stream, const json_t *result)
{
    // The gravest is last, where it stays on the screen.
    static const struct problem_kind kinds[] = {
        {"misses", "MISSING", describe_miss, 3, 1},
        {"mismatches", "MISMATCHED", describe_mismatch, 3, 1},
        {"failures", "FAILED", describe_failure, 5, 5},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        print_kind(stream, result, &kinds[i]);
}

int replay_result_status(const json_t *result)
{
    if (count_of(result, "damaged") > 0 || count_of(result, "without_results") > 0)
        return EXIT_ERROR;
    return replay_exit_status(count_of(result, "failed") > 0, count_of(result, "mismatched") > 0,
                              count_of(result, "missing") > 0);
}

static void print_advice(const json_t *result)
{
    if (count_of(result, "failed") > 0)
        puts("To debug a failure, add -j 0 to its command and run that under gdb --args.");
    if (count_of(result, "mismatched_from_other_builds") > 0)
        printf("Another build of the JIT recorded %lld of the mismatched contexts; 'mcs info' names it.\n",
               count_of(result, "mismatched_from_other_builds"));
    if (count_of(result, "without_results") > 0)
        cli_message("cannot verify %lld of the contexts: they have no stored compile results",
                    count_of(result, "without_results"));
}

static int dearest_first(const void *left_entry, const void *right_entry)
{
    long long left = count_of(*(json_t *const *)left_entry, "cpu_microseconds");
    long long right = count_of(*(json_t *const *)right_entry, "cpu_microseconds");
    return (left < right) - (left > right);
}

// Joined shards have the costliest of each, in the order of their contexts.
static void print_costliest(const json_t *result)
{
    const json_t *list = json_object_get(result, "costliest");
    size_t count = json_array_size(list);
    if (count == 0)
        return;
    json_t **entries = must_allocate(count, sizeof(json_t *));
    for (size_t i = 0; i < count; i++)
        entries[i] = json_array_get(list, i);
    qsort(entries, count, sizeof(json_t *), dearest_first);
    puts("Costliest compiles (timings, which vary from run to run):\n   CPU ms  Memory KiB  IL bytes  Code bytes  "
         "Context  Method");
    for (size_t i = 0; i < count && i < (size_t)count_of(json_object_get(result, "run"), "costliest"); i++) {
        const json_t *entry = entries[i];
        print_line(stdout, "%9.3f %11lld %9lld %11lld %8lld  %s (%s)",
                   (double)count_of(entry, "cpu_microseconds") / 1000, count_of(entry, "memory_bytes") >> 10,
                   count_of(entry, "il_bytes"), count_of(entry, "code_bytes"), count_of(entry, "context"),
                   text_of(entry, "name"), text_of(entry, "tier"));
    }
    putchar('\n');
    free(entries);
}

static void print_left_out(const json_t *result)
{
    json_t *versions = json_object_get(result, "left_out_versions");
    for (void *at = json_object_iter(versions); at != NULL; at = json_object_iter_next(versions, at))
        print_line(stdout, "Left out, as the JIT does not fit them: %lld of %s",
                   json_integer_value(json_object_iter_value(at)), json_object_iter_key(at));
}

int replay_print_result(const json_t *result)
{
    print_costliest(result);
    replay_print_problems(stdout, result);
    print_advice(result);
    print_left_out(result);
    print_line(stdout, "JIT: %s", text_of(result, "jit"));
    long long contexts = count_of(result, "contexts");
    printf("%lld context%s: %lld ok, %lld missing, %lld failed, %lld damaged", contexts, contexts == 1 ? "" : "s",
           count_of(result, "ok"), count_of(result, "missing"), count_of(result, "failed"),
           count_of(result, "damaged"));
    if (json_object_get(result, "verified") != NULL)
        printf("; %lld verified, %lld mismatched", count_of(result, "verified"), count_of(result, "mismatched"));
    putchar('\n');
    return replay_result_status(result);
}

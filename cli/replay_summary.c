#include "cli/replay_summary.h"

#include <stdlib.h>

#include "cli/command.h"
#include "replay/compare/problems.h"
#include "replay/compare/replayer.h"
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

struct group {
    const char *cause;
    const json_t *entries;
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

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text != NULL ? text : "";
}

static long long count_of(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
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

// An object with an array of entries for each cause.
static json_t *group_by_cause(const json_t *entries, const struct problem_kind *kind)
{
    json_t *groups = json_object();
    struct buffer cause = {0};
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        cause.size = 0;
        kind->describe_cause(entry, &cause);
        if (json_object_get(groups, buffer_text(&cause)) == NULL)
            json_object_set_new(groups, buffer_text(&cause), json_array());
        json_array_append(json_object_get(groups, buffer_text(&cause)), entry);
    }
    buffer_free(&cause);
    return groups;
}

static int largest_first(const void *left_item, const void *right_item)
{
    const struct group *left = left_item;
    const struct group *right = right_item;
    if (json_array_size(left->entries) != json_array_size(right->entries))
        return json_array_size(left->entries) > json_array_size(right->entries) ? -1 : 1;
    return strcmp(left->cause, right->cause);
}

static void print_group(FILE *stream, const struct group *group, const struct problem_kind *kind, const char *command)
{
    size_t count = json_array_size(group->entries);
    print_line(stream, "%s (%zu): %s", kind->label, count, group->cause);
    for (size_t i = 0; i < count && i < kind->contexts_shown; i++) {
        const json_t *entry = json_array_get(group->entries, i);
        const char *message = text_of(entry, "message");
        print_line(stream, "  context %lld: %s (%s)", count_of(entry, "context"), text_of(entry, "name"),
                   text_of(entry, "tier"));
        if (message[0] != '\0' && strcmp(message, group->cause) != 0)
            print_line(stream, "    %s", message);
        if (i < kind->commands_shown)
            print_line(stream, "    %s -c %lld", command, count_of(entry, "context"));
    }
    if (count > kind->contexts_shown)
        print_line(stream, "  and %zu more; --json lists them all", count - kind->contexts_shown);
}

static void print_kind(FILE *stream, const json_t *result, const struct problem_kind *kind)
{
    json_t *by_cause = group_by_cause(json_object_get(result, kind->key), kind);
    struct group *groups = must_allocate(json_object_size(by_cause) + 1, sizeof *groups);
    size_t count = 0;
    for (void *at = json_object_iter(by_cause); at != NULL; at = json_object_iter_next(by_cause, at))
        groups[count++] = (struct group){json_object_iter_key(at), json_object_iter_value(at)};
    qsort(groups, count, sizeof *groups, largest_first);
    for (size_t i = 0; i < count && i < GROUPS_SHOWN; i++)
        print_group(stream, &groups[i], kind, text_of(result, "reproduce"));
    if (count > GROUPS_SHOWN)
        print_line(stream, "%s: %zu more causes; --json lists them all", kind->label, count - GROUPS_SHOWN);
    if (count > 0)
        fputc('\n', stream);
    free(groups);
    json_decref(by_cause);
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

int replay_print_result(const json_t *result)
{
    replay_print_problems(stdout, result);
    print_advice(result);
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

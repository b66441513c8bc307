#include "report/check/notices.h"

#include <inttypes.h>

#include "report/diff/pairing.h"
#include "report/json/json.h"
#include "report/sarif.h"
#include "report/words.h"

enum {
    ROWS_SHOWN = 50
};

static const struct {
    const char *severity; // to a compiler
    const char *level;    // in SARIF
    const char *key;      // in the JSON, and the id of a SARIF rule that is not a kind of site
    const char *heading;
} kinds[NOTICE_KIND_COUNT] = {
    [NOTICE_VIOLATION] = {"error", "error", "violations", "Violations"},
    [NOTICE_UNCHECKED] = {"error", "error", "unchecked", "Rules that could not be checked"},
    [NOTICE_UNNEEDED] = {"warning", "warning", "unneeded", "Allowances that are no longer needed"},
    [NOTICE_UNFOLLOWED] = {"warning", "warning", "unfollowed", "Calls that were not followed"},
    [NOTICE_ALLOWED] = {"info", "note", "allowed", "Allowed"},
    [NOTICE_OTHER_FRAMEWORK] = {"info", "note", "other_framework", "Rules for other frameworks"},
};

// The caller frees it.
static char *sentence_of(const struct notice *notice)
{
    const struct change *site = &notice->site;
    struct buffer text = {0};
    buffer_printf(&text, "%s", site->text);
    struct phrase origin = phrase_place(site->related.text != NULL ? site->related.file : "", site->related.line);
    if (origin.text[0] != '\0')
        buffer_printf(&text, " (at %s)", origin.text);
    struct phrase rule = phrase_place(notice->rule_file, notice->rule_line);
    if (notice_has_site(notice))
        buffer_printf(&text, ", in %.*s, ", (int)strcspn(notice->name, "("), notice->name);
    if (notice->kind == NOTICE_VIOLATION)
        buffer_printf(&text, "breaks %s%s", notice->rule_line > 0 ? "the rule at " : "--forbid", rule.text);
    else if (notice->kind == NOTICE_UNFOLLOWED)
        buffer_printf(&text, "was not followed, so what it does is not checked");
    else if (notice->kind == NOTICE_ALLOWED)
        buffer_printf(&text, "is allowed: %s", site->allowance.reason);
    return (char *)buffer_text(&text);
}

static char *verdict_of_notices(const struct notices *notices)
{
    const uint64_t *counts = notices->counts;
    struct buffer text = {0};
    if (counts[NOTICE_UNCHECKED] > 0)
        buffer_printf(&text, "Not every rule could be checked: %s. ",
                      phrase_counted(counts[NOTICE_UNCHECKED], "error").text);
    if (notices->rules > 0)
        buffer_printf(&text, "%s of %s in %s.",
                      counts[NOTICE_VIOLATION] > 0 ? phrase_counted(counts[NOTICE_VIOLATION], "violation").text
                                                   : "No violation",
                      phrase_counted(notices->rules, "rule").text, phrase_counted(notices->checked, "method").text);
    else
        buffer_printf(&text, "Nothing was checked.%s",
                      counts[NOTICE_UNCHECKED] > 0 || notices->needs_no_rule
                          ? ""
                          : " There is no rule for the chosen methods: write a comment such as 'jitrr: forbid "
                            "allocation' above one, or use --forbid.");
    if (counts[NOTICE_ALLOWED] > 0)
        buffer_printf(&text, " Allowed: %s.", phrase_counted(counts[NOTICE_ALLOWED], "site").text);
    if (counts[NOTICE_UNFOLLOWED] > 0)
        buffer_printf(&text, " Not followed: %s.", phrase_counted(counts[NOTICE_UNFOLLOWED], "call").text);
    if (counts[NOTICE_OTHER_FRAMEWORK] > 0)
        buffer_printf(&text, " For other frameworks: %s.", phrase_counted(counts[NOTICE_OTHER_FRAMEWORK], "rule").text);
    return (char *)buffer_text(&text);
}

void notices_print(FILE *stream, const struct notices *notices)
{
    LIST_EACH (notice, *notices) {
        AUTO_FREE char *sentence = sentence_of(notice);
        fputs(notice->site.file, stream);
        if (notice->site.line > 0)
            fprintf(stream, "(%" PRIu32 ",%" PRIu32 ")", notice->site.line, notice->site.column);
        fprintf(stream, ": %s JITRR%03d: %s\n", kinds[notice->kind].severity, (int)notice->kind + 1, sentence);
    }
    AUTO_FREE char *verdict = verdict_of_notices(notices);
    fprintf(stream, "%s\n", verdict);
}

static void summarize_kind(struct document *document, const struct notices *notices, enum notice_kind kind)
{
    size_t count = 0;
    LIST_EACH (notice, *notices) {
        if (notice->kind != kind || count++ >= ROWS_SHOWN)
            continue;
        if (count == 1)
            document_add(document, BLOCK_HEADING, "%s", kinds[kind].heading);
        struct phrase place = phrase_place(notice->site.line > 0 ? notice->site.file : "", notice->site.line);
        AUTO_FREE char *sentence = sentence_of(notice);
        document_add(document, BLOCK_ITEM, NAME ": " CODE, place.text[0] != '\0' ? place.text : notice->site.file,
                     sentence);
    }
    add_rest_of_list(document, count, ROWS_SHOWN);
}

static bool write_summary(FILE *stream, const void *notices, struct error *error)
{
    (void)error;
    struct document document = {0};
    AUTO_FREE char *verdict = verdict_of_notices(notices);
    document_add(&document, BLOCK_TITLE, "Code rules");
    document_add(&document, BLOCK_HEADLINE, "%s", verdict);
    for (enum notice_kind kind = 0; kind < NOTICE_KIND_COUNT; kind++)
        summarize_kind(&document, notices, kind);
    document_write(&document, stream);
    return true;
}

static void add_sarif_rules(struct sarif *sarif)
{
    for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        AUTO_FREE char *title = must_format("Forbidden %s", change_kind_nouns[kind]);
        AUTO_FREE char *help = must_format("'jitrr explain' shows what the JIT made of the method. If the site is "
                                           "intended, accept it with the comment 'jitrr: allow %s: REASON'.",
                                           change_kind_names[kind]);
        sarif_add_rule(sarif, change_kind_names[kind], title, sarif_kind_meaning(kind), help);
    }
    sarif_add_rule(sarif, kinds[NOTICE_UNCHECKED].key, "A rule could not be checked",
                   "The rule is misspelt or covers no code, or its source or its code could not be read.",
                   "Mend what the message names. A rule never passes unchecked.");
    sarif_add_rule(sarif, kinds[NOTICE_UNNEEDED].key, "An allowance is no longer needed",
                   "The code under this 'allow' has no site that a gate would count.", "Remove the comment.");
    sarif_add_rule(sarif, kinds[NOTICE_UNFOLLOWED].key, "A call under a rule was not followed",
                   "The call is indirect, or its callee has no code, so what it does is not checked.",
                   "Make the call direct, or accept it with an 'allow' comment for the forbidden kinds.");
    sarif_add_rule(sarif, kinds[NOTICE_OTHER_FRAMEWORK].key, "A rule is for another framework",
                   "The rule lies in a branch of #if that this framework does not build.",
                   "Check that framework too, with --framework.");
}

static bool write_sarif(FILE *stream, const void *data, struct error *error)
{
    const struct notices *notices = data;
    struct sarif sarif = {.input = "-"};
    add_sarif_rules(&sarif);
    LIST_EACH (notice, *notices) {
        AUTO_FREE char *sentence = sentence_of(notice);
        bool is_of_kind = notice->kind == NOTICE_VIOLATION || notice->kind == NOTICE_ALLOWED;
        sarif_add_result(&sarif, is_of_kind ? change_kind_names[notice->site.kind] : kinds[notice->kind].key,
                         kinds[notice->kind].level, sentence, &notice->site);
    }
    AUTO_FREE char *verdict = verdict_of_notices(notices);
    sarif_add_notification(&sarif, "note", verdict);
    return sarif_write(&sarif, stream, notices_status(notices), error);
}

static json_t *notice_json(const struct notice *notice)
{
    const struct change *site = &notice->site;
    if (!notice_has_site(notice))
        return json_pack("{ss ss so* so*}", "text", site->text, "file", site->file, "line",
                         site->line > 0 ? json_integer(site->line) : NULL, "column",
                         site->line > 0 ? json_integer(site->column) : NULL);
    json_t *object = change_json(site);
    json_set_text(object, "name", notice->name);
    if (notice->rule_line > 0)
        json_object_set_new(object, "rule",
                            json_pack("{ss sI}", "file", notice->rule_file, "line", (json_int_t)notice->rule_line));
    return object;
}

static bool write_json(FILE *stream, const void *data, struct error *error)
{
    (void)error;
    const struct notices *notices = data;
    json_auto_t *object = json_object();
    json_set_count(object, "rules", notices->rules);
    json_set_count(object, "checked", notices->checked);
    for (enum notice_kind kind = 0; kind < NOTICE_KIND_COUNT; kind++)
        json_object_set_new(object, kinds[kind].key, json_array());
    LIST_EACH (notice, *notices)
        json_array_append_new(json_object_get(object, kinds[notice->kind].key), notice_json(notice));
    json_dumpf(object, stream, JSON_INDENT(2));
    fputc('\n', stream);
    return true;
}

bool notices_write(struct report_files *files, const struct notices *notices, struct error *error)
{
    return (files->folder == NULL || (report_write_in(files->folder, "summary.md", write_summary, notices, error) &&
                                      report_write_in(files->folder, "check.sarif", write_sarif, notices, error))) &&
           report_fill(&files->json, write_json, notices, error);
}

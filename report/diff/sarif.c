// diff.sarif: each new site once.
#include "report/sarif.h"

#include "report/diff/verdict.h"
#include "report/files.h"
#include "report/words.h"

static void add_rule(struct sarif *sarif, enum change_kind kind)
{
    static const char *const titles[CHANGE_KIND_COUNT] = {
        [CHANGE_CALL] = "A call is no longer inlined",
        [CHANGE_INDIRECT_CALL] = "A call that was direct or inlined is now indirect",
        [CHANGE_UNOPTIMIZED] = "A method is no longer optimised",
    };
    const char *noun = change_kind_nouns[kind];
    AUTO_FREE char *title =
        must_format("The code has %s %s that it did not have before", noun[0] == 'a' ? "an" : "a", noun);
    AUTO_FREE char *help = must_format("The report's index.html shows the machine code of both sides. If the change is "
                                       "intended, 'jitrr diff' accepts it with the comment 'jitrr: allow %s: REASON'.",
                                       change_kind_names[kind]);
    sarif_add_rule(sarif, change_kind_names[kind], titles[kind] != NULL ? titles[kind] : title,
                   sarif_kind_meaning(kind), help);
}

// A pull request shows a result only on a line that it changes, so a lost inline stands on the edit behind it.
static struct change on_its_edit(struct change site)
{
    struct related edit = site.related;
    if (edit.text == NULL || edit.line == 0)
        return site;
    site.related = (struct related){"the call", site.method, site.file, site.line};
    site.method = edit.method;
    site.file = edit.file;
    site.line = edit.line;
    return site;
}

static void add_finding(struct sarif *sarif, const struct setup *setup, const struct finding *finding)
{
    struct change site = on_its_edit(*finding->site);
    const char *reason = site.allowance.reason;
    AUTO_FREE char *text = must_format("New %s%s, in %s%s%s%s", site.text, words_for_rarity(site.how_often),
                                       finding->methods.items[0]->name, phrase_others(finding->methods.count).text,
                                       reason != NULL ? "; allowed: " : "", reason != NULL ? reason : "");
    const char *level = !runs_often(site.how_often) || reason != NULL ? "note"
                        : setup->fail_on_new & 1U << site.kind        ? "error"
                                                                      : "warning";
    sarif_add_result(sarif, change_kind_names[site.kind], level, text, &site);
}

bool report_write_sarif(FILE *stream, const void *data, struct error *error)
{
    const struct result *result = data;
    const struct setup *setup = &result->setup;
    struct sarif sarif = {.input = setup->inputs.count > 0 ? setup->inputs.items[setup->inputs.count - 1] : "-"};
    for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        add_rule(&sarif, kind);
    LIST_EACH (finding, result->new_sites)
        add_finding(&sarif, setup, finding);
    LIST_EACH (finding, result->allowed)
        add_finding(&sarif, setup, finding);
    LIST_EACH (alert, setup->alerts)
        sarif_add_notification(&sarif, "warning", *alert);
    struct verdict verdict = verdict_of(result, false);
    sarif_add_notification(&sarif, "note", buffer_text(&verdict.headline));
    verdict_free(&verdict);
    return sarif_write(&sarif, stream, result_status(result), error);
}

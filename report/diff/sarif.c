// diff.sarif: each new site as a result of SARIF 2.1.0, which a pull request shows on its line.
#include <ctype.h>
#include <unistd.h>

#include "report/diff/verdict.h"
#include "report/json/json.h"
#include "report/words.h"

enum {
    // GitHub refuses a file with more.
    RESULT_LIMIT = 25000
};

static json_t *rule_text_json(enum change_kind kind)
{
    static const char *const texts[CHANGE_KIND_COUNT] = {
        [CHANGE_CALL] = "A call is no longer inlined",
        [CHANGE_INDIRECT_CALL] = "A call that was direct or inlined is now indirect",
        [CHANGE_UNOPTIMIZED] = "A method is no longer optimised",
    };
    const char *noun = change_kind_nouns[kind];
    return texts[kind] != NULL
               ? json_string(texts[kind])
               : json_sprintf("The code has %s %s that it did not have before", noun[0] == 'a' ? "an" : "a", noun);
}

// The length of the part of an absolute path that leads to its repository, or else to this folder; or 0.
static size_t root_length(const char *path)
{
    // A build with ContinuousIntegrationBuild set names its repository so.
    if (strncmp(path, "/_/", strlen("/_/")) == 0)
        return strlen("/_/");
    for (const char *slash = path + strlen(path); (slash = memrchr(path, '/', (size_t)(slash - path))) != NULL;) {
        char *marker = must_format("%.*s/.git", (int)(slash - path), path);
        bool found = access(marker, F_OK) == 0;
        free(marker);
        if (found)
            return (size_t)(slash + 1 - path);
    }
    char *here = getcwd(NULL, 0);
    size_t length = here != NULL ? strlen(here) : 0;
    bool is_below = length > 0 && strncmp(path, here, length) == 0 && path[length] == '/';
    free(here);
    return is_below ? length + 1 : 0;
}

static json_t *uri_json(const char *path)
{
    struct buffer uri = {0};
    path += path[0] == '/' ? root_length(path) : 0;
    buffer_printf(&uri, "%s", path[0] == '/' ? "file://" : "");
    for (const unsigned char *at = (const unsigned char *)path; *at != '\0'; at++)
        buffer_printf(&uri, isalnum(*at) || strchr("/\\-._~", *at) != NULL ? "%c" : "%%%02X", *at == '\\' ? '/' : *at);
    json_t *text = json_string(buffer_text(&uri));
    buffer_free(&uri);
    return text;
}

// In a message, brackets would make a link and braces a placeholder.
static json_t *message_json(const char *text)
{
    struct buffer plain = {0};
    for (; *text != '\0'; text++) {
        if (strchr("[]\\{}", *text) != NULL)
            buffer_append(&plain, strchr("{}", *text) != NULL ? text : "\\", 1);
        buffer_append(&plain, text, 1);
    }
    json_t *message = json_pack("{ss}", "text", buffer_text(&plain));
    buffer_free(&plain);
    return message;
}

// GitHub wants a file for every result, so a site with no line gets the input.
static json_t *location_json(const struct setup *setup, const struct change *site)
{
    json_int_t line = site->line;
    const char *input = setup->inputs.count > 0 ? setup->inputs.items[setup->inputs.count - 1] : "-";
    return json_pack("{s{s{so} so*} s[{ss ss}]}", "physicalLocation", "artifactLocation", "uri",
                     uri_json(line > 0 ? site->file : input), "region",
                     line > 0 ? json_pack("{sI}", "startLine", line) : NULL, "logicalLocations", "fullyQualifiedName",
                     site->method, "kind", "function");
}

static json_t *related_json(const struct setup *setup, const struct related *related)
{
    json_t *location =
        location_json(setup, &(struct change){.method = related->method, .file = related->file, .line = related->line});
    json_object_set_new(location, "message", message_json(related->text));
    return json_pack("[o]", location);
}

static json_t *result_json(const struct setup *setup, const struct finding *finding)
{
    const struct change *site = finding->site;
    char *text = must_format("New %s%s, in %s%s", site->text, words_for_rarity(site->how_often),
                             finding->methods.items[0]->name, phrase_others(finding->methods.count).text);
    const char *level = !runs_often(site->how_often)            ? "note"
                        : setup->fail_on_new & 1U << site->kind ? "error"
                                                                : "warning";
    json_t *result =
        json_pack("{ss ss so s[o] so*}", "ruleId", change_kind_names[site->kind], "level", level, "message",
                  message_json(text), "locations", location_json(setup, site), "partialFingerprints",
                  site->id != 0 ? json_pack("{so}", "jitrrSite/v1", site_id_json(site->id)) : NULL);
    if (site->related.text != NULL)
        json_object_set_new(result, "relatedLocations", related_json(setup, &site->related));
    free(text);
    return result;
}

// With no result to show, these are all that tells an unchecked run from a clean one.
static json_t *invocation_json(const struct result *result)
{
    const struct text_list *alerts = &result->setup.alerts;
    struct verdict verdict = verdict_of(result, false);
    json_t *notes = json_array();
    for (size_t i = 0; i <= alerts->count; i++)
        json_array_append_new(
            notes, json_pack("{ss so}", "level", i < alerts->count ? "warning" : "note", "message",
                             message_json(i < alerts->count ? alerts->items[i] : buffer_text(&verdict.headline))));
    verdict_free(&verdict);
    int status = result_status(result);
    return json_pack("{sb si so}", "executionSuccessful", status == 0 || status == 2, "exitCode", status,
                     "toolExecutionNotifications", notes);
}

bool report_write_sarif(FILE *stream, const void *data, struct error *error)
{
    const struct result *result = data;
    json_t *rules = json_array();
    for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        json_array_append_new(rules, json_pack("{ss s{so}}", "id", change_kind_names[kind], "shortDescription", "text",
                                               rule_text_json(kind)));
    json_t *results = json_array();
    for (size_t i = 0; i < result->new_sites.count && i < RESULT_LIMIT; i++)
        json_array_append_new(results, result_json(&result->setup, &result->new_sites.items[i]));
    json_t *log =
        json_pack("{ss ss s[{s{s{ss so}} s[o] so}]}", "$schema", "https://json.schemastore.org/sarif-2.1.0.json",
                  "version", "2.1.0", "runs", "tool", "driver", "name", "jitrr", "rules", rules, "invocations",
                  invocation_json(result), "results", results);
    json_dumpf(log, stream, JSON_INDENT(2));
    fputc('\n', stream);
    json_decref(log);
    return log != NULL || error_set(error, "cannot make diff.sarif");
}

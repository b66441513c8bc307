#include "report/sarif.h"

#include <ctype.h>
#include <strings.h>

#include "report/json/json.h"
#include "shared/support/files.h"

enum {
    // GitHub refuses a file with more.
    RESULT_LIMIT = 25000
};

const char *sarif_kind_meaning(enum change_kind kind)
{
    static const char *const meanings[CHANGE_KIND_COUNT] = {
        [CHANGE_ALLOCATION] = "An object, array, box or string is put on the heap, in the method or in what it calls.",
        [CHANGE_RANGE_CHECK] = "An index is checked against a length.",
        [CHANGE_CALL] = "A call stayed, where the callee could have been inlined.",
        [CHANGE_INDIRECT_CALL] = "A call is virtual, or goes through an interface or a delegate.",
        [CHANGE_CAST] = "A cast or a test of a type calls a helper.",
        [CHANGE_STORE_CHECK] = "A store into an array calls a helper to check the element's type.",
        [CHANGE_WRITE_BARRIER] = "A store of a reference calls the garbage collector's barrier.",
        [CHANGE_CLASS_INIT] = "The code tests whether a class is initialised.",
        [CHANGE_GENERIC_LOOKUP] = "Shared generic code looks up a type or a method.",
        [CHANGE_DIVISION] = "An integer division or remainder stayed one.",
        [CHANGE_STRUCT_COPY] = "32 bytes or more are copied.",
        [CHANGE_ZEROING] = "32 bytes or more are cleared.",
        [CHANGE_LOCK] = "A lock is taken.",
        [CHANGE_UNOPTIMIZED] = "A method is compiled without optimisation, and stays so.",
    };
    return meanings[kind];
}

// The length, with its slash, of the nearest folder that holds the first `length` bytes of the path and has `marker`.
static size_t folder_with(const char *marker, const char *path, size_t length)
{
    AUTO_FREE char *here = folder_current();
    for (const char *slash = path + length; (slash = memrchr(path, '/', (size_t)(slash - path))) != NULL;) {
        AUTO_FREE char *file = must_format("%.*s/%s", (int)(slash - path), path, marker);
        if (path_is_trusted(file, here, NULL) && system_file_exists(file))
            return (size_t)(slash + 1 - path);
    }
    return 0;
}

// The length of the part of an absolute path that leads to the repository that is uploaded to; or 0. That is the
// current one if it holds the file, or else the file's own or the one that has it as a submodule.
static size_t root_length(const char *path)
{
    // A build with ContinuousIntegrationBuild set names its repository so.
    if (strncmp(path, "/_/", strlen("/_/")) == 0)
        return strlen("/_/");
    AUTO_FREE char *folder = folder_current();
    AUTO_FREE char *here = must_format("%s/", folder != NULL ? folder : "");
    __auto_type compare = NAMES_IGNORE_CASE ? strncasecmp : strncmp;
    size_t length = folder_with(".git", here, strlen(here));
    if (length > 0 && compare(path, here, length) == 0)
        return length;
    length = folder_with(".git", path, strlen(path));
    for (size_t outer; length > 0 && (outer = folder_with(".gitmodules", path, length - 1)) > 0;)
        length = outer;
    return length == 0 && strlen(here) > 1 && compare(path, here, strlen(here)) == 0 ? strlen(here) : length;
}

static json_t *uri_json(const char *written)
{
    AUTO_FREE char *copy = must_duplicate(written);
    path_use_slashes(copy);
    const char *path = copy;
    AUTO_FREE_BY(buffer_free) struct buffer uri = {0};
    path += path_is_absolute(path) ? root_length(path) : 0;
    if (isalpha((unsigned char)path[0]) && path[1] == ':' && (path[2] == '\\' || path[2] == '/')) {
        buffer_printf(&uri, "file:///%.2s", path);
        path += 2;
    } else {
        bool is_share = strncmp(written, "\\\\", 2) == 0 && path == copy;
        buffer_printf(&uri, "%s", is_share ? "file:" : path[0] == '/' ? "file://" : "");
    }
    for (const unsigned char *at = (const unsigned char *)path; *at != '\0'; at++)
        buffer_printf(&uri, isalnum(*at) || strchr("/\\-._~", *at) != NULL ? "%c" : "%%%02X", *at == '\\' ? '/' : *at);
    return json_string(buffer_text(&uri));
}

// A brace would start a placeholder, and "[int](int)" would be a link. Only a link's own brackets can be escaped.
static json_t *message_json(const char *text)
{
    AUTO_FREE_BY(buffer_free) struct buffer plain = {0};
    for (; *text != '\0'; text++) {
        buffer_append(&plain, text, 1);
        if (*text == '{' || *text == '}' || (text[0] == ']' && text[1] == '('))
            buffer_append(&plain, *text == ']' ? " " : text, 1);
    }
    return json_pack("{ss}", "text", buffer_text(&plain));
}

static json_t *location_json(const struct sarif *sarif, const struct change *site)
{
    json_t *region = site->line > 0 ? json_pack("{sI}", "startLine", (json_int_t)site->line) : NULL;
    if (region != NULL && site->column > 0)
        json_set_count(region, "startColumn", site->column);
    return json_pack("{s{s{so} so*} so*}", "physicalLocation", "artifactLocation", "uri",
                     uri_json(site->file[0] != '\0' ? site->file : sarif->input), "region", region, "logicalLocations",
                     site->method[0] != '\0'
                         ? json_pack("[{ss ss}]", "fullyQualifiedName", site->method, "kind", "function")
                         : NULL);
}

static void append(json_t **array, json_t *item)
{
    *array = *array != NULL ? *array : json_array();
    json_array_append_new(*array, item);
}

void sarif_add_rule(struct sarif *sarif, const char *id, const char *title, const char *meaning, const char *help)
{
    append(&sarif->rules, json_pack("{ss s{ss} s{ss} s{ss}}", "id", id, "shortDescription", "text", title,
                                    "fullDescription", "text", meaning, "help", "text", help));
}

void sarif_add_result(struct sarif *sarif, const char *rule, const char *level, const char *text,
                      const struct change *site)
{
    if (json_array_size(sarif->results) == RESULT_LIMIT)
        return;
    json_t *result = json_pack("{ss ss so s[o] so*}", "ruleId", rule, "level", level, "message", message_json(text),
                               "locations", location_json(sarif, site), "partialFingerprints",
                               site->id != 0 ? json_pack("{so}", "jitrrSite/v1", site_id_json(site->id)) : NULL);
    const struct related *related = &site->related;
    if (related->text != NULL) {
        json_t *location = location_json(
            sarif, &(struct change){.method = related->method, .file = related->file, .line = related->line});
        json_object_set_new(location, "message", message_json(related->text));
        json_object_set_new(result, "relatedLocations", json_pack("[o]", location));
    }
    const struct allowance *allowance = &site->allowance;
    if (allowance->reason != NULL)
        json_object_set_new(
            result, "suppressions",
            json_pack("[{ss ss so}]", "kind", "inSource", "justification", allowance->reason, "location",
                      location_json(sarif,
                                    &(struct change){.method = "", .file = allowance->file, .line = allowance->line})));
    append(&sarif->results, result);
}

void sarif_add_notification(struct sarif *sarif, const char *level, const char *text)
{
    append(&sarif->notifications, json_pack("{ss so}", "level", level, "message", message_json(text)));
}

bool sarif_write(struct sarif *sarif, FILE *stream, int status, struct error *error)
{
    json_t *invocation = json_pack("{sb si so}", "executionSuccessful", status == 0 || status == 2, "exitCode", status,
                                   "toolExecutionNotifications", sarif->notifications);
    json_t *log =
        json_pack("{ss ss s[{s{s{ss so}} s[o] so}]}", "$schema", "https://json.schemastore.org/sarif-2.1.0.json",
                  "version", "2.1.0", "runs", "tool", "driver", "name", "jitrr", "rules", sarif->rules, "invocations",
                  invocation, "results", sarif->results != NULL ? sarif->results : json_array());
    json_dumpf(log, stream, JSON_INDENT(2));
    fputc('\n', stream);
    json_decref(log);
    return log != NULL || error_set(error, "cannot make the SARIF file");
}

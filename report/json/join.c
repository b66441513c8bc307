// Checks that results are the shards of one run, each of them once, and joins them.
#include <inttypes.h>
#include <zlib.h>

#include "report/json/reading.h"
#include "shared/support/files.h"

enum {
    MISSING_NAMED = 20
};

struct shard {
    const char *path;
    enum run_kind kind;
    json_t *run;
    json_int_t index;
    json_int_t count;
    json_int_t contexts;
};

static size_t read_block(void *to, size_t size, void *file)
{
    return (size_t)gzread(file, to, (unsigned)size);
}

static json_t *load(const char *path, struct error *error)
{
    gzFile file = gzdopen(strcmp(path, "-") == 0 ? file_duplicate(STDIN_FILENO) : file_open(path, FILE_TO_READ), "rb");
    if (file == NULL) {
        error_errno(error, "cannot open it");
        return NULL;
    }
    int first = gzungetc(gzgetc(file), file);
    json_error_t problem;
    json_t *result = json_load_callback(read_block, file, 0, &problem);
    int status;
    gzerror(file, &status);
    if (status == Z_ERRNO)
        error_errno(error, "cannot read it");
    else if (status != Z_OK)
        error_set(error, "its gzip data is damaged or cut short");
    else if (gztell(file) == 0)
        error_set(error, "it is empty");
    else if (result == NULL && first != '{')
        error_set(error, "it is not a result that --json wrote");
    else
        error_set(error, "its JSON is damaged or cut short near byte %d", problem.position);
    gzclose(file);
    if (status == Z_OK)
        return result;
    json_decref(result);
    return NULL;
}

static bool read_shard(struct shard *shard, json_t *file, struct error *error)
{
    const char *command;
    if (json_unpack(file, "{ss s{sI sI} sI sO}", "command", &command, "shard", "index", &shard->index, "count",
                    &shard->count, "contexts", &shard->contexts, "run", &shard->run) != 0 ||
        !json_is_object(shard->run) ||
        (shard->kind = text_index(command, run_kind_names, RUN_KIND_COUNT)) == RUN_KIND_COUNT)
        return error_set(error, "it is not a result that asmdiffs or replay wrote with --json, nor one of tpdiff");
    if (shard->kind == RUN_DIFF)
        return error_set(error, "it is a result of diff, which has no shards: give diff itself -o DIR for its reports");
    if (shard->index < 1 || shard->index > shard->count)
        return error_set(error, "there is no shard %lld of %lld", shard->index, shard->count);
    return true;
}

static bool check_setting(const struct shard *shard, const struct shard *leader, const char *key, struct error *error)
{
    json_t *own = json_object_get(shard->run, key);
    json_t *theirs = json_object_get(leader->run, key);
    bool of_jits = strcmp(key, "jit") == 0 || strcmp(key, "jits") == 0;
    // The default JIT is the recorded one, which a shard with no context cannot know.
    if (json_equal(own, theirs) || (of_jits && (shard->contexts == 0 || leader->contexts == 0)))
        return true;
    if (strcmp(key, "inputs") == 0)
        return error_set(error, "it is from other inputs, or another selection of them, than %s", leader->path);
    char *own_text = json_dumps(own, JSON_ENCODE_ANY);
    char *their_text = json_dumps(theirs, JSON_ENCODE_ANY);
    error_set(error, "it is from a run with %s than %s: '%s' is %s, not %s", of_jits ? "another JIT" : "other options",
              leader->path, key, own_text != NULL ? own_text : "absent", their_text != NULL ? their_text : "absent");
    free(own_text);
    free(their_text);
    return false;
}

static bool check_same_run(const struct shard *shard, const struct shard *leader, struct error *error)
{
    if (shard->kind != leader->kind)
        return error_set(error, "it is a result of %s, and %s is one of %s", run_kind_names[shard->kind], leader->path,
                         run_kind_names[leader->kind]);
    if (shard->count != leader->count)
        return error_set(error, "it is shard %lld of %lld, and %s is shard %lld of %lld", shard->index, shard->count,
                         leader->path, leader->index, leader->count);
    json_t *const runs[] = {leader->run, shard->run};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        for (void *at = json_object_iter(runs[i]); at != NULL; at = json_object_iter_next(runs[i], at)) {
            if (!check_setting(shard, leader, json_object_iter_key(at), error))
                return false;
        }
    }
    return true;
}

static const struct shard *find_shard(const struct shard *shards, size_t count, json_int_t index)
{
    for (size_t i = 0; i < count; i++) {
        if (shards[i].index == index)
            return &shards[i];
    }
    return NULL;
}

static bool check_complete(const struct shard *shards, size_t count, struct error *error)
{
    json_int_t missing = shards->count - (json_int_t)count;
    if (missing == 0)
        return true;
    struct buffer numbers = {0};
    for (json_int_t index = 1, named = 0; named < missing && named < MISSING_NAMED; index++) {
        if (find_shard(shards, count, index) == NULL)
            buffer_printf(&numbers, "%s%lld", named++ > 0 ? ", " : "", index);
    }
    error_set(error, missing == 1 ? "shard %s%s of %lld is missing" : "shards %s%s of %lld are missing",
              buffer_text(&numbers), missing > MISSING_NAMED ? " and more" : "", shards->count);
    buffer_free(&numbers);
    return false;
}

// An alert may be about the contexts of one shard alone, and yet holds for the whole run.
static void read_alerts(struct reading *reading, json_t *file, struct setup *all)
{
    struct text_list alerts = {0};
    read_texts(reading, read_optional(reading, file, "alerts", JSON_ARRAY), &alerts);
    LIST_EACH (alert, alerts) {
        if (!text_list_has(&all->alerts, *alert))
            text_list_add(&all->alerts, *alert);
    }
    text_list_free(&alerts);
    if (json_is_true(json_object_get(file, "alert_fails_gate")))
        all->worst_alert = ALERT_FAILS_GATE;
}

static bool add_shard(struct result *result, const struct shard *shard, json_t *file, bool leads, struct error *error)
{
    struct reading reading = {result, error, false};
    struct setup *setup = &result->setup;
    if (leads) {
        struct setup replaced = *setup;
        *setup = setup_of(shard->kind);
        setup->alerts = replaced.alerts;
        setup->worst_alert = replaced.worst_alert;
        setup->jits_differ = replaced.jits_differ;
        replaced.alerts = (struct text_list){0};
        setup_free(&replaced);
        setup->fingerprint = setup_text(setup, "%s", read_text(&reading, shard->run, "inputs"));
    }
    read_alerts(&reading, file, setup);
    uint64_t earlier = result_contexts(result);
    (shard->kind == RUN_ASMDIFFS ? read_diffs
     : shard->kind == RUN_REPLAY ? read_replay
                                 : read_costs)(&reading, file, leads);
    result->damaged += read_count(&reading, file, "damaged");
    if (result_contexts(result) - earlier != read_count(&reading, file, "contexts"))
        reading_fail(&reading, "it has details of %" PRIu64 " contexts, not %lld", result_contexts(result) - earlier,
                     shard->contexts);
    json_t *left_out = read_optional(&reading, file, "left_out_versions", JSON_OBJECT);
    for (void *at = json_object_iter(left_out); at != NULL; at = json_object_iter_next(left_out, at)) {
        const char *version = json_object_iter_key(at);
        string_table_add(&result->left_out, result_text(result, version))->count +=
            read_count(&reading, left_out, version) - 1;
    }
    return !reading.failed;
}

// The leader is the lowest shard that has contexts. The joined result names its JITs and inputs.
static bool outranks(const struct shard *shard, const struct shard *leader)
{
    return (shard->contexts > 0) != (leader->contexts > 0) ? shard->contexts > 0 : shard->index < leader->index;
}

bool join_results(struct result *result, char *const *paths, size_t count, struct error *error)
{
    struct shard *shards = must_allocate(count, sizeof *shards);
    const struct shard *leader = shards;
    bool added = true;
    for (struct shard *shard = shards; added && shard < shards + count; shard++) {
        shard->path = paths[shard - shards];
        json_t *file = load(shard->path, error);
        added = file != NULL && read_shard(shard, file, error) && check_same_run(shard, leader, error);
        const struct shard *twin = find_shard(shards, (size_t)(shard - shards), shard->index);
        if (added && twin != NULL)
            added = error_set(error, "shard %lld of %lld is repeated: %s is that shard too", shard->index, shard->count,
                              twin->path);
        if (outranks(shard, leader))
            leader = shard;
        added =
            (added && add_shard(result, shard, file, shard == leader, error)) || error_prefix(error, "%s", shard->path);
        json_decref(file);
    }
    bool complete = added && check_complete(shards, count, error);
    for (size_t i = 0; i < count; i++)
        json_decref(shards[i].run);
    free(shards);
    return complete && result_finish(result, error);
}

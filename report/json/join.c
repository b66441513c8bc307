// Checks that results are the shards of one run, each of them once, and joins them.
#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>

#include "report/json/json.h"
#include "shared/support/memory.h"

enum {
    MISSING_NAMED = 20
};

struct shard {
    const char *path;
    json_t *command;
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
    gzFile file = strcmp(path, "-") == 0 ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rbe");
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

static bool is_of(const struct shard *shard, const char *command)
{
    return json_is_string(shard->command) && strcmp(json_string_value(shard->command), command) == 0;
}

static bool read_shard(struct shard *shard, json_t *file, struct error *error)
{
    if (json_unpack(file, "{sO s{sI sI} sI sO}", "command", &shard->command, "shard", "index", &shard->index, "count",
                    &shard->count, "contexts", &shard->contexts, "run", &shard->run) != 0 ||
        !json_is_object(shard->run) ||
        (!is_of(shard, "asmdiffs") && !is_of(shard, "replay") && !is_of(shard, "tpdiff")))
        return error_set(error, "it is not a result that asmdiffs or replay wrote with --json, nor one of tpdiff");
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
    if (!json_equal(shard->command, leader->command))
        return error_set(error, "it is a result of %s, and %s is one of %s", json_string_value(shard->command),
                         leader->path, json_string_value(leader->command));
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

static bool check_new(const struct shard *shards, const struct shard *shard, struct error *error)
{
    const struct shard *twin = find_shard(shards, (size_t)(shard - shards), shard->index);
    return twin == NULL || error_set(error, "shard %lld of %lld is repeated: %s is that shard too", shard->index,
                                     shard->count, twin->path);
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

static bool is_setting(const char *key)
{
    return strcmp(key, "shard") == 0 || strcmp(key, "run") == 0 || strcmp(key, "base") == 0 || strcmp(key, "diff") == 0;
}

// A result of replay or tpdiff is numbers, which add up, in objects too; lists of contexts, which are joined; and
// settings, which are the leader's.
static bool add_replay(json_t *total, json_t *file, bool leads, struct error *error)
{
    for (void *at = json_object_iter(file); at != NULL; at = json_object_iter_next(file, at)) {
        const char *key = json_object_iter_key(at);
        json_t *value = json_object_iter_value(at);
        json_t *earlier = json_object_get(total, key);
        json_int_t sum = json_integer_value(value);
        if (json_is_integer(value) && !json_is_real(earlier) && strcmp(key, "format") != 0) {
            if (sum < 0 || __builtin_add_overflow(json_integer_value(earlier), sum, &sum))
                return error_set(error, "'%s' is out of range", key);
            json_object_set_new(total, key, json_integer(sum));
        } else if (json_is_real(value) || (json_is_integer(value) && json_is_real(earlier))) {
            json_object_set_new(total, key, json_real(json_number_value(earlier) + json_number_value(value)));
        } else if (json_is_object(earlier) && json_is_object(value) && !is_setting(key)) {
            if (!add_replay(earlier, value, leads, error))
                return false;
        } else if (json_is_array(earlier) &&
                   (json_array_size(value) == 0 || json_is_object(json_array_get(value, 0)))) {
            json_array_extend(earlier, value);
        } else if (leads || earlier == NULL) {
            json_object_set(total, key, value);
        }
    }
    return true;
}

static int by_context(const void *left, const void *right)
{
    json_int_t left_context = json_integer_value(json_object_get(*(json_t *const *)left, "context"));
    json_int_t right_context = json_integer_value(json_object_get(*(json_t *const *)right, "context"));
    return (left_context > right_context) - (left_context < right_context);
}

static void sort_by_context(json_t *array)
{
    size_t count = json_array_size(array);
    json_t **elements = must_allocate(count, sizeof(json_t *));
    for (size_t i = 0; i < count; i++)
        elements[i] = json_incref(json_array_get(array, i));
    qsort(elements, count, sizeof(json_t *), by_context);
    for (size_t i = 0; i < count; i++)
        json_array_set_new(array, i, elements[i]);
    free(elements);
}

static void finish_replay(json_t *total)
{
    json_object_set_new(total, "shard", json_pack("{si si}", "index", 1, "count", 1));
    for (void *at = json_object_iter(total); at != NULL; at = json_object_iter_next(total, at)) {
        if (json_is_object(json_array_get(json_object_iter_value(at), 0)))
            sort_by_context(json_object_iter_value(at));
    }
}

static bool add_shard(struct joined *joined, const struct shard *shard, json_t *file, bool leads, struct error *error)
{
    if (is_of(shard, "asmdiffs"))
        return (!leads || setup_from_json(&joined->diffs.setup, file, error)) &&
               result_add_json(&joined->diffs, file, error);
    if (joined->replay == NULL)
        joined->replay = json_object();
    return add_replay(joined->replay, file, leads, error);
}

// The leader is the lowest shard that has contexts. The joined result names its JITs and inputs.
static bool outranks(const struct shard *shard, const struct shard *leader)
{
    return (shard->contexts > 0) != (leader->contexts > 0) ? shard->contexts > 0 : shard->index < leader->index;
}

bool join_results(struct joined *joined, char *const *paths, size_t count, struct error *error)
{
    struct shard *shards = must_allocate(count, sizeof *shards);
    const struct shard *leader = shards;
    bool added = true;
    for (struct shard *shard = shards; added && shard < shards + count; shard++) {
        shard->path = paths[shard - shards];
        json_t *file = load(shard->path, error);
        added = file != NULL && read_shard(shard, file, error) && check_same_run(shard, leader, error) &&
                check_new(shards, shard, error);
        if (outranks(shard, leader))
            leader = shard;
        added =
            (added && add_shard(joined, shard, file, shard == leader, error)) || error_prefix(error, "%s", shard->path);
        json_decref(file);
    }
    bool complete = added && check_complete(shards, count, error);
    for (size_t i = 0; i < count; i++) {
        json_decref(shards[i].command);
        json_decref(shards[i].run);
    }
    free(shards);
    if (complete && joined->replay != NULL)
        finish_replay(joined->replay);
    return complete && diff_result_finish(&joined->diffs, error);
}

void joined_free(struct joined *joined)
{
    json_decref(joined->replay);
    diff_result_free(&joined->diffs);
}

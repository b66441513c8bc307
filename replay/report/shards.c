#include "replay/report/shards.h"

#include <stdlib.h>
#include <string.h>

enum {
    MISSING_NAMED = 20
};

static struct shard *shard_at(const struct shard_set *set, size_t index)
{
    return (struct shard *)set->shards.bytes + index;
}

static size_t shard_count(const struct shard_set *set)
{
    return set->shards.size / sizeof(struct shard);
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
    if (strcmp(shard->command, leader->command) != 0)
        return error_set(error, "it is a result of %s, and %s is one of %s", shard->command, leader->path,
                         leader->command);
    if (shard->count != leader->count)
        return error_set(error, "it is shard %lld of %lld, and %s is shard %lld of %lld", shard->index, shard->count,
                         leader->path, leader->index, leader->count);
    json_t *const runs[] = {leader->run, shard->run};
    for (size_t i = 0; i < 2; i++) {
        for (void *at = json_object_iter(runs[i]); at != NULL; at = json_object_iter_next(runs[i], at)) {
            if (!check_setting(shard, leader, json_object_iter_key(at), error))
                return false;
        }
    }
    return true;
}

static bool read_shard(struct shard *shard, struct error *error)
{
    if (json_unpack(shard->head, "{ss s{sI sI} sI so}", "command", &shard->command, "shard", "index", &shard->index,
                    "count", &shard->count, "contexts", &shard->contexts, "run", &shard->run) != 0 ||
        !json_is_object(shard->run) ||
        (strcmp(shard->command, "asmdiffs") != 0 && strcmp(shard->command, "replay") != 0))
        return error_set(error, "it is not a result that asmdiffs or replay wrote with --json");
    if (shard->index < 1 || shard->index > shard->count)
        return error_set(error, "there is no shard %lld of %lld", shard->index, shard->count);
    return true;
}

static bool outranks(const struct shard *shard, const struct shard *leader)
{
    if ((shard->contexts > 0) != (leader->contexts > 0))
        return shard->contexts > 0;
    return shard->index < leader->index;
}

bool shard_set_add(struct shard_set *set, const char *path, json_t *head, bool *leads, struct error *error)
{
    struct shard shard = {.path = path, .head = head};
    size_t count = shard_count(set);
    if (!read_shard(&shard, error) || (count > 0 && !check_same_run(&shard, shard_at(set, set->leader), error)))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (shard_at(set, i)->index == shard.index)
            return error_set(error, "shard %lld of %lld is repeated: %s is that shard too", shard.index, shard.count,
                             shard_at(set, i)->path);
    }
    *leads = count == 0 || outranks(&shard, shard_at(set, set->leader));
    if (*leads)
        set->leader = count;
    json_incref(head);
    buffer_append(&set->shards, &shard, sizeof shard);
    return true;
}

static bool has_shard(const struct shard_set *set, json_int_t index)
{
    for (size_t i = 0; i < shard_count(set); i++) {
        if (shard_at(set, i)->index == index)
            return true;
    }
    return false;
}

bool shard_set_check_complete(struct shard_set *set, struct error *error)
{
    if (shard_count(set) == 0)
        return error_set(error, "there is no result to report");
    json_int_t total = shard_at(set, 0)->count;
    json_int_t missing = total - (json_int_t)shard_count(set);
    if (missing == 0)
        return true;
    struct buffer numbers = {0};
    for (json_int_t index = 1, named = 0; named < missing && named < MISSING_NAMED; index++) {
        if (!has_shard(set, index))
            buffer_printf(&numbers, "%s%lld", named++ > 0 ? ", " : "", index);
    }
    error_set(error, missing == 1 ? "shard %s%s of %lld is missing" : "shards %s%s of %lld are missing",
              buffer_text(&numbers), missing > MISSING_NAMED ? " and more" : "", total);
    buffer_free(&numbers);
    return false;
}

void shard_set_free(struct shard_set *set)
{
    for (size_t i = 0; i < shard_count(set); i++)
        json_decref(shard_at(set, i)->head);
    buffer_free(&set->shards);
}

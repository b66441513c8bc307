#include "replay/report/join.h"

#include <stdlib.h>

#include "replay/report/from_json.h"
#include "replay/report/shards.h"

// A replay's result is counts, which add up; lists of contexts, which are joined; and settings, which are the leader's.

static bool add_count(json_t *total, const char *key, json_t *count, struct error *error)
{
    json_int_t sum;
    if (json_integer_value(count) < 0 ||
        __builtin_add_overflow(json_integer_value(json_object_get(total, key)), json_integer_value(count), &sum))
        return error_set(error, "'%s' is out of range", key);
    json_object_set_new(total, key, json_integer(sum));
    return true;
}

static bool append_element(void *array, json_t *element, struct error *error)
{
    return json_array_append(array, element) == 0 || error_set(error, "an element has no place");
}

static bool add_array(json_t *total, const struct result_file *file, const char *key, bool leads, struct error *error)
{
    json_t *array = json_array();
    bool read = result_file_each(file, key, append_element, array, error);
    json_t *earlier = json_object_get(total, key);
    if (json_is_array(earlier) && (json_array_size(array) == 0 || json_is_object(json_array_get(array, 0))))
        json_array_extend(earlier, array);
    else if (leads || earlier == NULL)
        json_object_set(total, key, array);
    json_decref(array);
    return read;
}

static bool add_replay(json_t *total, const struct result_file *file, bool leads, struct error *error)
{
    for (void *at = json_object_iter(file->head); at != NULL; at = json_object_iter_next(file->head, at)) {
        const char *key = json_object_iter_key(at);
        json_t *value = json_object_iter_value(at);
        if (json_is_integer(value) && strcmp(key, "format") != 0) {
            if (!add_count(total, key, value, error))
                return false;
        } else if (leads) {
            json_object_set(total, key, value);
        }
    }
    for (void *at = json_object_iter(file->arrays); at != NULL; at = json_object_iter_next(file->arrays, at)) {
        if (!add_array(total, file, json_object_iter_key(at), leads, error))
            return false;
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
    struct buffer storage = {0};
    size_t count = json_array_size(array);
    json_t **elements = buffer_extend(&storage, count * sizeof(json_t *));
    for (size_t i = 0; i < count; i++)
        elements[i] = json_incref(json_array_get(array, i));
    qsort(elements, count, sizeof(json_t *), by_context);
    for (size_t i = 0; i < count; i++)
        json_array_set_new(array, i, elements[i]);
    buffer_free(&storage);
}

static void finish_replay(json_t *total)
{
    json_object_set_new(total, "shard", json_pack("{si si}", "index", 1, "count", 1));
    for (void *at = json_object_iter(total); at != NULL; at = json_object_iter_next(total, at)) {
        if (json_is_object(json_array_get(json_object_iter_value(at), 0)))
            sort_by_context(json_object_iter_value(at));
    }
}

static bool add_shard(struct joined *joined, const struct result_file *file, bool leads, struct error *error)
{
    if (strcmp(json_string_value(json_object_get(file->head, "command")), "asmdiffs") == 0)
        return (!leads || setup_from_json(&joined->diffs.setup, file, error)) &&
               result_add_json(&joined->diffs, file, error);
    if (joined->replay == NULL)
        joined->replay = json_object();
    return add_replay(joined->replay, file, leads, error);
}

bool join_results(struct joined *joined, char *const *paths, size_t count, struct error *error)
{
    struct shard_set shards = {0};
    bool added = true;
    for (size_t i = 0; added && i < count; i++) {
        struct result_file file;
        bool leads;
        added = result_file_open(&file, paths[i], error) &&
                shard_set_add(&shards, paths[i], file.head, &leads, error) && add_shard(joined, &file, leads, error);
        if (!added)
            error_prefix(error, "%s", paths[i]);
        result_file_close(&file);
    }
    bool complete = added && shard_set_check_complete(&shards, error);
    shard_set_free(&shards);
    if (complete && joined->replay != NULL)
        finish_replay(joined->replay);
    return complete && diff_result_finish(&joined->diffs, error);
}

void joined_free(struct joined *joined)
{
    json_decref(joined->replay);
    diff_result_free(&joined->diffs);
}

// Takes values out of a result's JSON, which may be anyone's file.
#pragma once

#include "report/json/json.h"

// A value that is wrong reads as 0, "" or empty. The first such one fails the reading, so callers check once.
struct reading {
    struct result *result;
    struct error *error;
    bool failed;
};

// For the elements of an array, as long as all goes well. `array` is evaluated once.
#define READ_EACH(item, reading, array)                                                                              \
    for (json_t *item##_array = (array), *(item) = NULL; item##_array != NULL; item##_array = NULL)                  \
        for (size_t item##_at = 0; !(reading)->failed && ((item) = json_array_get(item##_array, item##_at)) != NULL; \
             item##_at++)

void reading_fail(struct reading *reading, const char *format, ...) __attribute__((format(printf, 2, 3)));
json_t *read_member(struct reading *reading, const json_t *object, const char *key, json_type type);
// These two give an absent member no blame.
json_t *read_optional(struct reading *reading, const json_t *object, const char *key, json_type type);
const char *read_optional_text(struct reading *reading, const json_t *object, const char *key);
// It is the file's own, and not safe to print.
const char *read_text(struct reading *reading, const json_t *object, const char *key);
uint64_t read_count(struct reading *reading, const json_t *object, const char *key);
uint32_t read_size(struct reading *reading, const json_t *object, const char *key);
// The place of `name` among the names, which are each `what`.
unsigned read_choice(struct reading *reading, const char *name, const char *what, const char *const *names,
                     unsigned count);
void read_texts(struct reading *reading, json_t *array, struct text_list *list);
// With its context, name, tier and any sections.
struct comparison read_row(struct reading *reading, const json_t *object);
void read_add_row(struct reading *reading, const struct comparison *row);

// Each adds a file's contexts to the result, and works their totals out again where it can. That of the leading
// shard gives the rest of the setup too.
void read_diffs(struct reading *reading, json_t *file, bool leads);
void read_replay(struct reading *reading, json_t *file, bool leads);
void read_costs(struct reading *reading, json_t *file, bool leads);

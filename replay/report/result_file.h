// A file that --json wrote. Its members are parsed on demand, since a tree of millions of details would be huge.
#pragma once

#include <jansson.h>

#include "shared/base/error.h"
#include "shared/support/buffer.h"

struct result_file {
    struct buffer text;
    json_t *head;   // every member that is not an array
    json_t *arrays; // for each of the others, where it starts in the text
};

// It may be gzip, a pipe or "-". No error of these functions names the file. Close it even after a failure.
bool result_file_open(struct result_file *file, const char *path, struct error *error);
void result_file_close(struct result_file *file);

typedef bool element_visitor(void *state, json_t *element, struct error *error);
// Calls `visit` on each element of the array `key`, until it fails.
bool result_file_each(const struct result_file *file, const char *key, element_visitor *visit, void *state,
                      struct error *error);

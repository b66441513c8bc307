// The file of --json.
#pragma once

#include <jansson.h>

#include "shared/collection/output.h"

// Writes the object and commits the output.
bool cli_commit_json(struct output *output, const json_t *object, struct error *error);
bool cli_save_json(const char *path, const json_t *object, struct error *error);

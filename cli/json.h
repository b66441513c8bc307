// The file of --json.
#ifndef JITRR_CLI_JSON_H
#define JITRR_CLI_JSON_H

#include <jansson.h>

#include "shared/collection/output.h"

// Writes the object and commits the output.
bool cli_commit_json(struct output *output, const json_t *object, struct error *error);
bool cli_save_json(const char *path, const json_t *object, struct error *error);

#endif

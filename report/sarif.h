// SARIF 2.1.0, which a pull request shows on its lines.
#pragma once

#include <jansson.h>

#include "replay/result/changes.h"

// Set the first, and zero the rest.
struct sarif {
    const char *input; // stands for the file of a site that has no line, since GitHub wants one for every result
    json_t *rules;
    json_t *results;
    json_t *notifications;
};

void sarif_add_rule(struct sarif *sarif, const char *id, const char *title, const char *meaning, const char *help);
// The meaning of a kind of site, as one sentence.
const char *sarif_kind_meaning(enum change_kind kind);
// With the site's place, fingerprint and allowance, and the place that it is related to.
void sarif_add_result(struct sarif *sarif, const char *rule, const char *level, const char *text,
                      const struct change *site);
// With no result to show, these are all that tells an unchecked run from a clean one.
void sarif_add_notification(struct sarif *sarif, const char *level, const char *text);
// `status` is the command's. It frees what was added.
bool sarif_write(struct sarif *sarif, FILE *stream, int status, struct error *error);

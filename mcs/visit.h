// The loop of the verbs that look at each context.
#pragma once

#include "mcs/verb.h"
#include "shared/collection/reader.h"

enum visit_result {
    VISIT_DONE,
    VISIT_SKIPPED, // the error gives the cause alone; reading goes on, and the exit status is 255
    VISIT_FAILED,
};

struct visitor {
    enum visit_result (*visit)(void *state, const struct entry *entry, struct error *error);
    void *state;
    // Set by the loop.
    uint64_t visited;
    uint64_t skipped; // damaged ones too
    uint64_t passed;  // the number of the last context, selected or not
};

// Adds the files that the first `count` operands stand for.
bool inputs_add_operands(struct inputs *inputs, const struct request *request, size_t count, struct error *error);
// Damage is logged and skipped.
bool visit_inputs(const struct inputs *inputs, const struct selection *selection, struct visitor *visitor,
                  struct error *error);
// Both of the above.
bool visit_operands(const struct request *request, size_t count, struct visitor *visitor, struct error *error);

#include <inttypes.h>

#include "mcs/packets.h"
#include "mcs/verb.h"

static bool print_line(struct visitor *visitor, const struct entry *entry, struct error *error)
{
    (void)error;
    struct identity identity = context_identity(&entry->context);
    char identity_text[IDENTITY_TEXT_SIZE];
    identity_format(&identity, identity_text);

    struct buffer *name = visitor->state;
    name->size = 0;
    names_append_compiled_method(name, &entry->context);
    printf("%" PRIu64 " %s %s\n", entry->number, identity_text, buffer_text(name));
    return true;
}

static bool run(struct request *request, struct error *error)
{
    struct buffer name = {0};
    bool ok = visit_inputs(request, &(struct visitor){.visit = print_line, .state = &name}, error);
    buffer_free(&name);
    return ok;
}

const struct verb hash_verb = {
    .name = "hash",
    .usage = "[RANGE] INPUT...",
    .summary = "Print each context's number, identity and name",
    .details = "An identity does not depend on addresses, so two runs of a program can be compared.",
    .example = "app.mch",
    .options = OPTIONS_SELECT,
    .operands = OPERANDS_INPUTS,
    .run = run,
};

#include <inttypes.h>

#include "mcs/packets.h"
#include "mcs/verb.h"

static bool print_line(struct visitor *visitor, const struct entry *entry, struct error *error)
{
    (void)error;
    struct identity identity = context_identity(&entry->context);
    char identity_text[IDENTITY_TEXT_SIZE];
    identity_format(&identity, identity_text);

    names_append_compiled_method(&visitor->text, &entry->context);
    printf("%" PRIu64 " %s %s\n", entry->number, identity_text, buffer_text(&visitor->text));
    return true;
}

const struct verb hash_verb = {
    .name = "hash",
    .usage = "[RANGE] INPUT...",
    .summary = "Print each context's number, identity and name",
    .details = "An identity does not depend on addresses, so two runs of a program can be compared.",
    .example = "app.mch",
    .options = OPTIONS_SELECT,
    .operands = OPERANDS_INPUTS,
    .visit = print_line,
};

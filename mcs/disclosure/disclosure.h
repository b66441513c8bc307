// What a collection would tell its receiver.
#pragma once

#include "mcs/packets.h"
#include "shared/support/string_table.h"

enum topic {
    TOPIC_PROGRAMS,
    TOPIC_OPTIONS,
    TOPIC_LITERALS,
    TOPIC_VALUES,
    TOPIC_ASSEMBLIES,
    TOPIC_NAMES,
    TOPIC_OTHER_TEXT,
    TOPIC_COUNT
};

// A zeroed one is empty.
struct disclosure {
    struct string_table topics[TOPIC_COUNT]; // of safe text
    struct buffer line;                      // that is being written
};

// Adds the line, unless it is empty, and starts the next.
void disclosure_end_line(struct disclosure *disclosure, enum topic topic);
// `packets` has no layout for a context of an unknown version, and then only its notes are listed.
// Without `with_names` it leaves out the names and the other text, which it would only escape and quote.
void disclosure_add(struct disclosure *disclosure, const struct packets *packets, bool with_names);
void disclosure_free(struct disclosure *disclosure);
// The literals, the statics and the constant objects.
void disclosure_add_values(struct disclosure *disclosure, const struct packets *packets);

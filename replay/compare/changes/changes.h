// What changed in a method, and why. It is kept as the JSON that reports have, with every text safe to print:
//     {"causes": [{"kind", "text", "method"}], "new": [SITE], "gone": [SITE], "profile_only": true, "unexplained":
//     TEXT}
// A site has its "kind" and "text" besides what site_to_json gives. The last two members are mostly absent.
#pragma once

#include <jansson.h>
#include <stdbool.h>

enum change_kind {
    CHANGE_ALLOCATION,
    CHANGE_RANGE_CHECK,
    CHANGE_CALL,          // that the other side inlined
    CHANGE_INDIRECT_CALL, // that the other side called directly or inlined
    CHANGE_KIND_COUNT
};

// As in --fail-on-new and the JSON.
extern const char *const change_kind_names[CHANGE_KIND_COUNT];

// CHANGE_KIND_COUNT for any other name.
enum change_kind change_kind_named(const char *name);
// "" for a member that is absent or no text.
const char *json_text(const json_t *object, const char *key);

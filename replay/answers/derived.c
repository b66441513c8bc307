// Checked builds ask again, in asserts, for facts that a release build takes from a larger answer. A recording that
// lacks such a question still has the fact. Nothing here is a guess.
#include "replay/answers/replay.h"
#include "shared/interface/rows.h"

static bool method_flags(const struct replay *replay, uint64_t method, uint32_t *flags)
{
    struct packet calls = packet_named(replay->layout, replay->context, "getCallInfo");
    for (uint32_t i = 0; i < calls.map.count; i++) {
        struct row call = packet_value(&calls, i);
        if (row_number(&call, "info.method") == method) {
            *flags = (uint32_t)row_number(&call, "info.method_flags");
            return true;
        }
    }
    return false;
}

static bool field_is_static(const struct replay *replay, uint64_t field, uint32_t *is_static)
{
    struct packet accesses = packet_named(replay->layout, replay->context, "getFieldInfo");
    for (uint32_t i = 0; i < accesses.map.count; i++) {
        struct row question = packet_key(&accesses, i);
        struct row access = packet_value(&accesses, i);
        if (row_number(&question, "token.field") == field) {
            *is_static = row_is(&access, "info.flags", "STATIC");
            return true;
        }
    }
    return false;
}

static bool class_flags(const struct replay *replay, uint64_t cls, uint32_t *flags)
{
    struct packet classes = packet_named(replay->layout, replay->context, "getClassAttribs");
    struct row own = packet_find(&classes, cls);
    *flags = (uint32_t)row_number(&own, "result");
    struct packet calls = packet_named(replay->layout, replay->context, "getCallInfo");
    for (uint32_t i = 0; own.bytes == NULL && i < calls.map.count; i++) {
        struct row question = packet_key(&calls, i);
        struct row call = packet_value(&calls, i);
        if (row_number(&question, "token.cls") == cls && row_number(&question, "constrained.cls") == 0 &&
            row_number(&call, "info.method") != 0) {
            *flags = (uint32_t)row_number(&call, "info.class_flags");
            return true;
        }
    }
    return own.bytes != NULL;
}

static bool is_value_class(const struct replay *replay, uint64_t cls, uint32_t *answer)
{
    bool is_known = class_flags(replay, cls, answer);
    *answer = (*answer & layout_constant(replay->layout, "class_flag", "VALUE_CLASS")) != 0;
    return is_known;
}

const void *replay_derive(struct replay *replay, unsigned id, const void *key)
{
    // Each has one handle as its key, and 32 bits as its value.
    static const struct {
        const char *query;
        bool (*derive)(const struct replay *replay, uint64_t handle, uint32_t *answer);
    } derivations[] = {
        {"getMethodAttribs", method_flags},
        {"isFieldStatic", field_is_static},
        {"getClassAttribs", class_flags},
        {"isValueClass", is_value_class},
    };
    static uint32_t answer;
    for (size_t i = 0; i < COUNT_OF(derivations); i++) {
        if (strcmp(replay->layout->packets[id].name, derivations[i].query) == 0)
            return load_u64(key) != 0 && derivations[i].derive(replay, load_u64(key), &answer) ? &answer : NULL;
    }
    return NULL;
}

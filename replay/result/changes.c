#include "replay/result/changes.h"

const char *const change_kind_names[CHANGE_KIND_COUNT] = {"allocation", "range_check", "call", "indirect_call"};
const char *const cause_kind_names[CAUSE_KIND_COUNT] = {"il",           "inlinee", "jit",
                                                        "declarations", "profile", "class_state"};

char *cause_text(struct cause cause, bool among_many)
{
    static const char *const texts[CAUSE_KIND_COUNT] = {
        [CAUSE_IL] = "its own IL",
        [CAUSE_JIT] = "the JIT, its options or its target",
        [CAUSE_DECLARATIONS] = "the types, fields, methods or strings that the IL names",
        [CAUSE_PROFILE] = "the profile",
        [CAUSE_CLASS_STATE] = "the state of a class",
    };
    if (cause.kind == CAUSE_INLINEE || (cause.kind == CAUSE_IL && among_many))
        return must_format("the IL of %s%s", among_many ? "" : "its inlinee ", cause.method);
    return must_duplicate(texts[cause.kind]);
}

void changes_count(const struct change_list *sites, uint64_t counts[CHANGE_KIND_COUNT])
{
    LIST_EACH (site, *sites)
        counts[site->kind]++;
}

void changes_free(struct changes *changes)
{
    LIST_FREE(changes->sites[SIDE_BASE]);
    LIST_FREE(changes->sites[SIDE_DIFF]);
    LIST_FREE(changes->causes);
}

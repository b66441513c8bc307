#include "replay/result/changes.h"

#include <ctype.h>

#include "shared/support/text.h"

const char *const change_kind_names[CHANGE_KIND_COUNT] = {
    "allocation", "range_check",    "call",     "indirect_call", "cast",    "store_check", "write_barrier",
    "class_init", "generic_lookup", "division", "struct_copy",   "zeroing", "lock",        "unoptimized"};
const char *const change_kind_nouns[CHANGE_KIND_COUNT] = {
    "allocation",     "range check",       "call",          "indirect call",
    "cast",           "array store check", "write barrier", "class initialisation check",
    "generic lookup", "division",          "struct copy",   "zeroing",
    "lock",           "unoptimised method"};
const char *const how_often_names[HOW_OFTEN_COUNT] = {"once", "sometimes", "every_call", "in_loop"};
const char *const cause_kind_names[CAUSE_KIND_COUNT] = {"il",      "inlinee",     "jit",   "declarations",
                                                        "profile", "class_state", "callee"};

bool change_kinds_read(const char *list, unsigned *kinds, struct error *error)
{
    AUTO_FREE char *copy = must_duplicate(list);
    char *name, *rest = copy;
    for (*kinds = 0; (name = strtok_r(rest, ",; \t", &rest)) != NULL;) {
        for (char *at = name; *at != '\0'; at++)
            *at = *at == '-' ? '_' : (char)tolower((unsigned char)*at);
        unsigned kind = text_index(name, change_kind_names, CHANGE_KIND_COUNT);
        if (kind == CHANGE_KIND_COUNT && strcmp(name, "all") != 0)
            break;
        *kinds |= kind < CHANGE_KIND_COUNT ? 1U << kind : (1U << CHANGE_KIND_COUNT) - 1;
    }
    if (name == NULL && *kinds != 0)
        return true;
    AUTO_FREE_BY(buffer_free) struct buffer known = {0};
    for (enum change_kind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        buffer_printf(&known, "%s%s", kind > 0 ? ", " : "", change_kind_names[kind]);
    return name != NULL ? error_set(error, "takes %s and all, not '%.100s'", buffer_text(&known), name)
                        : error_set(error, "needs a kind: %s or all", buffer_text(&known));
}

char *cause_text(struct cause cause, bool among_many)
{
    static const char *const texts[CAUSE_KIND_COUNT] = {
        [CAUSE_IL] = "its own IL",
        [CAUSE_JIT] = "the JIT, its options or its target",
        [CAUSE_DECLARATIONS] = "the types, fields, methods or strings that the IL names",
        [CAUSE_PROFILE] = "the profile",
        [CAUSE_CLASS_STATE] = "the state of a class",
        [CAUSE_CALLEE] = "the code of a method that it calls",
    };
    if (cause.kind == CAUSE_INLINEE || (cause.kind == CAUSE_IL && among_many))
        return must_format("the IL of %s%s", among_many ? "" : "its inlinee ", cause.method);
    return must_duplicate(texts[cause.kind]);
}

uint64_t changes_count(const struct change_list *sites, uint64_t counts[CHANGE_KIND_COUNT])
{
    uint64_t total = 0;
    LIST_EACH (site, *sites) {
        counts[site->kind] += runs_often(site->how_often);
        total += runs_often(site->how_often);
    }
    return total;
}

void change_list_free(struct change_list *sites)
{
    LIST_EACH (site, *sites)
        LIST_FREE(site->through);
    LIST_FREE(*sites);
}

void changes_free(struct changes *changes)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        change_list_free(&changes->sites[side]);
        text_list_free(&changes->helpers[side]);
    }
    change_list_free(&changes->unfollowed);
    change_list_free(&changes->allowed);
    LIST_FREE(changes->causes);
}

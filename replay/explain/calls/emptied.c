// A lazy field is filled in each call of a method that is also sure to have it emptied, as by Peek() and then
// Consume().
#include "replay/explain/calls/graph.h"

static bool tests_field(const struct guard *guards, uint32_t count, spot field)
{
    for (uint32_t i = 0; i < count; i++)
        if (guard_tests(&guards[i], field))
            return true;
    return false;
}

static bool puts_back(const struct summary *method, spot field)
{
    return summary_fills(method, field) && !tests_field(method->guards, method->guard_count, field);
}

static bool is_put_back(const struct summary *method, const struct linked_paths *paths, spot field)
{
    LIST_EACH (each, *paths)
        if (summary_has_code(each->callee) && puts_back(each->callee, field))
            return true;
    return puts_back(method, field);
}

static bool is_behind_test(const struct guard *guards, const struct path *path, spot field, uint32_t receiver)
{
    for (uint32_t at = path->guard; at != NONE; at = guards[at].parent)
        if (guard_tests(&guards[at], field) && (guards[at].owner == 0 ? 0 : guards[at].spots->object) == receiver)
            return true;
    return false;
}

// `emptier` is the path of the call that empties them.
static void mark_refills(const struct summary *method, const struct linked_paths *paths, const struct path *emptier,
                         const struct emptied_fields *fields)
{
    LIST_EACH (field, *fields) {
        if (is_put_back(method, paths, *field))
            continue;
        LIST_EACH (each, *paths) {
            struct path *path = each->path;
            if (path != emptier && (emptier->arm == NONE || emptier->arm == path->arm) &&
                (is_behind_test(method->guards, path, *field, emptier->receiver) ||
                 (path->receiver == emptier->receiver && summary_leads_to_fill(each->callee, *field))))
                path->emptied = *field;
        }
    }
}

void call_graph_find_refills(const struct summary *method, const struct linked_paths *paths)
{
    mark_refills(method, paths, &(struct path){.arm = NONE}, &method->emptied);
    LIST_EACH (each, *paths)
        if (paths->count > 1 && runs_often(path_how_often(each->path, method->guards, SEEN_AS_OWN, 0)) &&
            summary_has_code(each->callee))
            mark_refills(method, paths, each->path, &each->callee->emptied);
}

// A lazy field is filled in each call of a method that is also sure to have it emptied, as by Peek() and then
// Consume().
#include "replay/explain/calls/graph.h"

static bool tests_for(const struct summary *method, uint64_t vacancy)
{
    for (uint32_t i = 0; i < method->guard_count; i++)
        if (guard_tests(&method->guards[i], vacancy))
            return true;
    return false;
}

// By itself, or by a method that it calls.
static bool leads_to_test(const struct summary *method, uint64_t vacancy)
{
    for (const struct summary_site *site = method->sites; site != NULL && site < method->sites + method->site_count;
         site++)
        if (call_graph_follows(method->graph, method, site) && summary_has_code(site->callee) &&
            tests_for(site->callee, vacancy))
            return true;
    return tests_for(method, vacancy);
}

static bool puts_back(const struct summary *method, struct emptied_field it)
{
    LIST_EACH (own, method->emptied)
        if (own->field == it.field)
            return own->vacancy != it.vacancy;
    return summary_fills(method, it.field) && !tests_for(method, it.vacancy);
}

// What lowers a flag does not count as filling it.
static bool may_refill(struct summary *callee, struct emptied_field it)
{
    return summary_has_code(callee) &&
           (it.vacancy == it.field ? summary_leads_to_fill(callee, it.field) : leads_to_test(callee, it.vacancy));
}

static bool is_put_back(const struct summary *method, const struct linked_paths *paths, struct emptied_field field)
{
    LIST_EACH (each, *paths)
        if (summary_has_code(each->callee) && puts_back(each->callee, field))
            return true;
    return puts_back(method, field);
}

static bool is_behind_test(const struct guard *guards, const struct path *path, uint64_t vacancy, uint32_t receiver)
{
    for (uint32_t at = path->guard; at != NONE; at = guards[at].parent)
        if (guard_tests(&guards[at], vacancy) && (guards[at].owner == 0 ? 0 : guards[at].spots->object) == receiver)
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
                (is_behind_test(method->guards, path, field->vacancy, emptier->receiver) ||
                 (path->receiver == emptier->receiver && may_refill(each->callee, *field))))
                path->emptied = field->vacancy;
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

#include "replay/compare/builds/refactoring.h"

enum {
    // Each reads every name again. A long chain of renamed callers takes only one.
    ROUND_LIMIT = 64
};

// Gives each single method of the base the family that the diff would have it in.
static void follow_renames(struct refactoring *it)
{
    struct catalog *base = &it->catalogs[SIDE_BASE];
    struct buffer key = {0};
    for (size_t i = 0; i < base->methods.count; i++) {
        struct method_entry *method = base->methods.rows[i]->value;
        struct signature signature;
        if (method->partner != NULL || method->mention == NULL || !signature_read(method->signature, &signature))
            continue;
        key.size = 0;
        buffer_printf(&key, "%s\n%s", names_in_common(it, SIDE_BASE, piece_of(method->signature)), method->assembly);
        method->family = string_table_add(&base->families, buffer_text(&key))->text;
        // The number in a made-up class's name tells which it is, once the class has its counterpart.
        AUTO_FREE char *class = piece_copy(signature.class);
        if (name_is_made_up(signature.member) || string_table_find(&it->renames->types, class) == NULL)
            continue;
        key.size = 0;
        renames_append(&key, it->renames, method->signature);
        const struct string_row *row = string_table_find(&it->catalogs[SIDE_DIFF].mentions, buffer_text(&key));
        struct method_entry *other = row != NULL ? ((struct mention *)row->value)->method : NULL;
        if (other != NULL && other->partner == NULL) {
            method->partner = other;
            other->partner = method;
        }
    }
    buffer_free(&key);
}

static bool waits_for_callers(const struct method_entry *method)
{
    struct signature signature;
    return method->mention != NULL && signature_read(method->signature, &signature) &&
           name_is_made_up(piece_between(method->signature, piece_end(signature.member)));
}

static bool is_made_up_boilerplate(const struct method_entry *method)
{
    struct signature signature;
    return waits_for_callers(method) && signature_read(method->signature, &signature) &&
           member_is_boilerplate(&signature);
}

// All the closures of a class have one family of constructors, which so tells nothing.
static bool waits_for_its_class(const struct method_entry *method)
{
    return waits_for_callers(method) && strstr(method->signature, ":.ctor(") != NULL;
}

static bool pair_in_families(struct refactoring *it)
{
    return catalogs_pair_families(it->catalogs, waits_for_its_class, SAME_ORDER);
}

static bool has_changed_names(const struct refactoring *it)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < it->catalogs[side].mentions.count; i++) {
            if (((const struct mention *)it->catalogs[side].mentions.rows[i]->value)->is_open)
                return true;
        }
    }
    return false;
}

static void search(struct refactoring *it)
{
    // From the surest. After any that finds something, the surer ones may find more.
    static bool (*const steps[])(struct refactoring *) = {pair_by_shape, pair_by_callers, rename_types,
                                                          pair_in_families, pair_by_likeness};
    names_gather(it);
    size_t step = 0;
    while (it->round < ROUND_LIMIT && step < COUNT_OF(steps)) {
        follow_renames(it);
        catalogs_pair_families(it->catalogs, waits_for_callers, SAME_ORDER);
        catalogs_pair_families(it->catalogs, is_made_up_boilerplate, SAME_CODE);
        names_refresh(it);
        for (step = has_changed_names(it) ? 0 : COUNT_OF(steps); step < COUNT_OF(steps) && !steps[step](it);)
            step++;
    }
    follow_renames(it);
    catalogs_pair_families(it->catalogs, NULL, SAME_ORDER);
}

static void tell_of(struct result *result, const char *base, const char *diff)
{
    LIST_ADD(result->renamed) = (struct renamed){{result_text(result, base), result_text(result, diff)}};
}

// Whether the name that the renames give is another, by more than the compiler's numbers.
static bool says_more(struct refactoring *it, const char *base, const char *diff)
{
    AUTO_FREE char *expected = must_duplicate(names_in_common(it, SIDE_BASE, piece_of(base)));
    return strcmp(expected, names_in_common(it, SIDE_DIFF, piece_of(diff))) != 0;
}

static int by_base_name(const void *left, const void *right)
{
    return strcmp(((const struct renamed *)left)->names[SIDE_BASE], ((const struct renamed *)right)->names[SIDE_BASE]);
}

// Not what follows from the new name of a class, nor the names that a compiler makes of a method's.
static void tell_of_renames(struct refactoring *it, struct result *result)
{
    struct renames *all = it->renames;
    it->renames = &(struct renames){.types = all->types};
    for (size_t i = 0; i < all->types.count; i++) {
        const struct string_row *row = all->types.rows[i];
        struct piece base = piece_of(row->text), diff = piece_of(row->value), outer = type_outer(base);
        AUTO_FREE char *expected = must_format("%s%s", names_in_common(it, SIDE_BASE, outer), piece_end(outer));
        if (!name_is_made_up(base) && strcmp(expected, names_in_common(it, SIDE_DIFF, diff)) != 0)
            tell_of(result, row->text, row->value);
    }
    for (size_t i = 0; i < it->catalogs[SIDE_BASE].mentions.count; i++) {
        const struct mention *mention = it->catalogs[SIDE_BASE].mentions.rows[i]->value;
        const struct method_entry *base = mention->method, *diff = base != NULL ? base->partner : NULL;
        if (diff == NULL || !says_more(it, base->signature, diff->signature))
            continue;
        renames_add_method(all, base->signature, diff->signature);
        bool are_lambdas = strstr(base->signature, ">b__") != NULL && strstr(diff->signature, ">b__") != NULL;
        struct signature signature;
        signature_read(base->signature, &signature);
        if (!are_lambdas && !(member_is_boilerplate(&signature) && name_is_made_up(signature.class)))
            tell_of(result, base->name, diff->name);
    }
    it->renames = all;
    LIST_SORT(result->renamed, by_base_name);
}

void catalogs_pair(struct catalog catalogs[SIDE_COUNT], const struct string_table *rebuilt, struct renames *renames,
                   const struct pipeline *pipeline)
{
    struct refactoring it = {catalogs, renames, .is_whole = catalogs_are_whole(catalogs)};
    read_declared(&it, rebuilt, pipeline->symbols);
    search(&it);
    tell_of_renames(&it, pipeline->result);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        string_table_free(&it.types[side]);
        string_table_free(&it.known[side]);
        string_table_free(&it.declared[side].types);
        string_table_free(&it.declared[side].methods);
    }
    string_table_free(&it.searched);
    string_table_free(&it.claimed);
    buffer_free(&it.text);
    buffer_free(&it.scratch);
}

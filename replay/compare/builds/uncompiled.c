// Methods of which a side has no code. One that changed must not pass for one that got no worse.
#include "replay/compare/builds/recordings.h"
#include "replay/explain/code/stable.h"

#define NO_CODE "was given up by the runtime as it was compiled"

// "Class:Method" without made-up numbers, and a hash if one is given.
static const char *spell(struct buffer *text, struct piece class, struct piece member, uint64_t hash)
{
    text->size = 0;
    stable_name_append(text, class.text, (size_t) class.length);
    buffer_append(text, ":", member.length > 0);
    stable_name_append(text, member.text, (size_t)member.length);
    if (hash != 0)
        buffer_printf(text, "\n%016llx", (unsigned long long)hash);
    return buffer_text(text);
}

static const char *spell_listed(struct buffer *text, const struct listed_method *method, uint64_t hash)
{
    return spell(text, piece_of(method->name), piece_of(""), hash);
}

static const char *spell_entry(struct buffer *text, const struct method_entry *method)
{
    struct signature signature;
    signature_read(method->signature, &signature);
    return spell(text, signature.class, signature.member, 0);
}

static uint64_t count_of(const struct string_table *table, const char *text)
{
    const struct string_row *row = string_table_find(table, text);
    return row != NULL ? row->count : 0;
}

static void count_uncompiled(struct string_table names[SIDE_COUNT], const struct catalog catalogs[SIDE_COUNT])
{
    struct buffer text = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        LIST_EACH (method, *catalogs[side].listed) {
            if (method->reason != NULL)
                string_table_add(&names[side], spell_listed(&text, method, 0));
        }
    }
    buffer_free(&text);
}

void mark_counterparts_of_uncompiled(struct catalog catalogs[SIDE_COUNT])
{
    struct string_table names[SIDE_COUNT] = {0};
    struct buffer text = {0};
    count_uncompiled(names, catalogs);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; names[SIDE_DIFF - side].count > 0 && i < catalogs[side].methods.count; i++) {
            struct method_entry *method = catalogs[side].methods.rows[i]->value;
            const char *name = spell_entry(&text, method);
            method->lacks_counterpart_code = count_of(&names[SIDE_DIFF - side], name) > count_of(&names[side], name);
        }
    }
    string_table_free(&names[SIDE_BASE]);
    string_table_free(&names[SIDE_DIFF]);
    buffer_free(&text);
}

static void tell_of(struct result *result, enum side side, const char *name, const char *reason, bool has_changed)
{
    LIST_ADD(result->not_compiled) =
        (struct not_compiled){side, result_text(result, name), result_text(result, reason), has_changed};
}

// What a side has, by which the other side's methods are known to be unchanged, edited or gone.
struct inventory {
    struct string_table bodies;  // names with the hashes of their IL
    struct string_table edits;   // the names of those that the other side does not have with that IL
    struct string_table orphans; // and their hashes, if they were not compiled
};

static void take_inventories(struct inventory sides[SIDE_COUNT], const struct catalog catalogs[SIDE_COUNT])
{
    struct buffer text = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        LIST_EACH (method, *catalogs[side].listed)
            string_table_add(&sides[side].bodies, spell_listed(&text, method, method->il_hash));
    }
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        LIST_EACH (method, *catalogs[side].listed) {
            if (count_of(&sides[SIDE_DIFF - side].bodies, spell_listed(&text, method, method->il_hash)) > 0)
                continue;
            string_table_add(&sides[side].edits, spell_listed(&text, method, 0));
            if (method->reason != NULL)
                string_table_add(&sides[side].orphans, spell(&text, piece_of(""), piece_of(""), method->il_hash));
        }
        // A recording does not tell, so any of its methods may be edited whose counterpart has no code.
        for (size_t i = 0; !catalogs[side].listed->has_all && i < catalogs[side].methods.count; i++) {
            const struct method_entry *method = catalogs[side].methods.rows[i]->value;
            if (!method->fingerprint.lacks_code && !method->is_callee &&
                (method->partner == NULL || method->partner->fingerprint.lacks_code))
                string_table_add(&sides[side].edits, spell_entry(&text, method));
        }
    }
    buffer_free(&text);
}

// A method that is gone needs no comparing, and one that was only renamed has the hash that it had.
static bool has_changed(const struct listed_method *method, enum side side, const struct inventory *other)
{
    struct buffer text = {0};
    bool has_changed = count_of(&other->bodies, spell_listed(&text, method, method->il_hash)) == 0 &&
                       (count_of(&other->edits, spell_listed(&text, method, 0)) > 0 ||
                        (side == SIDE_DIFF &&
                         count_of(&other->orphans, spell(&text, piece_of(""), piece_of(""), method->il_hash)) == 0));
    buffer_free(&text);
    return has_changed;
}

// Its outline's hash is blind to tokens, so a method that has code on one side only is never taken for unchanged.
static bool may_have_changed(const struct method_entry *method, enum side side)
{
    const struct method_entry *partner = method->partner;
    return partner == NULL ? side == SIDE_DIFF
                           : method->outline.il_hash != partner->outline.il_hash || !partner->fingerprint.lacks_code;
}

// Those that are not `told` of: of an older recording, or one instantiation of several.
static void add_contexts_without_code(struct result *result, const struct catalog *catalog, enum side side,
                                      const struct string_table *told)
{
    struct buffer text = {0};
    for (size_t i = 0; i < catalog->methods.count; i++) {
        const struct method_entry *method = catalog->methods.rows[i]->value;
        if (!method->is_callee && method->fingerprint.lacks_code && count_of(told, spell_entry(&text, method)) == 0)
            tell_of(result, side, method->name, NO_CODE, method->is_rebuilt && may_have_changed(method, side));
    }
    buffer_free(&text);
}

static int changed_first(const void *left_item, const void *right_item)
{
    const struct not_compiled *left = left_item, *right = right_item;
    int order = left->has_changed != right->has_changed ? right->has_changed - left->has_changed
                                                        : strcmp(left->name, right->name);
    return order != 0 ? order : ORDER(right->side, left->side);
}

static void alert(struct result *result)
{
    struct string_table names = {0};
    LIST_EACH (method, result->not_compiled) {
        if (method->has_changed)
            string_table_add(&names, method->name);
    }
    const struct not_compiled *first = result->not_compiled.items;
    if (names.count > 0)
        setup_alert(&result->setup, ALERT_FAILS_GATE,
                    "%zu changed or new %s could not be compiled, and so %s not compared. In %s, %s %s.", names.count,
                    names.count == 1 ? "method" : "methods", names.count == 1 ? "was" : "were", side_name(first->side),
                    first->name, first->reason);
    string_table_free(&names);
}

void add_uncompiled(struct result *result, const struct catalog catalogs[SIDE_COUNT], bool same_program)
{
    struct inventory sides[SIDE_COUNT] = {0};
    take_inventories(sides, catalogs);
    struct buffer text = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct inventory *other = &sides[SIDE_DIFF - side];
        struct string_table told = {0};
        LIST_EACH (method, *catalogs[side].listed) {
            // An older recording does not list what it lacks, so here that would all seem new.
            if (method->reason == NULL || (catalogs[SIDE_DIFF - side].lacks_subjects &&
                                           count_of(&other->edits, spell_listed(&text, method, 0)) == 0))
                continue;
            string_table_add(&told, spell_listed(&text, method, 0));
            tell_of(result, side, method->name, method->reason, !same_program && has_changed(method, side, other));
        }
        add_contexts_without_code(result, &catalogs[side], side, &told);
        string_table_free(&told);
    }
    buffer_free(&text);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        string_table_free(&sides[side].bodies);
        string_table_free(&sides[side].edits);
        string_table_free(&sides[side].orphans);
    }
    LIST_SORT(result->not_compiled, changed_first);
    alert(result);
}

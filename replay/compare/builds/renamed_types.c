// Takes a type that only the base has, and one that only the diff has, for the same, if the paired methods say so.
#include "replay/compare/builds/refactoring.h"

enum {
    HINT_LIMIT = 64, // of one caller, beyond which it hints at nothing
};

struct vote {
    struct type_facts *types[SIDE_COUNT];
    uint32_t places;      // where the same IL has them
    uint32_t hints;       // edited methods that lost the one and gained the other
    uint32_t members;     // that are paired
    uint32_t members_ops; // in their IL
    bool keeps_name;      // but for its namespace
};

struct types {
    LIST_OF(struct type_facts *);
};

// Of type parameters.
static long arity_of(const struct type_facts *type)
{
    const char *mark = strrchr(type_own_name(piece_of(type->name)).text, '`');
    return mark != NULL ? strtol(mark + 1, NULL, 10) : 0;
}

// NULL unless both are open, and of a kind.
static struct vote *vote_for(struct refactoring *it, struct type_facts *base, struct type_facts *diff)
{
    if (base == NULL || diff == NULL || !base->is_open || !diff->is_open || arity_of(base) != arity_of(diff) ||
        name_is_made_up(piece_of(base->name)) != name_is_made_up(piece_of(diff->name)))
        return NULL;
    AUTO_FREE char *key = must_format("%s\n%s", base->name, diff->name);
    struct vote *vote = string_row_value(string_table_add(&it->votes, key), sizeof *vote);
    vote->types[SIDE_BASE] = base;
    vote->types[SIDE_DIFF] = diff;
    return vote;
}

static struct vote *vote_on_names(struct refactoring *it, struct piece base, struct piece diff)
{
    struct type_facts *left = names_find_type(it, SIDE_BASE, base);
    return vote_for(it, left, names_find_type(it, SIDE_DIFF, diff));
}

// Only if the texts differ in nothing but open types.
static void count_places(struct refactoring *it, struct piece base, struct piece diff)
{
    if (names_mask(it, SIDE_BASE, base) != names_mask(it, SIDE_DIFF, diff))
        return;
    for (struct piece left, right; piece_take_type(&base, &left) && piece_take_type(&diff, &right);) {
        for (struct vote *vote; (vote = vote_on_names(it, left, right)) != NULL;) {
            vote->places++;
            // A made-up type moves with its method, and so tells nothing of the class around it.
            if (name_is_made_up(left) || !pieces_equal(type_own_name(left), type_own_name(right)))
                break;
            left = type_outer(left);
            right = type_outer(right);
        }
    }
}

// A method may have moved, so only a constructor tells of its class.
static void count_places_of(struct refactoring *it, const char *base, const char *diff, bool is_reference)
{
    struct signature left, right;
    if (!signature_read(base, &left) || !signature_read(diff, &right)) {
        count_places(it, piece_of(base), piece_of(diff));
        return;
    }
    bool has_own_body = it->is_whole ? member_is_boilerplate(&left) : name_is_made_up(left.class);
    const struct string_row *row = string_table_find(&it->catalogs[SIDE_BASE].mentions, base);
    bool lacks_body = ((const struct mention *)row->value)->method == NULL;
    if (is_reference && (has_own_body || lacks_body) && pieces_equal(left.member, right.member))
        count_places(it, left.class, right.class);
    count_places(it, left.class_arguments, right.class_arguments);
    count_places(it, piece_of(piece_end(left.member)), piece_of(piece_end(right.member)));
}

static void add_open_types(struct refactoring *it, enum side side, const struct mention *mention, struct types *types)
{
    for (struct piece rest = piece_of(mention->name), name; mention->is_open && piece_take_type(&rest, &name);) {
        struct type_facts *type = names_find_type(it, side, name);
        bool is_new = type != NULL && type->is_open && types->count <= HINT_LIMIT;
        LIST_EACH (each, *types)
            is_new &= *each != type;
        if (is_new)
            LIST_ADD(*types) = type;
    }
}

static void count_hints(struct refactoring *it, const struct method_entry *base)
{
    struct types types[SIDE_COUNT] = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct method_entry *method = side == SIDE_BASE ? base : base->partner;
        add_open_types(it, side, method->mention, &types[side]);
        LIST_EACH (reference, method->outline.references) {
            add_open_types(it, side, reference->mention, &types[side]);
            // Its code may have been extracted, or inlined by hand.
            const struct method_entry *callee = reference->mention->is_alone ? reference->mention->method : NULL;
            for (uint32_t i = 0; callee != NULL && callee->partner == NULL && i < callee->outline.references.count; i++)
                add_open_types(it, side, callee->outline.references.items[i].mention, &types[side]);
        }
    }
    for (uint32_t i = 0; types[0].count * types[1].count <= HINT_LIMIT && i < types[SIDE_BASE].count; i++) {
        for (uint32_t j = 0; j < types[SIDE_DIFF].count; j++) {
            struct vote *vote = vote_for(it, types[SIDE_BASE].items[i], types[SIDE_DIFF].items[j]);
            if (vote != NULL)
                vote->hints += i == j ? 2 : 1;
        }
    }
    LIST_FREE(types[SIDE_BASE]);
    LIST_FREE(types[SIDE_DIFF]);
}

static void count_pair(struct refactoring *it, const struct method_entry *base)
{
    const struct method_entry *diff = base->partner;
    struct signature left, right;
    struct vote *vote = base->mention->is_open && signature_read(base->signature, &left) &&
                                signature_read(diff->signature, &right) && !member_is_boilerplate(&left)
                            ? vote_on_names(it, left.class, right.class)
                            : NULL;
    if (vote != NULL) {
        vote->members++;
        vote->members_ops += base->outline.ops.count;
    }
    count_hints(it, base);
    if (base->outline.il_hash != diff->outline.il_hash)
        return;
    if (base->mention->is_open)
        count_places_of(it, base->signature, diff->signature, false);
    const struct reference *theirs = diff->outline.references.items;
    uint32_t at = 0;
    LIST_EACH (own, base->outline.references) {
        while (at < diff->outline.references.count && theirs[at].place < own->place)
            at++;
        if (own->mention->is_open && at < diff->outline.references.count && theirs[at].place == own->place)
            count_places_of(it, own->mention->name, theirs[at].mention->name, true);
    }
}

// Two that have a name to themselves. Nested names, such as Enumerator, are too common to tell.
static void count_names(struct refactoring *it)
{
    struct namesakes {
        struct type_facts *types[SIDE_COUNT];
    };
    struct string_table names = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < it->types[side].count; i++) {
            struct type_facts *type = it->types[side].rows[i]->value;
            if (!type->is_open || type_outer(piece_of(type->name)).length > 0)
                continue;
            struct string_row *row = string_table_add(&names, type_own_name(piece_of(type->name)).text);
            ((struct namesakes *)string_row_value(row, sizeof(struct namesakes)))->types[side] = type;
        }
    }
    for (size_t i = 0; i < names.count; i++) {
        const struct namesakes *both = names.rows[i]->value;
        struct vote *vote = names.rows[i]->count == SIDE_COUNT ? vote_for(it, both->types[0], both->types[1]) : NULL;
        if (vote != NULL)
            vote->keeps_name = true;
    }
    string_table_free(&names);
}

static bool has_same_shape(const struct vote *vote)
{
    return vote->types[SIDE_BASE]->shape == vote->types[SIDE_DIFF]->shape;
}

static bool is_convincing(const struct refactoring *it, const struct vote *vote)
{
    const struct type_facts *base = vote->types[SIDE_BASE], *diff = vote->types[SIDE_DIFF];
    bool shares_most = 2 * vote->members >= (base->members > diff->members ? base->members : diff->members);
    bool is_hinted = vote->hints > 0 || vote->keeps_name;
    if (name_is_made_up(piece_of(base->name)))
        return vote->places > 0 || vote->members > 0 ||
               (is_hinted && (strstr(base->name, ">d") != NULL) == (strstr(diff->name, ">d") != NULL));
    return vote->places > 0 || (vote->keeps_name && it->is_whole) || (is_hinted && has_same_shape(vote)) ||
           (shares_most && (vote->members > 1 || vote->members_ops >= TELLING_OPS || (is_hinted && it->is_whole)));
}

// The strongest first. Places alone mislead where declarations were reordered too.
static int by_strength(const void *left_item, const void *right_item)
{
    const struct vote *left = *(struct vote *const *)left_item, *right = *(struct vote *const *)right_item;
    const int orders[] = {
        ORDER(right->keeps_name, left->keeps_name), ORDER(has_same_shape(right), has_same_shape(left)),
        ORDER(right->members, left->members),       ORDER(right->places, left->places),
        ORDER(right->hints, left->hints),           strcmp(left->types[SIDE_BASE]->name, right->types[SIDE_BASE]->name),
    };
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        if (orders[i] != 0)
            return orders[i];
    }
    return strcmp(left->types[SIDE_DIFF]->name, right->types[SIDE_DIFF]->name);
}

bool rename_types(struct refactoring *it)
{
    const struct string_table *methods = &it->catalogs[SIDE_BASE].methods;
    for (size_t i = 0; i < methods->count; i++) {
        const struct method_entry *method = methods->rows[i]->value;
        if (method->partner != NULL && method->mention != NULL && method->partner->mention != NULL)
            count_pair(it, method);
    }
    count_names(it);
    LIST(struct vote *) convincing = {0};
    for (size_t i = 0; i < it->votes.count; i++) {
        if (is_convincing(it, it->votes.rows[i]->value))
            LIST_ADD(convincing) = it->votes.rows[i]->value;
    }
    LIST_SORT(convincing, by_strength);
    LIST_EACH (vote, convincing) {
        struct type_facts *base = (*vote)->types[SIDE_BASE], *diff = (*vote)->types[SIDE_DIFF];
        if (base->is_open && diff->is_open) {
            renames_add_type(it->renames, base->name, diff->name);
            string_table_add(&it->claimed, diff->name);
            base->is_open = diff->is_open = false;
        }
    }
    bool has_renamed = convincing.count > 0;
    LIST_FREE(convincing);
    string_table_free(&it->votes);
    return has_renamed;
}

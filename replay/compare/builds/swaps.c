// Finds the lambdas that changed places, within a method or between its overloads.
#include "replay/compare/builds/refactoring.h"

enum {
    NO_NUMBER = -1,
    DECIMAL = 10,
};

struct lambda {
    struct method_entry *method;
    long owner_number;                // the compiler's, for the method that it was written in
    long number;                      // among the lambdas of that method
    const struct method_entry *owner; // or NULL
};

struct lambda_pair {
    struct lambda base, diff;
};

static long number_after(const char *name, const char *marker)
{
    const char *at = strstr(name, marker);
    return at != NULL ? strtol(at + strlen(marker), NULL, DECIMAL) : NO_NUMBER;
}

// The 6 of "<>c__DisplayClass6_1:<Sum>b__2", of "<>c:<Sum>b__6_2" and of "<Sum>d__6".
static long owner_number_in(const char *name)
{
    static const char *const markers[] = {"__DisplayClass", ">b__", ">d__", "|"};
    long number = NO_NUMBER;
    for (size_t i = 0; i < COUNT_OF(markers) && number == NO_NUMBER; i++)
        number = number_after(name, markers[i]);
    return number;
}

// Its row in a table of owners.
static char *owner_key(const struct method_entry *method, long owner_number)
{
    struct signature signature = {.class = piece_of("")};
    signature_read(method->signature, &signature);
    struct piece class = signature.class;
    const char *made_up = memmem(class.text, (size_t) class.length, "+<", strlen("+<"));
    class = made_up != NULL ? piece_between(class.text, made_up) : class;
    return must_format("%ld %.*s\n%s", owner_number, class.length, class.text, method->assembly);
}

// Only the method itself counts: a closure between it and a lambda may be paired with its like in an overload.
static void find_owners(struct string_table *owners, const struct catalog *catalog)
{
    for (size_t i = 0; i < catalog->methods.count; i++) {
        const struct method_entry *method = catalog->methods.rows[i]->value;
        if (method->partner == NULL || !method->is_rebuilt || name_is_made_up(piece_of(method->signature)))
            continue;
        LIST_EACH (reference, method->outline.references) {
            long number = owner_number_in(reference->mention->name);
            if (number == NO_NUMBER)
                continue;
            AUTO_FREE char *key = owner_key(method, number);
            *(const struct method_entry **)string_row_value(string_table_add(owners, key), sizeof(void *)) = method;
        }
    }
}

static bool is_paired_lambda(const struct method_entry *method)
{
    return method->is_rebuilt && method->partner != NULL && strstr(method->signature, ">b__") != NULL &&
           strstr(method->partner->signature, ">b__") != NULL;
}

static struct lambda read_lambda(struct method_entry *method, const struct string_table *owners)
{
    char *end;
    long number = strtol(strstr(method->signature, ">b__") + strlen(">b__"), &end, DECIMAL);
    struct lambda lambda = {method, owner_number_in(method->signature),
                            .number = *end == '_' ? strtol(end + 1, NULL, DECIMAL) : number};
    AUTO_FREE char *key = owner_key(method, lambda.owner_number);
    const struct string_row *row = string_table_find(owners, key);
    lambda.owner = row != NULL ? *(const struct method_entry **)row->value : NULL;
    return lambda;
}

static int by_place(const void *left_item, const void *right_item)
{
    const struct lambda *left = &((const struct lambda_pair *)left_item)->diff;
    const struct lambda *right = &((const struct lambda_pair *)right_item)->diff;
    int order = strcmp(left->method->family, right->method->family);
    order = order != 0 ? order : ORDER(left->owner_number, right->owner_number);
    return order != 0 ? order : ORDER(left->number, right->number);
}

// Of one build. Their code alone does not tell: in a run, one body has other code at another tier or profile.
static bool bodies_differ(const struct method_entry *left, const struct method_entry *right)
{
    return left->fingerprint.code_hash != right->fingerprint.code_hash &&
           left->outline.exact_il_hash != right->outline.exact_il_hash &&
           (left->tier == right->tier || left->outline.il_hash != right->outline.il_hash);
}

// Equal lambdas may pair across overloads that were only reordered, so this alone is no swap.
static bool crosses_overloads(const struct lambda_pair *pair)
{
    return pair->diff.owner != NULL && pair->base.owner != NULL &&
           pair->diff.owner->partner->token != pair->base.owner->token;
}

static bool are_in_other_order(const struct lambda_pair *first, const struct lambda_pair *second)
{
    return !crosses_overloads(first) && first->diff.owner_number == second->diff.owner_number &&
           first->base.owner_number == second->base.owner_number &&
           first->base.method->family == second->base.method->family && first->base.number > second->base.number &&
           bodies_differ(first->diff.method, second->diff.method);
}

// Its method had lambdas before, but none with this body.
static bool came_from_overload(const struct lambda_pair *pair, const struct lambda_pair *family,
                               const struct lambda_pair *end)
{
    if (!crosses_overloads(pair))
        return false;
    bool had_others = false;
    for (const struct lambda_pair *other = family; other < end; other++) {
        if (other->base.owner == NULL || other->base.owner->token != pair->diff.owner->partner->token)
            continue;
        if (!bodies_differ(other->base.method, pair->base.method))
            return false;
        had_others = true;
    }
    return had_others;
}

void catalogs_find_swapped_lambdas(struct catalog catalogs[SIDE_COUNT])
{
    struct string_table owners[SIDE_COUNT] = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++)
        find_owners(&owners[side], &catalogs[side]);
    LIST(struct lambda_pair) pairs = {0};
    for (size_t i = 0; i < catalogs[SIDE_DIFF].methods.count; i++) {
        struct method_entry *method = catalogs[SIDE_DIFF].methods.rows[i]->value;
        if (is_paired_lambda(method))
            LIST_ADD(pairs) = (struct lambda_pair){read_lambda(method->partner, &owners[SIDE_BASE]),
                                                   read_lambda(method, &owners[SIDE_DIFF])};
    }
    LIST_SORT(pairs, by_place);
    for (uint32_t first = 0, end = 0; first < pairs.count; first = end) {
        const struct lambda_pair *family = &pairs.items[first];
        while (end < pairs.count && pairs.items[end].diff.method->family == family->diff.method->family)
            end++;
        for (const struct lambda_pair *pair = family; pair < pairs.items + end; pair++) {
            pair->diff.method->is_swapped = came_from_overload(pair, family, pairs.items + end);
            if (pair > family && are_in_other_order(pair - 1, pair))
                pair[-1].diff.method->is_swapped = pair->diff.method->is_swapped = true;
        }
    }
    LIST_FREE(pairs);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        string_table_free(&owners[side]);
}

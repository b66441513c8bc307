// Pairs the methods of two catalogs. Most families have one member; the rest are lambdas and the like, whose numbers
// change with every edit above them.

#include "replay/compare/builds/catalog.h"

static int compare_evidence(const struct method_entry *left, const struct method_entry *right, enum evidence evidence)
{
    int order = strcmp(left->family, right->family);
    if (order == 0 && evidence <= SAME_CODE)
        order = ORDER(left->fingerprint.code_hash, right->fingerprint.code_hash);
    if (order == 0 && evidence <= SAME_IL && evidence != SAME_CODE)
        order = ORDER(left->fingerprint.il_hash, right->fingerprint.il_hash);
    if (order == 0 && (evidence == SAME_NAME_AND_CODE || evidence == SAME_NAME_AND_IL))
        order = strcmp(left->key, right->key);
    return order;
}

static int by_evidence(const void *left_item, const void *right_item, void *evidence)
{
    const struct method_entry *left = *(struct method_entry *const *)left_item;
    const struct method_entry *right = *(struct method_entry *const *)right_item;
    int order = compare_evidence(left, right, *(enum evidence *)evidence);
    if (order == 0)
        order = ORDER(left->token, right->token);
    return order != 0 ? order : ORDER(left->number, right->number);
}

// Methods that the evidence does not tell apart.
struct run {
    struct method_entry **first;
    size_t count;
};

static void join(struct method_entry *left, struct method_entry *right)
{
    left->partner = right;
    right->partner = left;
}

// Where one side has more, those that are skipped are the ones whose size fits worse than the next one's.
static void pair_in_order(struct run left, struct run right)
{
    struct run fewer = left.count < right.count ? left : right;
    struct run more = left.count < right.count ? right : left;
    size_t at = 0;
    for (size_t i = 0; i < fewer.count; i++) {
        int64_t size = fewer.first[i]->fingerprint.il_size;
        while (more.count - at > fewer.count - i && llabs(more.first[at + 1]->fingerprint.il_size - size) <
                                                        llabs(more.first[at]->fingerprint.il_size - size))
            at++;
        join(fewer.first[i], more.first[at++]);
    }
}

static struct run take_run(struct run *rest, const struct method_entry *like, enum evidence evidence)
{
    struct run run = {rest->first, 0};
    while (run.count < rest->count && compare_evidence(run.first[run.count], like, evidence) == 0)
        run.count++;
    *rest = (struct run){run.first + run.count, rest->count - run.count};
    return run;
}

static bool pair_by(struct run base, struct run diff, enum evidence evidence)
{
    bool has_paired = false;
    while (base.count > 0 && diff.count > 0) {
        const struct method_entry *least =
            compare_evidence(*base.first, *diff.first, evidence) < 0 ? *base.first : *diff.first;
        struct run left = take_run(&base, least, evidence);
        struct run right = take_run(&diff, least, evidence);
        // Dynamic methods that share a name need have nothing else in common, not even where their IL looks alike.
        bool is_plain = evidence == SAME_IL ? left.count == 1 || right.count == 1 : left.count == 1 && right.count == 1;
        if (least->token != 0 || evidence <= SAME_CODE || is_plain) {
            pair_in_order(left, right);
            has_paired |= left.count > 0 && right.count > 0;
        }
    }
    return has_paired;
}

bool catalogs_pair_families(struct catalog catalogs[SIDE_COUNT], bool (*waits)(const struct method_entry *method),
                            enum evidence weakest)
{
    bool has_paired = false;
    for (enum evidence evidence = 0; evidence <= weakest; evidence++) {
        LIST(struct method_entry *) singles[SIDE_COUNT] = {0};
        for (enum side side = 0; side < SIDE_COUNT; side++) {
            for (size_t i = 0; i < catalogs[side].methods.count; i++) {
                struct method_entry *method = catalogs[side].methods.rows[i]->value;
                if (method->partner == NULL && !method->is_callee && (waits == NULL || !waits(method)))
                    LIST_ADD(singles[side]) = method;
            }
            LIST_SORT_WITH(singles[side], by_evidence, &evidence);
        }
        has_paired |= pair_by((struct run){singles[SIDE_BASE].items, singles[SIDE_BASE].count},
                              (struct run){singles[SIDE_DIFF].items, singles[SIDE_DIFF].count}, evidence);
        LIST_FREE(singles[SIDE_BASE]);
        LIST_FREE(singles[SIDE_DIFF]);
    }
    return has_paired;
}

void catalog_count_definitions(struct catalog *catalog, bool is_whole)
{
    struct string_table paired = {0}, single = {0};
    for (size_t i = 0; i < catalog->methods.count; i++) {
        const struct method_entry *method = catalog->methods.rows[i]->value;
        if (method->partner != NULL && method->token != 0)
            string_table_printf(&paired, "%x %s", method->token, method->assembly);
    }
    for (size_t i = 0; i < catalog->methods.count; i++) {
        struct method_entry *method = catalog->methods.rows[i]->value;
        if (method->partner != NULL || method->is_callee || method->token == 0)
            continue;
        AUTO_FREE char *definition = must_format("%x %s", method->token, method->assembly);
        if (string_table_find(&paired, definition) == NULL)
            string_table_add(&single, definition);
        else
            method->is_callee = is_whole;
    }
    catalog->paired_definitions = paired.count;
    catalog->single_definitions = single.count;
    string_table_free(&paired);
    string_table_free(&single);
}

bool pair_is_comparable(const struct catalog catalogs[SIDE_COUNT], const struct method_entry *method)
{
    enum tier own = method->tier, theirs = method->partner->tier;
    return own == theirs || (catalogs_are_whole(catalogs) && own != TIER_DEBUG && theirs != TIER_DEBUG);
}

// Pairs methods whose signatures differ. Two pair only if each fits the other better than any third does.
#include "replay/compare/builds/refactoring.h"

enum {
    GROUP_LIMIT = 4096, // pairs that are weighed against each other
    ALIKE = 50,         // in percent, where names or callers agree too
    MUCH_ALIKE = 60,
    MOST_ALIKE = 65, // where neither name agrees
    NEARLY_SAME = 85,
    // Phrases that the compiler puts into each state machine.
    ITERATOR_PHRASES = 20,
    ASYNC_PHRASES = 65,
};

enum trait {
    TRAIT_CLASS,
    TRAIT_MEMBER,
    TRAIT_PARAMETERS,
    TRAIT_RESULT,
    TRAIT_SHAPE,      // its IL, with the names in it that both sides have
    TRAIT_DEEP_SHAPE, // and the IL behind the other names
    TRAIT_CODE,
    TRAIT_PLACE, // in a caller whose IL is the same
    TRAIT_COUNT
};

enum {
    CLASS = 1 << TRAIT_CLASS,
    MEMBER = 1 << TRAIT_MEMBER,
    PARAMETERS = 1 << TRAIT_PARAMETERS,
    RESULT = 1 << TRAIT_RESULT,
    SHAPE = 1 << TRAIT_SHAPE,
    DEEP_SHAPE = 1 << TRAIT_DEEP_SHAPE,
};

// What candidates must share to be weighed against each other, and what more they need.
struct rule {
    unsigned traits;
    unsigned likeness;
    bool needs_telling_il;
};

struct candidate {
    struct mention *mention;
    struct signature signature;
    uint64_t traits[TRAIT_COUNT]; // 0 where it is not known
    uint64_t instantiation;       // with the assembly
    struct outline *body;         // its own, or its state machine's; NULL for an abstract method
    uint32_t given_phrases;
    bool keeps_name; // the other side has it too, and so at most its parameters changed
    uint64_t group;
    const struct candidate *best;
    unsigned best_score;
};

struct candidates {
    LIST_OF(struct candidate);
};

static uint64_t hash_text(const char *text)
{
    return hash_64(text, strlen(text));
}

static uint64_t shape_behind(struct refactoring *it, enum side side, const struct mention *mention)
{
    uint64_t shape = mention->method != NULL ? mention->method->outline.il_hash : 0;
    for (struct piece rest = piece_of(mention->name), type; piece_take_type(&rest, &type);) {
        const struct type_facts *facts = names_find_type(it, side, type);
        shape += facts != NULL && (facts->is_open || name_is_made_up(type)) ? facts->shape : 0;
    }
    return shape;
}

// The IL of an async method or an iterator is all in its state machine.
static void find_body(struct refactoring *it, enum side side, struct candidate *candidate)
{
    candidate->body = &candidate->mention->method->outline;
    LIST_EACH (reference, candidate->mention->method->outline.references) {
        for (struct piece rest = piece_of(reference->mention->name), type;
             reference->mention->is_open && piece_take_type(&rest, &type);) {
            const struct type_facts *facts = names_find_type(it, side, type);
            if (facts != NULL && facts->body != NULL) {
                candidate->body = &facts->body->outline;
                candidate->given_phrases =
                    strstr(facts->body->signature, "MoveNext():bool") != NULL ? ITERATOR_PHRASES : ASYNC_PHRASES;
                return;
            }
        }
    }
}

// A method that becomes async is often renamed to say so.
static uint64_t hash_member(const struct signature *signature)
{
    struct piece name = signature_own_name(signature), suffix = piece_of("Async");
    if (name.length > suffix.length &&
        pieces_equal(suffix, (struct piece){piece_end(name) - suffix.length, suffix.length}))
        name.length -= suffix.length;
    return hash_64(name.text, (size_t)name.length);
}

static struct candidate describe(struct refactoring *it, enum side side, struct mention *mention)
{
    struct candidate candidate = {.mention = mention};
    struct signature *signature = &candidate.signature;
    uint64_t *traits = candidate.traits;
    signature_read(mention->name, signature);
    candidate.keeps_name = !name_is_made_up(piece_of(mention->name)) && both_declare(it, side, signature);
    traits[TRAIT_CLASS] = hash_text(names_in_common(it, side, signature->class));
    traits[TRAIT_MEMBER] = hash_member(signature);
    traits[TRAIT_PARAMETERS] = names_mask(it, side, signature->parameters);
    struct piece result = signature->result;
    const char *this = strstr(result.text, ":this");
    traits[TRAIT_RESULT] = names_mask(it, side, piece_between(result.text, this != NULL ? this : piece_end(result)));
    candidate.instantiation =
        hash_pair(hash_text(mention->assembly), hash_pair(names_mask(it, side, signature->class_arguments),
                                                          names_mask(it, side, signature->member_arguments)));
    if (mention->method == NULL)
        return candidate;
    find_body(it, side, &candidate);
    outline_find_phrases(candidate.body, mention->assembly, it->round);
    traits[TRAIT_CODE] = candidate.given_phrases == 0 ? mention->method->fingerprint.code_hash : 0;
    traits[TRAIT_SHAPE] = traits[TRAIT_DEEP_SHAPE] = candidate.body->il_hash;
    LIST_EACH (reference, candidate.body->references) {
        // Whether a type is named depends on the code that the JIT made.
        if (reference->place % 2 == 1)
            traits[TRAIT_SHAPE] = hash_pair(traits[TRAIT_SHAPE], reference->mention->masked);
        traits[TRAIT_DEEP_SHAPE] =
            hash_pair(traits[TRAIT_DEEP_SHAPE],
                      reference->mention->masked +
                          (reference->mention->is_open ? shape_behind(it, side, reference->mention) : 0));
    }
    return candidate;
}

static bool share(const struct candidate *base, const struct candidate *diff, enum trait trait)
{
    return base->traits[trait] != 0 && base->traits[trait] == diff->traits[trait];
}

static unsigned likeness_of(const struct candidate *base, const struct candidate *diff)
{
    uint32_t given = base->given_phrases < diff->given_phrases ? base->given_phrases : diff->given_phrases;
    return base->body != NULL && diff->body != NULL ? outlines_likeness(base->body, diff->body, given) : 0;
}

static unsigned score(const struct candidate *base, const struct candidate *diff, unsigned likeness)
{
    static const unsigned weights[TRAIT_COUNT] = {
        [TRAIT_CLASS] = 10,       [TRAIT_MEMBER] = 60, [TRAIT_PARAMETERS] = 20, [TRAIT_SHAPE] = 200,
        [TRAIT_DEEP_SHAPE] = 200, [TRAIT_CODE] = 200,  [TRAIT_PLACE] = 100};
    unsigned sum = 1 + likeness;
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        sum += share(base, diff, trait) ? weights[trait] : 0;
    // Overloads that each gain a parameter keep their first ones.
    struct piece left = base->signature.parameters, right = diff->signature.parameters;
    size_t shorter = (size_t)(left.length < right.length ? left.length : right.length);
    return sum + (shorter > 0 && memcmp(left.text, right.text, shorter - 1) == 0 ? weights[TRAIT_PARAMETERS] : 0);
}

static bool is_telling(const struct candidate *candidate)
{
    return candidate->body->ops.count >= TELLING_OPS && candidate->body->phrases.count > candidate->given_phrases;
}

// To a guess from the IL alone. Two that are called from paired methods are for pair_by_callers to judge.
static bool callers_object(const struct mention *base, const struct mention *diff)
{
    return (base->callers == CALLED_BY_NONE) != (diff->callers == CALLED_BY_NONE) ||
           (base->callers == CALLED_BY_A_PAIR && diff->callers == CALLED_BY_A_PAIR);
}

// With no rule, both are named by one pair of callers.
static bool fit(const struct refactoring *it, const struct rule *rule, const struct candidate *base,
                const struct candidate *diff, unsigned likeness)
{
    // With a body, its signature has already shown that it is gone, unless it only did not run.
    bool may_remain = !it->is_whole || base->body == NULL;
    if (may_remain && (base->keeps_name || diff->keeps_name) &&
        !(share(base, diff, TRAIT_CLASS) && share(base, diff, TRAIT_MEMBER)))
        return false;
    if (rule != NULL && (rule->traits & (MEMBER | DEEP_SHAPE)) == 0 && callers_object(base->mention, diff->mention))
        return false;
    if (rule != NULL)
        return likeness >= rule->likeness &&
               ((it->is_whole && !rule->needs_telling_il) || (is_telling(base) && is_telling(diff)));
    // A method that is now called through an abstract one has its counterpart among the overrides.
    if ((base->body == NULL) != (diff->body == NULL))
        return false;
    if (share(base, diff, TRAIT_PLACE))
        return it->is_whole || likeness >= ALIKE || base->body == NULL;
    if (base->instantiation != diff->instantiation)
        return false;
    bool are_kin = share(base, diff, TRAIT_PARAMETERS) && share(base, diff, TRAIT_RESULT);
    return (it->is_whole && share(base, diff, TRAIT_MEMBER)) ||
           (likeness >= ALIKE && (are_kin || (is_telling(base) && is_telling(diff))));
}

static void note_score(struct candidate *own, const struct candidate *other, unsigned points)
{
    if (points >= own->best_score)
        own->best = points > own->best_score ? other : NULL;
    own->best_score = points > own->best_score ? points : own->best_score;
}

static bool is_single(const struct mention *mention)
{
    if (mention->method == NULL)
        return mention->is_alone;
    return mention->method->partner == NULL && !mention->method->lacks_counterpart_code &&
           (mention->is_alone || name_is_made_up(piece_of(mention->name)));
}

static bool join(struct refactoring *it, struct mention *base, struct mention *diff)
{
    if (!is_single(base) || !is_single(diff))
        return false;
    size_t before = it->renames->methods.count;
    renames_add_method(it->renames, base->name, diff->name);
    base->is_alone = diff->is_alone = false;
    if (base->method == NULL || diff->method == NULL)
        return it->renames->methods.count > before;
    base->method->partner = diff->method;
    diff->method->partner = base->method;
    return true;
}

static bool pair_group(struct refactoring *it, const struct rule *rule, struct candidates base, struct candidates diff)
{
    if ((uint64_t)base.count * diff.count > GROUP_LIMIT)
        return false;
    LIST_EACH (left, base) {
        LIST_EACH (right, diff) {
            unsigned likeness = likeness_of(left, right);
            if (fit(it, rule, left, right, likeness)) {
                unsigned points = score(left, right, likeness);
                note_score(left, right, points);
                note_score(right, left, points);
            }
        }
    }
    bool has_paired = false;
    LIST_EACH (left, base)
        has_paired |= left->best != NULL && left->best->best == left && join(it, left->mention, left->best->mention);
    return has_paired;
}

static int by_group(const void *left, const void *right)
{
    return ORDER(((const struct candidate *)left)->group, ((const struct candidate *)right)->group);
}

static struct candidates take_group(struct candidates *rest, uint64_t group)
{
    struct candidates taken = {.items = rest->items};
    while (taken.count < rest->count && taken.items[taken.count].group == group)
        taken.count++;
    *rest = (struct candidates){rest->items + taken.count, .count = rest->count - taken.count};
    return taken;
}

static bool pair_groups(struct refactoring *it, const struct rule *rule, struct candidates sides[SIDE_COUNT])
{
    LIST_SORT(sides[SIDE_BASE], by_group);
    LIST_SORT(sides[SIDE_DIFF], by_group);
    bool has_paired = false;
    for (struct candidates base = sides[SIDE_BASE], diff = sides[SIDE_DIFF]; base.count > 0 && diff.count > 0;) {
        uint64_t group = base.items->group < diff.items->group ? base.items->group : diff.items->group;
        struct candidates left = take_group(&base, group);
        has_paired |= pair_group(it, rule, left, take_group(&diff, group));
    }
    return has_paired;
}

// Made-up methods are known by their callers, and boilerplate by its class.
static bool follow_rules(struct refactoring *it, const struct rule *rules, size_t count)
{
    struct candidates all[SIDE_COUNT] = {0}, taken[SIDE_COUNT] = {0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < it->catalogs[side].mentions.count; i++) {
            struct mention *mention = it->catalogs[side].mentions.rows[i]->value;
            if (mention->method != NULL && mention->is_alone && is_single(mention))
                LIST_ADD(all[side]) = describe(it, side, mention);
        }
    }
    bool has_paired = false;
    for (const struct rule *rule = rules; rule < rules + count && !has_paired; rule++) {
        bool keeps_name = (rule->traits & (CLASS | MEMBER)) == (CLASS | MEMBER);
        for (enum side side = 0; side < SIDE_COUNT; side++) {
            taken[side].count = 0;
            LIST_EACH (each, all[side]) {
                each->group = each->instantiation;
                for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
                    each->group = hash_pair(each->group, rule->traits & 1U << trait ? each->traits[trait] : 0);
                if (keeps_name ||
                    !(member_is_boilerplate(&each->signature) ||
                      name_is_made_up(piece_between(each->mention->name, piece_end(each->signature.member)))))
                    LIST_ADD(taken[side]) = *each;
            }
        }
        has_paired = pair_groups(it, rule, taken);
    }
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        LIST_FREE(all[side]);
        LIST_FREE(taken[side]);
    }
    return has_paired;
}

bool pair_by_shape(struct refactoring *it)
{
    static const struct rule rules[] = {
        {.traits = CLASS | MEMBER | SHAPE},
        {.traits = CLASS | MEMBER | PARAMETERS},
        {.traits = MEMBER | PARAMETERS | SHAPE},
        // Short IL must name the same types too: `new byte[n]` is no sign of `new long[n]`.
        {.traits = CLASS | PARAMETERS | RESULT | DEEP_SHAPE},
        {PARAMETERS | DEEP_SHAPE, .needs_telling_il = true},
    };
    // Before its callers tell: a method that moved may stand where they called a wrapper of it.
    static const struct rule moved = {MEMBER | PARAMETERS, ALIKE, true};
    return follow_rules(it, rules, COUNT_OF(rules)) || (it->is_whole && follow_rules(it, &moved, 1));
}

bool pair_by_likeness(struct refactoring *it)
{
    static const struct rule rules[] = {
        {.traits = CLASS | MEMBER},
        {MEMBER | PARAMETERS, .likeness = ALIKE},
        // A close likeness in any class goes before a loose one in its own.
        {CLASS | PARAMETERS, NEARLY_SAME, true},
        {PARAMETERS, NEARLY_SAME, true},
        {PARAMETERS, MOST_ALIKE, true},
        {CLASS | PARAMETERS, MUCH_ALIKE, true},
        {CLASS, MUCH_ALIKE, true},
        {MEMBER, MUCH_ALIKE, true},
    };
    return it->is_whole && follow_rules(it, rules, COUNT_OF(rules));
}

static int by_mention(const void *left_item, const void *right_item)
{
    const struct reference *left = left_item, *right = right_item;
    return left->mention != right->mention ? strcmp(left->mention->name, right->mention->name)
                                           : ORDER(left->place, right->place);
}

// Each once, with the first place where the caller names it.
static void list_callees(struct refactoring *it, enum side side, const struct method_entry *caller,
                         struct candidates *callees)
{
    LIST(struct reference) singles = {0};
    LIST_EACH (reference, caller->outline.references) {
        if (reference->mention->is_open && is_single(reference->mention))
            LIST_ADD(singles) = *reference;
    }
    LIST_SORT(singles, by_mention);
    callees->count = 0;
    LIST_EACH (each, singles) {
        if (each > singles.items && each[-1].mention == each->mention)
            continue;
        struct candidate callee = describe(it, side, each->mention);
        callee.traits[TRAIT_PLACE] = caller->outline.il_hash == caller->partner->outline.il_hash ? each->place : 0;
        if (!member_is_boilerplate(&callee.signature))
            LIST_ADD(*callees) = callee;
    }
    LIST_FREE(singles);
}

bool pair_by_callers(struct refactoring *it)
{
    const struct string_table *methods = &it->catalogs[SIDE_BASE].methods;
    LIST(const struct method_entry *) callers = {0};
    for (size_t i = 0; i < methods->count; i++) {
        const struct method_entry *method = methods->rows[i]->value;
        if (method->partner != NULL)
            LIST_ADD(callers) = method;
    }
    struct candidates callees[SIDE_COUNT] = {0};
    bool has_paired = false;
    for (uint32_t i = 0; i < callers.count; i++) {
        list_callees(it, SIDE_BASE, callers.items[i], &callees[SIDE_BASE]);
        if (callees[SIDE_BASE].count == 0)
            continue;
        list_callees(it, SIDE_DIFF, callers.items[i]->partner, &callees[SIDE_DIFF]);
        // Among so many, only the place can tell.
        for (enum side side = 0; (uint64_t)callees[0].count * callees[1].count > GROUP_LIMIT && side < SIDE_COUNT;
             side++)
            LIST_EACH (callee, callees[side])
                callee->group = callee->traits[TRAIT_PLACE];
        has_paired |= pair_groups(it, NULL, callees);
        LIST_EACH (callee, callees[SIDE_BASE]) {
            if (callee->mention->method != NULL && callee->mention->method->partner != NULL)
                LIST_ADD(callers) = callee->mention->method;
        }
    }
    LIST_FREE(callers);
    LIST_FREE(callees[SIDE_BASE]);
    LIST_FREE(callees[SIDE_DIFF]);
    return has_paired;
}

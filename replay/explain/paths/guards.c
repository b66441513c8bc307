#include "replay/explain/paths/guards.h"

#include <limits.h>

#include "shared/interface/rows.h"

enum {
    TESTS_LIMIT = 16,  // that lead to one block
    DEPTH_LIMIT = 256, // of guards within guards
};

// The sentinels of a guard that are no numbers.
enum {
    ANY_MARKER = 1, // since a field's handle means nothing in another method's context
    ZERO_OR_LESS,
    RAISED_FLAG,
};

// From the last, and only so many.
#define EACH_LATE_WRITE(write, guards, wanted)                               \
    for (uint32_t end = place_of_write(guards, wanted, NONE), (write) = end; \
         (write)-- > 0 && end - (write) <= NESTING_LIMIT && (guards)->writes.items[write].spot == (wanted);)

// Whether the method writes so to where the value was read from.
static bool is_written_as(const struct guards *guards, const struct memory *memory, uint32_t value,
                          enum write_kind kind)
{
    struct spots spots = spots_read(memory, value);
    for (uint32_t i = 0; i < spots.count; i++)
        EACH_LATE_WRITE (at, guards, spots.items[i])
            if (guards->writes.items[at].kind == kind &&
                (guards->writes.items[at].owner == OWNER_FRESH) == (spots.owner == OWNER_FRESH))
                return true;
    return false;
}

// `chunk.Count == 16` asks whether something is full, but `token.Kind == 16` does not. A flag is cleared
// somewhere, and nothing is added to it.
static bool may_ask_for_filling(const struct guards *guards, const struct memory *memory, struct test test)
{
    bool has_constant = test.other != NONE && memory->values->all.items[test.other].action == DOES_CONSTANT;
    if (test.relation == IS_NONZERO)
        return is_written_as(guards, memory, test.value, WRITES_ZERO) &&
               !is_written_as(guards, memory, test.value, WRITES_OTHER);
    if (test.relation == IS_EQUAL && has_constant)
        return is_written_as(guards, memory, test.value, WRITES_OTHER);
    return test.relation != IS_UNEQUAL || !has_constant;
}

static void add_spots(struct guard *guard, struct spots spots, enum how_often when_filled, uint8_t tests)
{
    guard->owner = guard->spot_count == 0 ? spots.owner : guard->owner;
    for (uint32_t i = 0; i < spots.count; i++) {
        uint32_t at = 0;
        while (at < guard->spot_count &&
               (guard->spots[at].spot != spots.items[i] || guard->spots[at].object != spots.objects[i]))
            at++;
        if (at == guard->spot_count && at < GUARD_SPOT_LIMIT)
            guard->spots[guard->spot_count++] =
                (struct tested_spot){spots.items[i], spots.objects[i], (uint8_t)when_filled, 0};
        if (at < guard->spot_count)
            guard->spots[at].tests |= tests;
    }
}

static bool is_readonly(const struct handles *handles, uint64_t field)
{
    struct packet packet = packet_named(handles->layout, handles->context, "getFieldInfo");
    for (uint32_t i = 0; i < packet.map.count; i++) {
        struct row key = packet_key(&packet, i), value = packet_value(&packet, i);
        if (row_number(&key, "token.field") == field)
            return row_is(&value, "info.flags", "FINAL");
    }
    return false;
}

// A test for a sentinel, or for F#'s ValueNone, is one for an empty field.
static struct test as_test_for_empty(const struct memory *memory, struct test test, struct guard_evidence *evidence)
{
    const struct values *values = memory->values;
    const struct value *call = value_origin(values, test.value, DOES_CALL);
    uint64_t sentinel = test.relation == IS_EQUAL ? sentinel_of(values, test.other) : 0;
    if (sentinel != 0 && (call == NULL || call->is_inlined) && spots_read(memory, test.value).count > 0 &&
        (!values->all.items[test.other].is_static || is_readonly(memory->handles, sentinel))) {
        evidence->sentinel = sentinel;
        return (struct test){IS_ZERO, test.value, NONE, test.shortcut};
    }
    if ((test.relation != IS_UNEQUAL && test.relation != IS_ZERO) || call == NULL ||
        !is_tag_of_value_option(memory_member_name(memory, call)))
        return test;
    const struct value *copy = value_origin(values, value_operand(values, call, 0), DOES_ADDRESS_VARIABLE);
    return (struct test){IS_ZERO, copy != NULL ? value_operand(values, copy, 0) : test.value, NONE, test.shortcut};
}

// Returns whether it tests any. `bit` is 0 for a test that alone leads to the code.
static bool add_test(struct guard *guard, const struct memory *memory, struct test test, uint8_t bit)
{
    struct guard own = {0};
    const struct value *call = test.relation == IS_ZERO ? value_origin(memory->values, test.value, DOES_CALL) : NULL;
    struct spots read = spots_read(memory, test.value);
    if (test.relation == IS_ZERO || test.relation == IS_NONZERO)
        add_spots(&own, read, test.relation == IS_ZERO ? RUNS_ONCE : RUNS_SOMETIMES, 0);
    if (call != NULL && call->operand_count > 1 && calls_for(memory, call, PURPOSE_LOOKUP))
        add_spots(&own, spots_within(memory, value_operand(memory->values, call, 0)), RUNS_ONCE, 0);
    if (test.relation == IS_ZERO || test.relation == IS_LESS || test.relation == IS_EQUAL)
        add_spots(&own, spots_measured(memory, test.value), RUNS_SOMETIMES, 0);
    if (test.relation == IS_UNEQUAL) {
        add_spots(&own, read, RUNS_SOMETIMES, 0);
        add_spots(&own, spots_read(memory, test.other), RUNS_SOMETIMES, 0);
    }
    if (test.relation == IS_EQUAL)
        add_spots(&own, spots_measured(memory, test.other), RUNS_SOMETIMES, 0);
    // In `x == null || !x.IsValid`, a new x answers both.
    if (bit != 0 && test.relation == IS_ZERO && read.count > 0) {
        const struct value *load = value_origin(memory->values, test.value, DOES_LOAD_FIELD);
        load = load != NULL ? load : call;
        add_spots(&own, spots_read(memory, load != NULL ? value_operand(memory->values, load, 0) : NONE),
                  RUNS_SOMETIMES, 0);
        guard->open_tests |= guard->spot_count + own.spot_count <= GUARD_SPOT_LIMIT ? bit : 0;
    }
    bool is_alone = guard->spot_count == 0;
    for (uint32_t i = 0; i < own.spot_count; i++)
        add_spots(guard, (struct spots){{own.spots[i].spot}, {own.spots[i].object}, 1, own.owner},
                  own.spots[i].when_filled, bit);
    for (uint32_t i = 0; !is_alone && i < guard->spot_count; i++)
        guard->spots[i].when_filled = RUNS_SOMETIMES;
    return own.spot_count > 0;
}

// `x == null || x.Length < n` leads there by two edges. Returns whether each is such a test.
static bool add_tests(const struct guards *guards, struct guard *guard, struct guard_evidence *evidence,
                      const struct il_blocks *blocks, const struct memory *memory, uint32_t number)
{
    if (blocks->all.items[number].arm != number)
        return false;
    EACH_EDGE (edge, blocks, &blocks->all.items[number], BACKWARD) {
        struct test test = as_test_for_empty(memory, test_on_edge(blocks, memory->values, edge), evidence);
        bool is_alone = evidence->test_count == 0 && edge->next[BACKWARD] == NONE && test.shortcut == NONE;
        uint8_t bit = (uint8_t)(is_alone ? 0 : 1U << evidence->test_count % CHAR_BIT);
        if (test.relation == IS_ZERO &&
            memory->values->all.items[blocks->all.items[edge->ends[BACKWARD]].end - 1].relation >= IS_LESS)
            guard->sentinel = ZERO_OR_LESS;
        evidence->tests_flag &= test.relation == IS_NONZERO;
        evidence->tests_change |= test.relation == IS_UNEQUAL;
        if (evidence->test_count++ == TESTS_LIMIT || !may_ask_for_filling(guards, memory, test) ||
            !add_test(guard, memory, test, bit) ||
            (test.shortcut != NONE &&
             !add_tests(guards, guard, evidence, blocks, memory, blocks->of_steps.items[test.shortcut])))
            return false;
    }
    return true;
}

static int32_t lasting_sentinel(uint64_t sentinel)
{
    return (int64_t)sentinel <= 0 || sentinel == INT32_MAX ? (int32_t)sentinel : ANY_MARKER;
}

static uint64_t vacancy_of(spot field, int32_t sentinel)
{
    return sentinel != 0 ? hash_pair(field, (uint32_t)sentinel) : field;
}

// In `holder.part.field == null`.
static void find_part(struct guard *guard, struct guard_evidence *evidence, const struct il_blocks *blocks,
                      const struct memory *memory)
{
    const struct values *values = memory->values;
    const struct value *field =
        value_origin(values, il_found_before(blocks, values, evidence->head, false), DOES_LOAD_FIELD);
    uint32_t object = field != NULL ? value_operand(values, field, 0) : NONE;
    guard->part = memory_part(memory, object);
    if (guard->part != 0)
        evidence->holder =
            memory_object(memory, value_operand(values, value_origin(values, object, DOES_LOAD_FIELD), 0));
}

static void add_guard(struct guards *guards, struct il_blocks *blocks, const struct memory *memory, uint32_t number)
{
    struct il_block *head = &blocks->all.items[number];
    head->guard = head->dominator != NONE ? blocks->all.items[head->dominator].guard : NONE;
    struct guard guard = {head->guard, .how_often = RUNS_IN_LOOP};
    struct guard_evidence evidence = {number, .tests_flag = true};
    if (!add_tests(guards, &guard, &evidence, blocks, memory, number))
        guard.spot_count = 0;
    guard.sentinel = evidence.sentinel != 0 ? lasting_sentinel(evidence.sentinel)
                     : evidence.tests_flag  ? RAISED_FLAG
                                            : guard.sentinel;
    if (guard.spot_count == 0 && !(head->arm == number && head->may_not_return))
        return;
    find_part(&guard, &evidence, blocks, memory);
    evidence.depth = guard.parent != NONE ? guards->evidence.items[guard.parent].depth + 1 : 0;
    if (evidence.depth > DEPTH_LIMIT)
        guard.parent = guards->all.items[guard.parent].parent;
    head->guard = guards->all.count;
    LIST_ADD(guards->all) = guard;
    LIST_ADD(guards->evidence) = evidence;
}

bool guard_tests(const struct guard *guard, uint64_t vacancy)
{
    int32_t sentinel = guard->sentinel == ZERO_OR_LESS ? -1 : guard->sentinel;
    // Of several tests, it is not known which has the sentinel.
    bool tests_zero = guard->sentinel == ZERO_OR_LESS || (guard->spot_count > 1 && sentinel != RAISED_FLAG);
    for (uint32_t i = 0; i < guard->spot_count; i++)
        if (vacancy_of(guard->spots[i].spot, sentinel) == vacancy || (tests_zero && guard->spots[i].spot == vacancy))
            return true;
    return false;
}

void guard_fill(struct guard *guard, spot filled)
{
    // What is new each time is also filled each time, though it need not grow.
    for (const struct tested_spot *it = guard->spots; it < guard->spots + guard->spot_count; it++) {
        if (it->spot != filled || (guard->owner == OWNER_FRESH && it->when_filled == RUNS_ONCE))
            continue;
        guard->open_tests &= (uint8_t)~it->tests;
        if (guard->open_tests == 0)
            guard->how_often = MIN(guard->how_often, it->when_filled);
    }
}

// As the guard sees it.
static enum write_kind kind_for(const struct guard_evidence *evidence, const struct write *write)
{
    return evidence->sentinel == 0                 ? write->kind
           : write->sentinel == evidence->sentinel ? WRITES_ZERO
           : write->kind == WRITES_ZERO            ? WRITES_FILLING
                                                   : write->kind;
}

static void weigh_write(struct guards *guards, const struct memory *memory, uint32_t number, const struct write *write,
                        bool is_null)
{
    struct guard *guard = &guards->all.items[number];
    struct guard_evidence *evidence = &guards->evidence.items[number];
    const struct tested_spot *tested = NULL;
    for (uint32_t i = 0; i < guard->spot_count; i++)
        tested =
            guard->spots[i].spot == write->spot && guard->spots[i].object == write->object ? &guard->spots[i] : tested;
    bool is_tested = tested != NULL && (write->owner == OWNER_FRESH) == (guard->owner == OWNER_FRESH);
    evidence->keeps_result |=
        !is_tested && write->is_made && write->owner != OWNER_FRESH && write->spot % SPOT_SPACING == 0;
    enum write_kind kind = kind_for(evidence, write);
    if (is_tested && kind == WRITES_OTHER &&
        (tested->when_filled == RUNS_ONCE || (tested->tests & guard->open_tests)) && is_computed(guards, memory, write))
        kind = WRITES_FILLING;
    if (!is_tested || kind == WRITES_OTHER || kind == WRITES_CLEARING ||
        (evidence->tests_change && write->constant != 0))
        return;
    bool fills = evidence->tests_flag ? kind == WRITES_ZERO && !is_null : kind == WRITES_FILLING;
    evidence->is_undone |= (!fills && write->spot == guard->spots->spot) ||
                           (write->constant != 0 && evidence->constant != 0 && write->constant != evidence->constant);
    evidence->constant = write->constant != 0 ? write->constant : evidence->constant;
    evidence->is_lazy |= fills && tested->when_filled == RUNS_ONCE;
    if (fills && !(evidence->tests_flag && guard->owner == OWNER_FRESH))
        guard_fill(guard, write->spot);
}

// Whether the block runs in each call in which the arm does, which may be NONE.
static bool goes_with(const struct il_blocks *blocks, const struct il_block *block, uint32_t arm)
{
    uint32_t wanted = il_deciding_arm(blocks, block);
    for (unsigned depth = 0; arm != NONE && arm != wanted && depth < NESTING_LIMIT; depth++)
        arm = blocks->all.items[blocks->all.items[arm].dominator].arm;
    return arm == wanted && !block->is_catch;
}

// Whether the rest of the method is sure to put back what the code behind the guard fills.
static bool is_emptied(const struct guards *guards, const struct il_blocks *blocks, uint32_t number, spot tested)
{
    const struct guard_evidence *evidence = &guards->evidence.items[number];
    EACH_LATE_WRITE (at, guards, tested) {
        const struct write *write = &guards->writes.items[at];
        const struct il_block *block = il_block_of(blocks, write->step);
        uint32_t over = block->guard;
        while (over != NONE && over > number)
            over = guards->all.items[over].parent;
        if (over == number || write->owner != guards->all.items[number].owner)
            continue;
        if (kind_for(evidence, write) == (evidence->tests_flag ? WRITES_ZERO : WRITES_FILLING))
            return false;
        bool empties = evidence->tests_flag ? write->constant != 0 : write->kind != WRITES_OTHER;
        if (empties && goes_with(blocks, block, evidence->head))
            return true;
    }
    return false;
}

// A field that the new size was only read from, such as a count, is no capacity.
static bool is_mere_size(const struct guards *guards, const struct values *values, const struct write *write)
{
    const struct node_steps *node = &values->statements->nodes.items[values->all.items[write->step].node];
    return write->spot % SPOT_SPACING == SPOT_CAPACITY &&
           !is_written(guards, write->spot - SPOT_CAPACITY, node->first_step, node->end_step, NONE);
}

// A field that the method only sets for a while, such as a mark that it is running, is not filled.
static void find_filled(struct guards *guards, const struct il_blocks *blocks, const struct values *values)
{
    const struct write *filling = NULL;
    LIST_EACH (write, guards->writes) {
        if (write->spot < FIRST_FIELD_SPOT || write->owner == OWNER_FRESH || is_mere_size(guards, values, write))
            continue;
        bool is_filled = filling != NULL && filling->spot == write->spot;
        if (write->kind == WRITES_FILLING) {
            if (!is_filled)
                LIST_ADD(guards->filled) = write->spot;
            filling = write;
        } else if (is_filled && write->kind != WRITES_OTHER && write->owner == filling->owner &&
                   goes_with(blocks, il_block_of(blocks, write->step), il_block_of(blocks, filling->step)->arm)) {
            guards->filled.count--;
            filling = NULL;
        }
    }
}

// A field that is filled in a part of some object is listed once more, with that part.
static void find_filled_parts(struct guards *guards, const struct memory *memory)
{
    uint32_t fields = guards->filled.count;
    for (uint32_t i = 0; i < fields; i++) {
        spot field = guards->filled.items[i];
        EACH_LATE_WRITE (at, guards, field) {
            const struct write *write = &guards->writes.items[at];
            const struct value *store = &memory->values->all.items[write->step];
            uint32_t object = store->is_static ? NONE : value_operand(memory->values, store, 0);
            // As Interlocked.CompareExchange is given.
            const struct value *address = value_origin(memory->values, object, DOES_ADDRESS_FIELD);
            uint16_t part = memory_part(memory, address != NULL ? value_operand(memory->values, address, 0) : object);
            if (write->kind == WRITES_FILLING && part != 0)
                LIST_ADD(guards->filled) = spot_in_part(field, part);
        }
    }
    LIST_SORT(guards->filled, compare_u64);
}

bool guard_is_lazy(const struct guard *guard)
{
    return guard->how_often == RUNS_ONCE || guard->sentinel == RAISED_FLAG;
}

// Those whose last write, which is sure to run, stores null, 0, a sentinel or true.
static void find_emptied(struct guards *guards, const struct il_blocks *blocks)
{
    const struct write *end = guards->writes.items + guards->writes.count;
    LIST_EACH (write, guards->writes)
        if ((write->kind == WRITES_ZERO || write->sentinel != 0 || write->constant == 1) &&
            write->spot >= FIRST_FIELD_SPOT && write->spot % SPOT_SPACING == 0 &&
            (write + 1 == end || write[1].spot != write->spot) && (write->owner == 0 || write->object == 0) &&
            guards->emptied.count < EMPTIED_LIMIT && goes_with(blocks, il_block_of(blocks, write->step), NONE))
            guards->emptied.items[guards->emptied.count++] = (struct emptied_field){
                write->spot,
                vacancy_of(write->spot, write->constant == 1 ? RAISED_FLAG : lasting_sentinel(write->sentinel))};
}

void guards_find(struct guards *guards, struct il_blocks *blocks, const struct memory *memory)
{
    const struct values *values = memory->values;
    guards->all.count = guards->evidence.count = guards->writes.count = guards->filled.count = 0;
    find_writes(guards, blocks, memory);
    if (!values->constructs) {
        find_filled(guards, blocks, values);
        find_filled_parts(guards, memory);
        find_emptied(guards, blocks);
    }
    LIST_EACH (number, blocks->order)
        add_guard(guards, blocks, memory, *number);
    LIST_EACH (write, guards->writes) {
        if (is_mere_size(guards, values, write))
            continue;
        uint32_t written = value_last_operand(values, &values->all.items[write->step]);
        bool is_null = written != NONE && values->all.items[written].action == DOES_NULL;
        unsigned depth = 0;
        for (uint32_t at = il_block_of(blocks, write->step)->guard; at != NONE && depth++ < NESTING_LIMIT;
             at = guards->all.items[at].parent)
            weigh_write(guards, memory, at, write, is_null);
    }
    for (uint32_t i = 0; i < guards->all.count; i++) {
        struct guard *guard = &guards->all.items[i];
        struct guard_evidence *evidence = &guards->evidence.items[i];
        for (uint32_t k = 0; k < guard->spot_count; k++)
            evidence->is_undone |= is_emptied(guards, blocks, i, guard->spots[k].spot);
        if (evidence->is_undone || (evidence->tests_change && !evidence->keeps_result))
            guard->how_often = RUNS_IN_LOOP;
        // No callee can settle these.
        if (evidence->is_undone || evidence->tests_change || (evidence->tests_flag && guard->how_often == RUNS_IN_LOOP))
            guard->spot_count = 0;
    }
}

#include "replay/explain/paths/guards.h"

#include "replay/explain/paths/known_methods.h"

enum {
    TESTS_LIMIT = 16,  // that lead to one block
    DEPTH_LIMIT = 256, // of guards within guards
};

static bool calls_for(const struct memory *memory, const struct value *call, enum purpose purpose)
{
    const char *name = memory_member_name(memory, call);
    return (value_has_receiver(call) || name_tells_of(name, PURPOSE_SLOT)) && !starts_with(name, "System.String:") &&
           name_tells_of(name, purpose);
}

static int by_spot(const void *left, const void *right)
{
    const struct write *a = left, *b = right;
    return a->spot != b->spot ? ORDER(a->spot, b->spot) : ORDER(a->step, b->step);
}

// Where a write of the spot at that step would be in the list.
static uint32_t place_of_write(const struct guards *guards, spot wanted, uint32_t step)
{
    uint32_t low = 0;
    for (uint32_t high = guards->writes.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (by_spot(&guards->writes.items[middle], &(struct write){.spot = wanted, .step = step}) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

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

static void add_spots(struct guard *guard, struct spots spots, enum how_often when_filled)
{
    guard->owner = guard->spot_count == 0 ? spots.owner : guard->owner;
    for (uint32_t i = 0; i < spots.count; i++) {
        uint32_t at = 0;
        while (at < guard->spot_count &&
               (guard->spots[at].spot != spots.items[i] || guard->spots[at].object != spots.objects[i]))
            at++;
        if (at == guard->spot_count && at < GUARD_SPOT_LIMIT)
            guard->spots[guard->spot_count++] = (struct tested_spot){spots.items[i], spots.objects[i], when_filled};
    }
}

// Returns whether it tests any.
static bool add_test(struct guard *guard, const struct memory *memory, struct test test)
{
    struct guard own = {0};
    const struct value *call = test.relation == IS_ZERO ? value_origin(memory->values, test.value, DOES_CALL) : NULL;
    struct spots read = spots_read(memory, test.value);
    if (test.relation == IS_ZERO || test.relation == IS_NONZERO)
        add_spots(&own, read, test.relation == IS_ZERO ? RUNS_ONCE : RUNS_SOMETIMES);
    if (call != NULL && call->operand_count > 1 && calls_for(memory, call, PURPOSE_LOOKUP))
        add_spots(&own, spots_within(memory, value_operand(memory->values, call, 0)), RUNS_ONCE);
    if (test.relation == IS_ZERO || test.relation == IS_LESS || test.relation == IS_EQUAL)
        add_spots(&own, spots_measured(memory, test.value), RUNS_SOMETIMES);
    if (test.relation == IS_UNEQUAL) {
        add_spots(&own, read, RUNS_SOMETIMES);
        add_spots(&own, spots_read(memory, test.other), RUNS_SOMETIMES);
    }
    if (test.relation == IS_EQUAL)
        add_spots(&own, spots_measured(memory, test.other), RUNS_SOMETIMES);
    bool is_alone = guard->spot_count == 0;
    for (uint32_t i = 0; i < own.spot_count; i++)
        add_spots(guard, (struct spots){{own.spots[i].spot}, {own.spots[i].object}, 1, own.owner},
                  own.spots[i].when_filled);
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
        struct test test = test_on_edge(blocks, memory->values, edge);
        evidence->tests_flag &= test.relation == IS_NONZERO;
        evidence->tests_change |= test.relation == IS_UNEQUAL;
        if (evidence->test_count++ == TESTS_LIMIT || !may_ask_for_filling(guards, memory, test) ||
            !add_test(guard, memory, test) ||
            (test.shortcut != NONE &&
             !add_tests(guards, guard, evidence, blocks, memory, blocks->of_steps.items[test.shortcut])))
            return false;
    }
    return true;
}

static void add_guard(struct guards *guards, struct il_blocks *blocks, const struct memory *memory, uint32_t number)
{
    struct il_block *head = &blocks->all.items[number];
    head->guard = head->dominator != NONE ? blocks->all.items[head->dominator].guard : NONE;
    struct guard guard = {head->guard, .how_often = RUNS_IN_LOOP};
    struct guard_evidence evidence = {number, .tests_flag = true};
    if (!add_tests(guards, &guard, &evidence, blocks, memory, number))
        guard.spot_count = 0;
    if (guard.spot_count == 0 && !(head->arm == number && head->may_not_return))
        return;
    evidence.depth = guard.parent != NONE ? guards->evidence.items[guard.parent].depth + 1 : 0;
    if (evidence.depth > DEPTH_LIMIT)
        guard.parent = guards->all.items[guard.parent].parent;
    head->guard = guards->all.count;
    LIST_ADD(guards->all) = guard;
    LIST_ADD(guards->evidence) = evidence;
}

static bool is_made(const struct value *value)
{
    return value->action == DOES_NEW || value->action == DOES_NEW_ARRAY || value->action == DOES_BOX ||
           value->action == DOES_CALL_POINTER || value_is_stayed_call(value);
}

static struct write write_of(const struct values *values, uint32_t step, uint32_t written)
{
    struct write write = {.step = step, .kind = value_is_zero(values, written) ? WRITES_ZERO : WRITES_OTHER};
    struct origins origins = value_origins(values, write.kind == WRITES_ZERO ? NONE : written);
    LIST_EACH (each, origins) {
        const struct value *origin = *each;
        if (is_made(origin) || origin->action == DOES_ARGUMENT || origin->is_static || origin->number != 0)
            write.kind = WRITES_FILLING;
        write.is_made |= is_made(origin) && values->all.items[step].action == DOES_STORE_FIELD;
        write.constant = origins.count == 1 && origin->action == DOES_CONSTANT ? origin->number : 0;
    }
    return write;
}

static void add_writes(struct guards *guards, struct spots spots, struct write write)
{
    for (uint32_t i = 0; i < spots.count; i++) {
        write.spot = spots.items[i];
        write.object = spots.objects[i];
        write.owner = spots.owner;
        LIST_ADD(guards->writes) = write;
    }
}

// The field that an array's new size is read from, or is about to be stored in, is a capacity.
static void add_capacities(struct guards *guards, const struct memory *memory, uint32_t step, uint32_t size)
{
    const struct values *values = memory->values;
    struct origins origins = value_origins(values, size);
    LIST_EACH (origin, origins) {
        bool is_computed =
            (*origin)->action == DOES_WORK || (*origin)->action == DOES_SUM || (*origin)->action == DOES_CALL;
        for (uint32_t i = 0; i < (is_computed ? (*origin)->operand_count : 1); i++) {
            struct spots spots =
                spots_read(memory, is_computed ? value_operand(values, *origin, i) : value_number(values, *origin));
            for (uint32_t k = 0; k < spots.count; k++)
                spots.items[k] |= SPOT_CAPACITY;
            add_writes(guards, spots, (struct write){.step = step, .kind = WRITES_FILLING});
        }
    }
}

static void add_writes_of_call(struct guards *guards, const struct memory *memory, uint32_t step)
{
    const struct values *values = memory->values;
    const struct value *call = &values->all.items[step];
    struct write filling = {.step = step, .kind = WRITES_FILLING};
    bool has_receiver = value_has_receiver(call);
    for (uint32_t i = has_receiver; !call->is_inlined && i < call->operand_count; i++) {
        uint32_t operand = value_operand(values, call, i);
        // An argument may be an address or a plain value, which only a test through it tells apart.
        struct spots spots = spots_addressed(memory, operand);
        add_writes(guards, spots, filling);
        // As Array.Resize is.
        if (i == 0 && call->operand_count == 2 && value_origin(values, operand, DOES_ADDRESS_FIELD) != NULL)
            add_capacities(guards, memory, step, value_operand(values, call, 1));
    }
    // A key and a value go into a collection; with no argument, something may come out of it.
    if (call->operand_count > 2 && has_receiver && calls_for(memory, call, PURPOSE_INSERTION))
        add_writes(guards, spots_within(memory, value_operand(values, call, 0)),
                   write_of(values, step, value_last_operand(values, call)));
    if (call->operand_count == 1 && has_receiver)
        add_writes(guards, spots_within(memory, value_operand(values, call, 0)),
                   (struct write){.step = step,
                                  .kind = calls_for(memory, call, PURPOSE_CLEARING) ? WRITES_CLEARING : WRITES_OTHER});
}

static void find_writes(struct guards *guards, const struct il_blocks *blocks, const struct memory *memory)
{
    const struct values *values = memory->values;
    for (uint32_t step = 0; step < values->statements->steps.count; step++) {
        const struct value *value = &values->all.items[step];
        if (il_block_of(blocks, step)->is_dead)
            continue;
        if (value->action == DOES_CALL)
            add_writes_of_call(guards, memory, step);
        if (value->action < DOES_STORE_FIELD || value->action > DOES_STORE)
            continue;
        uint32_t written = value_last_operand(values, value);
        add_writes(guards, spots_of_access(memory, value), write_of(values, step, written));
        const struct value *array = value_origin(values, written, DOES_NEW_ARRAY);
        if (array != NULL && value->action == DOES_STORE_FIELD)
            add_capacities(guards, memory, step, value_operand(values, array, 0));
    }
    LIST_SORT(guards->writes, by_spot);
}

static bool is_written(const struct guards *guards, spot wanted, uint32_t first_step, uint32_t end_step,
                       uint32_t except)
{
    uint32_t low = place_of_write(guards, wanted, first_step);
    low += low < guards->writes.count && guards->writes.items[low].step == except;
    return low < guards->writes.count && guards->writes.items[low].spot == wanted &&
           guards->writes.items[low].step < end_step;
}

void guard_fill(struct guard *guard, spot filled)
{
    // What is new each time is also filled each time, though it need not grow.
    for (uint32_t i = 0; i < guard->spot_count; i++)
        if (guard->spots[i].spot == filled && (guard->owner != OWNER_FRESH || guard->spots[i].when_filled != RUNS_ONCE))
            guard->how_often = MIN(guard->how_often, guard->spots[i].when_filled);
}

static void weigh_write(struct guard *guard, struct guard_evidence *evidence, const struct write *write, bool is_null)
{
    const struct tested_spot *tested = NULL;
    for (uint32_t i = 0; i < guard->spot_count; i++)
        tested =
            guard->spots[i].spot == write->spot && guard->spots[i].object == write->object ? &guard->spots[i] : tested;
    bool is_tested = tested != NULL && (write->owner == OWNER_FRESH) == (guard->owner == OWNER_FRESH);
    evidence->keeps_result |=
        !is_tested && write->is_made && write->owner != OWNER_FRESH && write->spot % SPOT_SPACING == 0;
    if (!is_tested || write->kind == WRITES_OTHER || write->kind == WRITES_CLEARING ||
        (evidence->tests_change && write->constant != 0))
        return;
    bool fills = evidence->tests_flag ? write->kind == WRITES_ZERO && !is_null : write->kind == WRITES_FILLING;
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
        if (write->kind == (evidence->tests_flag ? WRITES_ZERO : WRITES_FILLING))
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

void guards_find(struct guards *guards, struct il_blocks *blocks, const struct memory *memory)
{
    const struct values *values = memory->values;
    guards->all.count = guards->evidence.count = guards->writes.count = guards->filled.count = 0;
    find_writes(guards, blocks, memory);
    if (!values->constructs)
        find_filled(guards, blocks, values);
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
            weigh_write(&guards->all.items[at], &guards->evidence.items[at], write, is_null);
    }
    for (uint32_t i = 0; i < guards->all.count; i++) {
        struct guard *guard = &guards->all.items[i];
        struct guard_evidence *evidence = &guards->evidence.items[i];
        for (uint32_t k = 0; k < guard->spot_count; k++)
            evidence->is_undone |= is_emptied(guards, blocks, i, guard->spots[k].spot);
        if (evidence->is_undone || (evidence->tests_change && !evidence->keeps_result))
            guard->how_often = RUNS_IN_LOOP;
        // No callee can settle these.
        if (evidence->is_undone || evidence->tests_flag || evidence->tests_change)
            guard->spot_count = 0;
    }
}

// The test found nothing where the method otherwise takes something from, and the step is the first to follow it.
bool guards_find_pool(const struct guards *guards, const struct il_blocks *blocks, const struct memory *memory,
                      uint32_t step)
{
    const struct values *values = memory->values;
    const struct value *made = &values->all.items[step];
    const struct il_block *head = il_block_of(blocks, step);
    const struct il_edge *edge = il_edge_at(blocks, head->first_edge[BACKWARD]);
    bool is_factory = made->action == DOES_CALL && made->operand_count == 0;
    if ((made->action != DOES_NEW && made->action != DOES_NEW_ARRAY && !is_factory) || edge == NULL ||
        edge->next[BACKWARD] != NONE || !head->stands_in)
        return false;
    struct test test = test_on_edge(blocks, values, edge);
    bool fills_itself = head->guard != NONE && guards->evidence.items[head->guard].head == edge->ends[FORWARD] &&
                        guards->evidence.items[head->guard].is_lazy;
    if (test.relation != IS_ZERO || fills_itself)
        return false;
    const struct value *call = value_origin(values, test.value, DOES_CALL);
    bool has_receiver = call != NULL && value_has_receiver(call);
    struct spots collection = has_receiver ? spots_within(memory, value_operand(values, call, 0)) : (struct spots){0};
    // As in TryPop(out item).
    if (has_receiver && call->operand_count == 2 && collection.count > 0 && collection.items[0] >= FIRST_FIELD_SPOT &&
        value_origin(values, value_operand(values, call, 1), DOES_ADDRESS_VARIABLE) != NULL)
        return true;
    struct spots tested = spots_read(memory, test.value);
    uint32_t first = values->statements->nodes.items[made->node].first_step,
             end = values->statements->nodes.items[made->node].end_step;
    // What is written behind the test fills it, or empties it again.
    const struct il_block *taker = NULL;
    EACH_EDGE (other, blocks, &blocks->all.items[edge->ends[BACKWARD]], FORWARD)
        taker = other != edge ? &blocks->all.items[other->ends[FORWARD]] : taker;
    bool is_after = taker != NULL && taker->first > head->first;
    first = is_after ? taker->first : first;
    end = is_after ? end : head->first;
    bool is_taken = false;
    for (uint32_t i = 0; i < tested.count && tested.owner != OWNER_FRESH; i++)
        is_taken |= is_written(guards, tested.items[i], first, end, NONE) ||
                    (call != NULL && call->operand_count > 1 && !has_receiver && !call->is_inlined);
    for (uint32_t i = 0; i < collection.count && call->operand_count == 1; i++)
        is_taken |= is_written(guards, collection.items[i], first, end, value_number(values, call));
    return is_taken;
}

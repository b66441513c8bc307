// Finds what a method writes to memory, and looks that up.
#include "replay/explain/paths/guards.h"

bool calls_for(const struct memory *memory, const struct value *call, enum purpose purpose)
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

uint32_t place_of_write(const struct guards *guards, spot wanted, uint32_t step)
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

static bool is_made(const struct value *value)
{
    return value->action == DOES_NEW || value->action == DOES_NEW_ARRAY || value->action == DOES_BOX ||
           value->action == DOES_CALL_POINTER || value_is_stayed_call(value);
}

uint64_t sentinel_of(const struct values *values, uint32_t value)
{
    const struct value *it = value != NONE ? &values->all.items[value] : NULL;
    if (it != NULL && it->action == DOES_LOAD_FIELD && it->is_static)
        return step_op(values->statements, value)->field;
    return it != NULL && it->action == DOES_CONSTANT && (it->number < 0 || it->number == INT32_MAX)
               ? (uint64_t)it->number
               : 0;
}

static bool is_filled(const struct guards *guards, spot field)
{
    uint32_t at = place_of_write(guards, field, 0);
    return at < guards->writes.count && guards->writes.items[at].spot == field &&
           guards->writes.items[at].kind == WRITES_FILLING;
}

bool is_computed(const struct guards *guards, const struct memory *memory, const struct write *write)
{
    const struct values *values = memory->values;
    const struct value *store = &values->all.items[write->step];
    uint32_t parts[ORIGIN_LIMIT] = {value_last_operand(values, store)}, count = 1;
    bool is_new = false;
    for (uint32_t done = 0; store->action != DOES_CALL && done < count; done++) {
        struct spots read = spots_read(memory, parts[done]);
        for (uint32_t i = 0; i < read.count; i++) {
            if (read.items[i] == write->spot)
                return false;
            is_new |= is_filled(guards, read.items[i]);
        }
        struct origins origins = value_own_origins(values, parts[done]);
        LIST_EACH (each, origins) {
            const struct value *origin = *each;
            is_new |= origin->action == DOES_WORK || origin->action == DOES_SUM || is_made(origin);
            if (count + origin->operand_count > ORIGIN_LIMIT)
                return false;
            for (uint32_t i = 0; i < origin->operand_count; i++)
                parts[count++] = value_operand(values, origin, i);
        }
    }
    return is_new;
}

static struct write write_of(const struct values *values, uint32_t step, uint32_t written)
{
    struct write write = {.step = step, .kind = value_is_zero(values, written) ? WRITES_ZERO : WRITES_OTHER};
    write.sentinel = sentinel_of(values, written);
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
        bool has_parts =
            (*origin)->action == DOES_WORK || (*origin)->action == DOES_SUM || (*origin)->action == DOES_CALL;
        for (uint32_t i = 0; i < (has_parts ? (*origin)->operand_count : 1); i++) {
            struct spots spots =
                spots_read(memory, has_parts ? value_operand(values, *origin, i) : value_number(values, *origin));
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
    if (call->operand_count == 2 && has_receiver)
        add_writes(guards, spots_set_by(memory, call), write_of(values, step, value_last_operand(values, call)));
    // A key and a value go into a collection; with no argument, something may come out of it.
    if (call->operand_count > 2 && has_receiver && calls_for(memory, call, PURPOSE_INSERTION)) {
        struct write insertion = write_of(values, step, value_last_operand(values, call));
        insertion.kind = insertion.kind == WRITES_OTHER ? WRITES_FILLING : insertion.kind;
        add_writes(guards, spots_within(memory, value_operand(values, call, 0)), insertion);
    }
    if (call->operand_count == 1 && has_receiver)
        add_writes(guards, spots_within(memory, value_operand(values, call, 0)),
                   (struct write){.step = step,
                                  .kind = calls_for(memory, call, PURPOSE_CLEARING) ? WRITES_CLEARING : WRITES_OTHER});
}

void find_writes(struct guards *guards, const struct il_blocks *blocks, const struct memory *memory)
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
        struct spots spots = spots_of_access(memory, value);
        add_writes(guards, spots, write_of(values, step, written));
        const struct value *array = value_origin(values, written, DOES_NEW_ARRAY);
        bool is_variable = values->is_state_machine && spots.owner == OWNER_FRESH;
        if (array != NULL && value->action == DOES_STORE_FIELD && !is_variable)
            add_capacities(guards, memory, step, value_operand(values, array, 0));
    }
    LIST_SORT(guards->writes, by_spot);
}

bool is_written(const struct guards *guards, spot wanted, uint32_t first_step, uint32_t end_step, uint32_t except)
{
    uint32_t low = place_of_write(guards, wanted, first_step);
    low += low < guards->writes.count && guards->writes.items[low].step == except;
    return low < guards->writes.count && guards->writes.items[low].spot == wanted &&
           guards->writes.items[low].step < end_step;
}

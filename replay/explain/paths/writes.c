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

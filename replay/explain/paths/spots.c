#include "replay/explain/paths/spots.h"

#include "replay/explain/paths/known_methods.h"

enum {
    DEPTH_LIMIT = 5
};

struct search {
    const struct memory *memory;
    struct spots found;
    unsigned visits_left;
};

static void add(struct search *search, spot found, uint32_t object, uint8_t owner)
{
    struct spots *all = &search->found;
    for (uint32_t i = 0; i < all->count; i++)
        if (all->items[i] == found && all->objects[i] == object)
            return;
    all->owner = all->count == 0 ? owner : all->owner;
    if (all->count < GUARD_SPOT_LIMIT) {
        all->objects[all->count] = object;
        all->items[all->count++] = found;
    }
}

// The one source of a variable or an inlined call, but for null and what is made to replace that; or NONE.
static uint32_t only_source(const struct values *values, const struct value *value)
{
    uint32_t found = NONE, made = NONE, left = ORIGIN_LIMIT;
    bool passes_on = value->action == DOES_JOIN || (value->action == DOES_CALL && value->is_inlined);
    for (uint32_t link = passes_on ? value->first_source : NONE; link != NONE;
         link = values->sources.items[link].next) {
        uint32_t source = values->sources.items[link].value;
        enum action action = values->all.items[source].action;
        if (left-- == 0 || (found != NONE && found != source && action != DOES_NULL && action != DOES_NEW))
            return NONE;
        made = action == DOES_NEW ? source : made;
        found = action == DOES_NULL || action == DOES_NEW ? found : source;
    }
    return found != NONE ? found : made;
}

// It serves for an index too. `left` counts the steps that it may still take.
static uint32_t way_to(const struct values *values, uint32_t value, unsigned *left)
{
    uint64_t way[2] = {0};
    while (value != NONE && *left > 0) {
        --*left;
        const struct value *it = &values->all.items[value];
        uint32_t source = only_source(values, it);
        if (it->action == DOES_LOAD_FIELD) {
            way[1] = step_op(values->statements, value)->field;
            way[0] = hash_64(way, sizeof way);
        } else if (it->action == DOES_LOAD_ELEMENT || it->action == DOES_ADDRESS_ELEMENT) {
            way[1] = way_to(values, value_operand(values, it, 1), left);
            way[0] = hash_64(way, sizeof way);
        } else if (it->action == DOES_CONSTANT) {
            return (uint32_t)hash_64(&it->number, sizeof it->number) + (uint32_t)way[0];
        } else if (it->action == DOES_ADDRESS_VARIABLE) {
            return value_operand(values, it, 0) + 1 + (uint32_t)way[0];
        } else if (it->action != DOES_ADDRESS_FIELD && source == NONE) {
            break;
        }
        value = source != NONE ? source : it->is_static ? NONE : value_operand(values, it, 0);
    }
    return value + 1 + (uint32_t)way[0];
}

uint32_t memory_object(const struct memory *memory, uint32_t value)
{
    return way_to(memory->values, value, &(unsigned){ORIGIN_LIMIT});
}

static uint8_t owner_of(const struct values *values, uint32_t value, unsigned depth)
{
    uint8_t owner = OWNER_LASTING;
    struct origins origins = value_own_origins(values, depth < DEPTH_LIMIT ? value : NONE);
    LIST_EACH (each, origins) {
        const struct value *origin = *each;
        if (origin->action == DOES_ARGUMENT && origin->number == 0 && values->is_state_machine)
            return OWNER_FRESH;
        if (origin->action == DOES_ARGUMENT)
            return origin->number < TRACKED_ARGUMENTS ? (uint8_t)origin->number : OWNER_LASTING;
        if (origin->action == DOES_ADDRESS_FIELD)
            return owner_of(values, value_operand(values, origin, 0), depth + 1);
        if (origin->action == DOES_NEW || origin->action == DOES_NEW_ARRAY || origin->action == DOES_ADDRESS_VARIABLE)
            owner = OWNER_FRESH;
        else if (origin->action != DOES_JOIN && origin->action != DOES_NULL && !origin->is_inlined)
            return OWNER_LASTING;
    }
    return owner;
}

uint8_t memory_owner(const struct memory *memory, uint32_t value)
{
    return owner_of(memory->values, value, 0);
}

const char *memory_member_name(const struct memory *memory, const struct value *step)
{
    const struct op *op = step_op(memory->values->statements, value_number(memory->values, step));
    return handles_name(memory->handles, step->site != NULL ? step->site->call.method : op->field);
}

uint16_t memory_part(const struct memory *memory, uint32_t object)
{
    const struct value *load = value_origin(memory->values, object, DOES_LOAD_FIELD);
    const char *name = load != NULL ? memory_member_name(memory, load) : "";
    return name[0] != '\0' ? (uint16_t)(hash_64(name, strlen(name)) % UINT16_MAX + 1) : 0;
}

// All spans and strings share their fields, so the spot is where the span or the string is kept.
static bool is_of_span_or_string(const char *member)
{
    return starts_with(member, "System.Span`1") || starts_with(member, "System.ReadOnlySpan`1") ||
           starts_with(member, "System.String:");
}

// By its name where that was recorded, since a handle holds for one process only.
static spot spot_of_field(const struct memory *memory, const struct value *access)
{
    const struct statements *statements = memory->values->statements;
    uint64_t field = step_op(statements, value_number(memory->values, access))->field;
    const char *method = handles_name(memory->handles, statements->trace->nodes.items[access->node].method);
    const char *name = handles_name(memory->handles, field);
    if (field == 0 || is_of_span_or_string(method) || is_of_span_or_string(name))
        return 0;
    return name[0] != '\0' ? spot_of_named_field(name) : field * SPOT_SPACING | FIRST_FIELD_SPOT;
}

// A state machine is new, but the collections that it was given as arguments are not.
static uint8_t owner_of_field(const struct memory *memory, const struct value *access, uint32_t object, spot part)
{
    bool is_given = memory->values->is_state_machine && part == SPOT_ELEMENTS &&
                    strstr(memory_member_name(memory, access), ">5__") == NULL;
    return is_given ? OWNER_LASTING : memory_owner(memory, object);
}

static struct origins visit(struct search *search, uint32_t value)
{
    bool may_visit = search->visits_left > 0;
    search->visits_left -= may_visit;
    return value_origins(search->memory->values, may_visit ? value : NONE);
}

// These are no calls in the code, and have no IL.
static bool goes_through_address(const char *method)
{
    return starts_with(method, "System.Threading.Volatile:") || starts_with(method, "System.Threading.Interlocked:") ||
           starts_with(method, "System.Runtime.CompilerServices.Unsafe:");
}

// A property stands for its field where the accessor stayed a call. A weak reference has no such field.
static void add_property(struct search *search, const struct value *call, const char *start, uint32_t operands,
                         spot part)
{
    const char *name =
        value_has_receiver(call) && call->operand_count == operands ? memory_member_name(search->memory, call) : "";
    const char *member = !call->is_inlined || starts_with(name, "System.WeakReference") ? strstr(name, start) : NULL;
    if (member == NULL || is_of_span_or_string(name))
        return;
    const char *property = member + strlen(start);
    uint64_t hash = hash_pair(hash_64(name, (size_t)(member - name)), hash_64(property, strcspn(property, "(")));
    uint32_t object = value_operand(search->memory->values, call, 0);
    add(search, hash * SPOT_SPACING | FIRST_FIELD_SPOT | part, memory_object(search->memory, object),
        memory_owner(search->memory, object));
}

static void add_access(struct search *search, const struct value *access, spot part);

// With `loads`, what the value was loaded from. With `addresses`, what it points to.
static void add_origins(struct search *search, uint32_t value, bool loads, bool addresses, spot part)
{
    struct origins origins = visit(search, value);
    LIST_EACH (each, origins) {
        const struct value *origin = *each;
        enum action action = origin->action;
        if (loads && action == DOES_CALL)
            add_property(search, origin, origin->operand_count == 1 ? ":get_" : ":TryGet",
                         MIN(origin->operand_count, 2), part);
        if (addresses && action == DOES_ARGUMENT)
            add(search, (spot)(origin->number + 1) * SPOT_SPACING | part,
                memory_object(search->memory, value_number(search->memory->values, origin)),
                memory_owner(search->memory, value));
        else if (action == DOES_ADDRESS_FIELD || action == DOES_ADDRESS_ELEMENT ? addresses
                                                                                : loads && action >= DOES_LOAD_FIELD)
            add_access(search, origin, part);
        else if (addresses && action == DOES_CALL &&
                 name_tells_of(memory_member_name(search->memory, origin), PURPOSE_SLOT))
            add_origins(search, value_operand(search->memory->values, origin, 0), true, true, SPOT_ELEMENTS);
        else if (value_is_stayed_call(origin) && goes_through_address(memory_member_name(search->memory, origin)))
            add_origins(search, value_operand(search->memory->values, origin, 0), false, true, part);
    }
}

static void add_access(struct search *search, const struct value *access, spot part)
{
    uint32_t object = access->is_static ? NONE : value_operand(search->memory->values, access, 0);
    enum action action = access->action;
    spot field;
    if (action == DOES_LOAD || action == DOES_STORE)
        add_origins(search, object, false, true, part);
    else if (action == DOES_LOAD_ELEMENT || action == DOES_ADDRESS_ELEMENT || action == DOES_STORE_ELEMENT)
        add_origins(search, object, true, true, SPOT_ELEMENTS);
    // What a collection holds is told by the calls of it, and not by the array inside.
    else if (part == SPOT_ELEMENTS && starts_with(memory_member_name(search->memory, access), "System.Collections."))
        return;
    else if ((field = spot_of_field(search->memory, access)) != 0)
        add(search, field | part, memory_object(search->memory, object),
            owner_of_field(search->memory, access, object, part));
}

static void add_measured(struct search *search, uint32_t value, bool is_measured)
{
    const struct values *values = search->memory->values;
    struct origins origins = visit(search, value);
    LIST_EACH (each, origins) {
        const struct value *origin = *each;
        enum action action = origin->action;
        if (action == DOES_LOAD_FIELD || action == DOES_ADDRESS_FIELD || action == DOES_LOAD)
            add_access(search, origin, is_measured ? 0 : SPOT_CAPACITY);
        const char *name =
            action == DOES_LOAD_FIELD || action == DOES_CALL ? memory_member_name(search->memory, origin) : NULL;
        bool measures =
            is_measured || action == DOES_LENGTH ||
            (name != NULL && (name[0] == '\0' || name_tells_of(name, PURPOSE_MEASURE) || is_tag_of_value_option(name)));
        if (action == DOES_SUM || action == DOES_LENGTH || action == DOES_ADDRESS_VARIABLE ||
            (action == DOES_LOAD_FIELD && measures))
            add_measured(search, value_operand(values, origin, 0), measures);
        for (uint32_t i = 0; action == DOES_CALL && i < origin->operand_count; i++)
            add_measured(search, value_operand(values, origin, i), measures);
    }
}

static struct search begin(const struct memory *memory)
{
    return (struct search){memory, .visits_left = ORIGIN_LIMIT};
}

struct spots spots_read(const struct memory *memory, uint32_t value)
{
    struct search search = begin(memory);
    add_origins(&search, value, true, false, 0);
    return search.found;
}

struct spots spots_addressed(const struct memory *memory, uint32_t value)
{
    struct search search = begin(memory);
    add_origins(&search, value, false, true, 0);
    return search.found;
}

struct spots spots_within(const struct memory *memory, uint32_t value)
{
    struct search search = begin(memory);
    add_origins(&search, value, true, true, SPOT_ELEMENTS);
    return search.found;
}

struct spots spots_measured(const struct memory *memory, uint32_t value)
{
    struct search search = begin(memory);
    add_measured(&search, value, false);
    return search.found;
}

struct spots spots_set_by(const struct memory *memory, const struct value *call)
{
    struct search search = begin(memory);
    add_property(&search, call, ":set_", 2, 0);
    add_property(&search, call, ":Set", 2, 0);
    return search.found;
}

struct spots spots_of_access(const struct memory *memory, const struct value *access)
{
    struct search search = begin(memory);
    add_access(&search, access, 0);
    return search.found;
}

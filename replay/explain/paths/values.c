#include "replay/explain/paths/values.h"

// By an opcode's name up to its first dot. Any other is a prefix, or leaves the stack alone.
static const struct effect {
    const char *stems;
    enum action action;
    uint8_t pops, pushes;
    enum relation relation;
} effects[] = {
    {" ldc ", DOES_CONSTANT, 0, 1, 0},
    {" ldnull ", DOES_NULL, 0, 1, 0},
    {" ldarg ldloc ", DOES_LOAD_VARIABLE, 0, 1, 0},
    {" ldarga ldloca ", DOES_ADDRESS_VARIABLE, 0, 1, 0},
    {" starg stloc ", DOES_STORE_VARIABLE, 1, 0, 0},
    {" dup ", DOES_DUP, 1, 2, 0},
    {" pop initobj ", DOES_NOTHING, 1, 0, 0},
    {" castclass isinst conv unbox ckfinite ", DOES_COPY, 1, 1, 0},
    {" ldstr ldtoken ldftn sizeof arglist ", DOES_WORK, 0, 1, 0},
    {" neg not ldvirtftn refanyval refanytype mkrefany ", DOES_WORK, 1, 1, 0},
    {" mul div rem and or xor shl shr ", DOES_WORK, 2, 1, 0},
    {" cpblk initblk ", DOES_WORK, 3, 0, 0},
    {" add sub ", DOES_SUM, 2, 1, 0},
    {" ceq ", DOES_COMPARE, 2, 1, IS_EQUAL},
    {" clt ", DOES_COMPARE, 2, 1, IS_LESS},
    {" cgt ", DOES_COMPARE, 2, 1, IS_GREATER},
    {" ldlen ", DOES_LENGTH, 1, 1, 0},
    {" call callvirt ", DOES_CALL, 0, 0, 0},
    {" calli ", DOES_CALL_POINTER, 0, 0, 0},
    {" newobj ", DOES_NEW, 0, 0, 0},
    {" newarr ", DOES_NEW_ARRAY, 1, 1, 0},
    {" box ", DOES_BOX, 1, 1, 0},
    {" localloc ", DOES_STACK_ALLOC, 1, 1, 0},
    {" ldfld ", DOES_LOAD_FIELD, 1, 1, 0},
    {" ldsfld ", DOES_LOAD_FIELD, 0, 1, 0},
    {" ldflda ", DOES_ADDRESS_FIELD, 1, 1, 0},
    {" ldsflda ", DOES_ADDRESS_FIELD, 0, 1, 0},
    {" stfld ", DOES_STORE_FIELD, 2, 0, 0},
    {" stsfld ", DOES_STORE_FIELD, 1, 0, 0},
    {" ldelem ", DOES_LOAD_ELEMENT, 2, 1, 0},
    {" ldelema ", DOES_ADDRESS_ELEMENT, 2, 1, 0},
    {" stelem ", DOES_STORE_ELEMENT, 3, 0, 0},
    {" ldind ldobj ", DOES_LOAD, 1, 1, 0},
    {" stind stobj cpobj ", DOES_STORE, 2, 0, 0},
    {" brfalse ", DOES_BRANCH, 1, 0, IS_ZERO},
    {" brtrue ", DOES_BRANCH, 1, 0, IS_NONZERO},
    {" beq ", DOES_BRANCH, 2, 0, IS_EQUAL},
    {" bne ", DOES_BRANCH, 2, 0, IS_UNEQUAL},
    {" blt ble ", DOES_BRANCH, 2, 0, IS_LESS},
    {" bgt bge ", DOES_BRANCH, 2, 0, IS_GREATER},
    {" switch ", DOES_BRANCH, 1, 0, 0},
    {" br leave ", DOES_JUMP, 0, 0, 0},
    {" ret jmp ", DOES_RETURN, 1, 0, 0},
    {" throw rethrow endfilter ", DOES_THROW, 0, 0, 0},
    {" endfinally ", DOES_END_FINALLY, 0, 0, 0},
};

static const char *stems_of_effect(size_t row)
{
    return row < COUNT_OF(effects) ? effects[row].stems : NULL;
}

static struct effect effect_of(const uint8_t *opcode, const struct instruction *instruction)
{
    static opcode_rows known;
    size_t row = opcode_row(known, opcode, instruction, stems_of_effect);
    return row < COUNT_OF(effects) ? effects[row] : (struct effect){0};
}

// Those that no rule tells apart are all 1.
static int64_t constant_of(const struct instruction *instruction)
{
    const char *digit = instruction->name + strlen("ldc.i4.");
    return instruction->operand == OPERAND_NONE    ? (*digit == 'm' ? -1 : *digit - '0')
           : instruction->operand == OPERAND_INT8  ? (int8_t)instruction->operand_bytes[0]
           : instruction->operand == OPERAND_INT32 ? (int32_t)load_u32(instruction->operand_bytes)
                                                   : 1;
}

static uint32_t add_joins(struct values *values, uint32_t node, uint32_t count)
{
    uint32_t first = values->all.count;
    while (count-- > 0)
        LIST_ADD(values->all) = (struct value){DOES_JOIN, .node = node, .first_source = NONE};
    return first;
}

static void add_source(struct values *values, uint32_t value, uint32_t source)
{
    if (source == NONE || value == NONE)
        return;
    struct value_source link = {source, values->all.items[value].first_source};
    LIST_ADD(values->sources) = link;
    values->all.items[value].first_source = values->sources.count - 1;
}

static void add_nodes(struct values *values)
{
    const struct trace *trace = values->statements->trace;
    values->nodes.count = 0;
    for (uint32_t node = 0; node < trace->nodes.count; node++) {
        const struct il_body *body = &trace->il.bodies.items[trace->nodes.items[node].body];
        uint32_t count = 0;
        for (uint32_t i = 0; i < body->op_count; i++)
            count = MAX(count, trace->il.ops.items[body->first_op + i].variable + 1);
        struct node_values own = {.first_variable = add_joins(values, node, count), count};
        own.result = add_joins(values, node, 1);
        own.outputs = add_joins(values, node, 1);
        add_source(values, own.outputs, own.result);
        LIST_ADD(values->nodes) = own;
    }
}

// NONE for one that the node never uses.
static uint32_t argument_variable(const struct values *values, uint32_t node, uint32_t number)
{
    const struct node_values *own = &values->nodes.items[node];
    return 2 * number + 1 < own->variable_count ? own->first_variable + 2 * number + 1 : NONE;
}

// A handler starts with an exception that nothing pushed.
static void pop_operands(struct values *values, struct value *value, uint32_t count)
{
    uint32_t known = MIN(count, values->stack.count);
    value->first_operand = values->operands.count;
    value->operand_count = count;
    values->stack.count -= known;
    for (uint32_t i = 0; i < count; i++)
        LIST_ADD(values->operands) =
            i + known < count ? NONE : values->stack.items[values->stack.count + i + known - count];
}

static void carry_stack(struct values *values, uint32_t node, uint32_t to)
{
    struct stack_joins *joins = &values->stacks.items[to];
    if (joins->count == 0)
        *joins = (struct stack_joins){add_joins(values, node, values->stack.count), values->stack.count};
    for (uint32_t i = 1; i <= MIN(joins->count, values->stack.count); i++)
        add_source(values, joins->first + joins->count - i, values->stack.items[values->stack.count - i]);
}

static void add_jumps(struct values *values, uint32_t step, const struct il_body *body,
                      const struct instruction *instruction)
{
    const struct statements *statements = values->statements;
    uint32_t node = statements->steps.items[step].node;
    for (uint32_t i = 0, target; il_branch_target((struct span){body->original, body->size}, instruction, i, &target);
         i++) {
        uint32_t to = statements_step_at(statements, node, target);
        if (to == NONE)
            continue;
        LIST_ADD(values->jumps) = (struct jump){step, to};
        carry_stack(values, node, to);
    }
}

// The JIT tells of a call's signature only where it imports the call.
static struct effect effect_of_call(const struct values *values, const struct value *call)
{
    struct effect effect = {.pops = (uint8_t)MIN(values->stack.count, UINT8_MAX), .pushes = 1};
    if (call->site != NULL && call->site->call.method != 0) {
        const struct observed_call *callee = &call->site->call;
        effect.pops = (uint8_t)MIN(callee->argument_count + (callee->has_this && call->action == DOES_CALL), UINT8_MAX);
        effect.pushes = call->action == DOES_NEW || !callee->returns_void;
    }
    return effect;
}

// Returns whether control falls through.
static bool run_step(struct values *values, uint32_t step, const struct il_body *body)
{
    const struct op *op = step_op(values->statements, step);
    struct instruction instruction;
    il_decode((struct span){body->original, body->size}, op->offset, &instruction);
    struct effect effect = effect_of(body->original + op->offset, &instruction);
    struct value *value = &values->all.items[step];
    const struct node_values *node = &values->nodes.items[value->node];
    uint32_t variable = node->first_variable + op->variable;
    value->action = effect.action;
    value->relation = effect.relation;
    value->number = effect.action == DOES_CONSTANT ? constant_of(&instruction) : 0;
    value->is_static = op->names_field && effect.pops == (effect.action == DOES_STORE_FIELD);
    if (effect.action == DOES_CALL || effect.action == DOES_NEW || effect.action == DOES_CALL_POINTER)
        effect = effect_of_call(values, value);
    if (value->action == DOES_ADDRESS_VARIABLE) {
        LIST_ADD(values->stack) = variable;
        effect.pops = 1;
    }
    pop_operands(values, value, effect.pops);
    enum action action = value->action;
    uint32_t first = value_operand(values, value, 0);
    uint32_t pushed = action == DOES_COPY || action == DOES_DUP ? first
                      : action == DOES_LOAD_VARIABLE            ? variable
                                                                : step;
    while (effect.pushes-- > 0)
        LIST_ADD(values->stack) = pushed;
    if (action == DOES_STORE_VARIABLE || action == DOES_RETURN)
        add_source(values, action == DOES_RETURN ? node->result : variable, first);
    if (action == DOES_BRANCH || action == DOES_JUMP)
        add_jumps(values, step, body, &instruction);
    return action <= DOES_BRANCH;
}

// ECMA-335 lets one pass in the order of the IL know the stack everywhere.
static void run_node(struct values *values, uint32_t node)
{
    const struct statements *statements = values->statements;
    const struct il_body *body = &statements->trace->il.bodies.items[statements->trace->nodes.items[node].body];
    values->stack.count = 0;
    for (uint32_t i = 0; i < body->op_count; i++) {
        uint32_t step = statements->slots.items[statements->nodes.items[node].first_slot + i];
        struct stack_joins joins = values->stacks.items[step];
        if (joins.count > 0) {
            carry_stack(values, node, step);
            LIST_RESIZE(values->stack, joins.count);
            for (uint32_t k = 0; k < joins.count; k++)
                values->stack.items[k] = joins.first + k;
        }
        if (!run_step(values, step, body))
            values->stack.count = 0;
    }
}

static void bind_arguments(struct values *values, uint32_t node)
{
    uint32_t step = values->statements->nodes.items[node].call_step;
    for (uint32_t number = 0; node == 0 && argument_variable(values, 0, number) != NONE; number++) {
        LIST_ADD(values->all) = (struct value){DOES_ARGUMENT, .first_source = NONE, .number = number};
        add_source(values, argument_variable(values, 0, number), values->all.count - 1);
    }
    if (step == NONE)
        return;
    struct value *call = &values->all.items[step];
    bool is_new = call->action == DOES_NEW;
    call->is_inlined = true;
    add_source(values, is_new ? argument_variable(values, node, 0) : step,
               is_new ? step : values->nodes.items[node].result);
    for (uint32_t i = 0; i < call->operand_count; i++)
        add_source(values, argument_variable(values, node, i + is_new), value_operand(values, call, i));
}

// The variable that an address points to or into, or NONE.
static uint32_t variable_at(const struct values *values, uint32_t address)
{
    const struct value *origin;
    for (unsigned depth = 0; depth < ORIGIN_LIMIT; depth++) {
        if ((origin = value_origin(values, address, DOES_ADDRESS_VARIABLE)) != NULL)
            return value_operand(values, origin, 0);
        if ((origin = value_origin(values, address, DOES_ADDRESS_FIELD)) == NULL)
            break;
        address = value_operand(values, origin, 0);
    }
    return NONE;
}

static void follow_addresses(struct values *values, uint32_t step)
{
    const struct value *value = &values->all.items[step];
    uint32_t address = value->is_static ? NONE : value_operand(values, value, 0);
    const struct node_values *node = &values->nodes.items[value->node];
    bool makes_struct = value->action == DOES_NEW && value->site != NULL && value->site->call.of_value_class;
    if (value->action == DOES_LOAD || value->action == DOES_LOAD_FIELD)
        add_source(values, step, variable_at(values, address));
    if (value->action == DOES_STORE || value->action == DOES_STORE_FIELD)
        add_source(values, variable_at(values, address), value_last_operand(values, value));
    const struct value *object = value->action == DOES_STORE_FIELD ? value_origin(values, address, DOES_NEW) : NULL;
    if (object != NULL && object->site != NULL && object->site->call.of_value_class)
        add_source(values, value_number(values, object), value_last_operand(values, value));
    // What a constructor stores in its object is its output, also where it is inlined.
    if (object != NULL && value_number(values, object) == values->statements->nodes.items[value->node].call_step)
        add_source(values, node->outputs, value_last_operand(values, value));
    object =
        value->action == DOES_STORE_FIELD && values->constructs ? value_origin(values, address, DOES_ARGUMENT) : NULL;
    if (object != NULL && object->number == 0)
        add_source(values, values->nodes.items->outputs, value_last_operand(values, value));
    // As through Unsafe.As.
    if (value_is_stayed_call(value) && value->operand_count == 1 && value->site != NULL &&
        value->site->call.is_intrinsic && !value->site->call.has_this)
        add_source(values, step, address);
    if (value->action == DOES_STORE && value_is_argument(node, address))
        add_source(values, node->outputs, value_last_operand(values, value));
    for (uint32_t i = value_has_receiver(value);
         i < value->operand_count && (makes_struct || value_is_stayed_call(value)); i++) {
        if (makes_struct)
            add_source(values, step, value_operand(values, value, i));
        else
            add_source(values, variable_at(values, value_operand(values, value, i)), step);
    }
}

void values_build(struct values *values, const struct statements *statements, const char *name)
{
    const struct trace *trace = statements->trace;
    values->constructs = strstr(name, ":.ctor(") != NULL;
    // As C# and F# name them.
    values->is_state_machine = strstr(name, ":MoveNext(") != NULL && (strstr(name, ">d") != NULL || strchr(name, '@'));
    values->statements = statements;
    values->all.count = values->operands.count = values->sources.count = values->jumps.count = 0;
    LIST_EACH (step, statements->steps)
        LIST_ADD(values->all) = (struct value){.node = step->node, .first_source = NONE};
    LIST_RESIZE(values->stacks, statements->steps.count);
    memset(values->stacks.items, 0, values->stacks.count * sizeof *values->stacks.items);
    for (uint32_t site = 0; site < trace->sites.count; site++)
        if (statements_step_of_site(statements, site) != NONE)
            values->all.items[statements_step_of_site(statements, site)].site = &trace->sites.items[site];
    add_nodes(values);
    // A parent comes before its children.
    for (uint32_t node = 0; node < trace->nodes.count; node++) {
        bind_arguments(values, node);
        run_node(values, node);
    }
    for (uint32_t step = 0; step < statements->steps.count; step++)
        follow_addresses(values, step);
}

static struct origins find_origins(const struct values *values, uint32_t value, bool with_contents)
{
    struct origins found;
    found.count = 0;
    if (value != NONE)
        found.items[found.count++] = &values->all.items[value];
    // A variable may be given the same source any number of times.
    for (uint32_t done = 0, links = 0; done < found.count; done++) {
        const struct value *at = found.items[done];
        bool passes_on = with_contents || at->action == DOES_JOIN || at->action == DOES_CALL;
        for (uint32_t link = passes_on ? at->first_source : NONE;
             link != NONE && found.count < ORIGIN_LIMIT && links++ < 4 * ORIGIN_LIMIT;
             link = values->sources.items[link].next) {
            const struct value *source = &values->all.items[values->sources.items[link].value];
            uint32_t seen = 0;
            while (seen < found.count && found.items[seen] != source)
                seen++;
            if (seen == found.count)
                found.items[found.count++] = source;
        }
    }
    return found;
}

struct origins value_origins(const struct values *values, uint32_t value)
{
    return find_origins(values, value, true);
}

struct origins value_own_origins(const struct values *values, uint32_t value)
{
    return find_origins(values, value, false);
}

const struct value *value_origin(const struct values *values, uint32_t value, enum action action)
{
    struct origins origins = value_origins(values, value);
    LIST_EACH (origin, origins)
        if ((*origin)->action == action)
            return *origin;
    return NULL;
}

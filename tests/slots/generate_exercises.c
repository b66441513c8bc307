// generate_exercises SPEC OUTPUT writes a caller and a made-up answer for every regular slot. They work on the
// structures in memory, and share no code with the conversions that they test.
#include "shared/interface/generator/generator.h"

static void emit_member(bool filling, const struct member *member, const char *scope);

// NOLINTNEXTLINE(misc-no-recursion): structures nest.
static void emit_members(bool filling, const struct members *members, const char *scope)
{
    LIST_EACH (member, *members)
        emit_member(filling, member, scope);
    for (size_t i = 0; filling && i < members->count; i++)
        if (members->items[i].sized_by != NULL)
            printf("%s%s = 1 + next_value() %% 8;\n", scope, members->items[i].sized_by);
}

static void emit_fill(const struct member *member, const char *place)
{
    const struct type *type = member->type;
    if (type->storage == STORED_STRING)
        printf("%s = next_string();\n", place);
    else if (type->storage != STORED_SCALAR)
        printf("%s = next_blob();\n", place);
    else if (type == builtin_type("bool"))
        printf("%s = next_value() & 1;\n", place);
    else
        printf("%s = (%s)(uint%u_t)next_value();\n", place, type->c_type, 8 * member_wire_size(member));
}

static void emit_note(const struct member *member, const char *place, const char *scope)
{
    if (member->type->storage == STORED_STRING)
        printf("note_string(%s);\n", place);
    else if (member->type->storage == STORED_SCALAR)
        printf("note_value((uint64_t)%s);\n", place);
    else
        printf("note_bytes(%s, %s%s * sizeof(%s));\n", place, scope, member->sized_by,
               member->element != NULL ? member->element->c_type : must_format("*%s", place));
}

// NOLINTNEXTLINE(misc-no-recursion)
static void emit_member(bool filling, const struct member *member, const char *scope)
{
    const struct type *stored = member_stored_type(member);
    if (stored->storage == STORED_NEVER)
        return;
    if (member->condition != NULL)
        printf("if (%s%s%s)\n", member->negated ? "!" : "", scope, member->condition);
    printf("{\n");
    for (unsigned i = 0; i < (member->repeat ? member->repeat : 1); i++) {
        const char *place = must_format(member->repeat ? "%s%s[%u]" : "%s%s", scope, member->name, i);
        if (stored->storage == STORED_RECORD)
            emit_members(filling, &stored->members, must_format("%s.", place));
        else if (filling)
            emit_fill(member, place);
        else
            emit_note(member, place, scope);
    }
    printf("}\n");
}

static bool is_stored_output(const struct slot *slot, const struct member *member)
{
    return slot->kind == SLOT_QUERY && member->origin != FROM_NOWHERE;
}

static void emit_answer(const struct slot *slot)
{
    printf("static %s", c_prototype(slot, must_format("answer_%s", slot->c_name)));
    printf("\n{\nseed_values(next_value() + runtime_calls++);\n");
    if (slot->result.type != NULL)
        printf("%s = 0;\n", c_declaration(slot->result.type->c_type, "result"));
    for (size_t i = 0; i < slot->value.count; i++) {
        struct member member = slot->value.items[i];
        if (member.origin == FROM_ARGUMENT)
            member.name = must_format("(*%s)", member.name);
        if (is_stored_output(slot, &member))
            emit_member(true, &member, "");
        // Its count comes before it.
        if (is_stored_output(slot, &member) && member.sized_by != NULL)
            printf("*%s = 1 + next_value() %% 5;\n", member.sized_by);
    }
    printf("%s}\n\n", slot->result.type != NULL ? "return result;\n" : "");
}

static void emit_call(const struct slot *slot)
{
    printf("static void call_%s(struct jit_info *self)\n{\n", slot->c_name);
    struct members inputs = {0};
    for (size_t i = 0; i < slot->parameters.count; i++) {
        struct member parameter = slot->parameters.items[i];
        printf("%s = {0};\n", c_declaration(parameter.type->c_type, parameter.name));
        parameter.stored_as = parameter.type->storage == STORED_RECORD ? NULL : parameter.stored_as;
        if (parameter.direction != POINTER_OUT)
            LIST_ADD(inputs) = parameter;
    }
    emit_members(true, &inputs, "");
    if (slot->result.type != NULL)
        printf("%s = ", c_declaration(slot->result.type->c_type, "result"));
    printf("self->vt->%s(self", slot->c_name);
    LIST_EACH (parameter, slot->parameters)
        printf(", %s%s", parameter->direction == BY_VALUE ? "" : "&", parameter->name);
    printf(");\n");
    LIST_EACH (member, slot->value)
        if (is_stored_output(slot, member))
            emit_member(false, member, "");
    printf("}\n\n");
}

// The forwarded slots that hand out memory or answer have exercises of their own.
static bool is_regular(const struct slot *slot)
{
    return slot->kind != SLOT_NONE && slot->kind != SLOT_CUSTOM &&
           !(slot->kind == SLOT_FORWARD && (slot->result.type != NULL || strcmp(slot->name, "longLifetimeFree") == 0));
}

int main(int argc, char **argv)
{
    static struct spec spec;
    if (argc != 3 || freopen(argv[2], "w", stdout) == NULL)
        return 1;
    spec_read(&spec, argv[1]);
    const char *answers = "";
    const char *regular = "";
    const char *all = "";
    printf("#include \"tests/slots/exercise.h\"\n\n#pragma GCC diagnostic ignored \"-Wunused-parameter\"\n\n");
    LIST_EACH (slot, spec.slots) {
        if (slot->kind != SLOT_NONE)
            all = must_format("%s{\"%s\", %u, NULL},\n", all, slot->name, slot->packet);
        if (!is_regular(slot))
            continue;
        emit_answer(slot);
        emit_call(slot);
        answers = must_format("%sruntime->%s = answer_%s;\n", answers, slot->c_name, slot->c_name);
        regular = must_format("%s{\"%s\", %u, call_%s},\n", regular, slot->name, slot->packet, slot->c_name);
    }
    printf("void add_regular_answers(struct jit_info_vtable *runtime)\n{\n%s}\n\n", answers);
    printf("const struct exercise regular_exercises[] = {\n%s{0}};\n\n", regular);
    printf("const struct exercise all_slots[] = {\n%s{0}};\n", all);
    return fflush(stdout) != 0;
}

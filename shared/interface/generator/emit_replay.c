// The replayer's slots: each finds its recorded answer, or does nothing when the JIT only tells.
#include "shared/interface/generator/generator.h"

static const struct side replay_side = {"replay", "replay", "replay/answers/replay.h", true};

void emit_replay_header(const struct spec *spec)
{
    emit_side_header(spec, &replay_side);
}

static void emit_output(const struct slot *slot, const struct member *member)
{
    const char *wire = must_format("value->%s", member->name);
    if (member->origin == FROM_RESULT) {
        printf("    %s;\n", c_declaration(member->type->c_type, "result"));
        emit_decoding(member, packet_constant(slot), wire, "result", "");
    } else if (member->origin == FROM_ARGUMENT) {
        if (member->optional || member->type->storage != STORED_RECORD)
            printf("    if (%s != NULL)\n    ", member->name);
        emit_decoding(member, packet_constant(slot), wire, must_format("*%s", member->name), "value->");
    }
}

static void emit_answer(const struct slot *slot)
{
    printf("    struct replay *replay = replay_of(self);\n");
    emit_key(&replay_side, slot);
    printf(slot->key_size > 0
               ? "    const struct %s_value *value = replay_answer_sized(replay, %s, &key, sizeof key);\n"
               : "    const struct %s_value *value = replay_answer(replay, %s, NULL);\n",
           slot->c_name, packet_constant(slot));
    if (slot->throws)
        printf("    if (value->exception != 0)\n        replay_throw(replay, %s);\n", packet_constant(slot));
    LIST_EACH (member, slot->value)
        emit_output(slot, member);
    if (slot->result.type != NULL)
        printf("    return result;\n");
}

void emit_replay_slots(const struct spec *spec)
{
    printf("#include \"interface/replay_slots.h\"\n\n#pragma GCC diagnostic ignored \"-Wunused-parameter\"\n\n");
    LIST_EACH (slot, spec->slots) {
        bool has_body = slot->kind == SLOT_QUERY || (slot->kind != SLOT_CUSTOM && !slot->wraps_replay);
        if (slot->kind == SLOT_NONE || !has_body)
            continue;
        printf("%s\n{\n", c_prototype(slot, generated_body_name(&replay_side, slot)));
        if (slot->kind == SLOT_QUERY)
            emit_answer(slot);
        else if (slot->result.constant != NULL)
            printf("    return %s;\n", slot->result.constant);
        printf("}\n\n");
    }
    emit_slot_table(spec, &replay_side);
}

// The recorder's slots: each asks the runtime and logs the call.

#include "shared/interface/generator/generator.h"

static const struct side record_side = {"record", "capture"};

void emit_record_header(const struct spec *spec)
{
    printf("#pragma once\n\n#include \"interface/wire.h\"\n#include \"record/guest/log/capture.h\"\n\n");
    emit_encoders(spec, &record_side);
    emit_slot_declarations(spec, &record_side);
}

// The runtime leaves parts of its outputs unwritten, so they start as zero. An output that the JIT did not ask for
// goes to a local, so that one answer serves every way of asking.
static void emit_output_preparation(const struct slot *slot, const struct member *parameter)
{
    const char *name = parameter->name;
    if (parameter->direction != POINTER_OUT)
        return;
    if (slot_keys_presence(slot, parameter)) {
        printf("    if (%s != NULL)\n    ", name);
    } else if (parameter->optional || parameter->type->storage != STORED_RECORD) {
        printf("    %s;\n", c_declaration(parameter->type->c_type, must_format("unasked_%s", name)));
        printf("    if (%s == NULL)\n        %s = &unasked_%s;\n", name, name, name);
    }
    printf("    memset(%s, 0, sizeof *%s);\n", name, name);
}

static void emit_runtime_call(const struct slot *slot)
{
    printf("    ");
    if (slot->result.type != NULL)
        printf("%s = ", c_declaration(slot->result.type->c_type, "result"));
    printf("capture->answers->%s(capture->runtime", slot->c_name);
    emit_arguments(slot);
    printf(");\n");
}

static void emit_value(const struct slot *slot)
{
    printf("    struct %s_value value = {0};\n", slot->c_name);
    for (size_t i = 0; i < slot->value.count; i++) {
        const struct member *member = &slot->value.items[i];
        if (!slot_keys_presence(slot, member)) {
            emit_argument_encoding(&record_side, slot, member, "value");
            continue;
        }
        if (member->type->storage == STORED_STRING)
            printf("    value.%s = BLOB_NONE;\n", member->name);
        printf("    if (%s != NULL)\n    ", member->name);
        emit_argument_encoding(&record_side, slot, member, "value");
    }
}

static void emit_body(const struct slot *slot)
{
    const char *key = slot->key_size > 0 ? "RECORD(&key)" : "NO_KEY";
    printf("    struct capture *capture = capture_of(self);\n");
    emit_key(&record_side, slot);
    if (slot->kind == SLOT_QUERY) {
        for (size_t i = 0; i < slot->parameters.count; i++)
            emit_output_preparation(slot, &slot->parameters.items[i]);
        printf("    RUNTIME_CALL call = call_begin(capture, %s, %s);\n", packet_constant(slot), key);
        emit_runtime_call(slot);
        emit_value(slot);
        printf("    call_answered(&call, RECORD(&value));\n");
    } else {
        if (slot->kind == SLOT_REPORT) {
            emit_value(slot);
            printf("    capture_add_result(capture, %s, %s, RECORD(&value));\n", packet_constant(slot), key);
        }
        printf("    RUNTIME_CALL call = call_begin_unlogged(capture);\n");
        emit_runtime_call(slot);
    }
    if (slot->result.type != NULL)
        printf("    return result;\n");
}

void emit_record_slots(const struct spec *spec)
{
    printf("#include \"interface/record_slots.h\"\n\n");
    for (size_t i = 0; i < spec->slot_count; i++) {
        const struct slot *slot = spec->slots[i];
        if (slot->kind == SLOT_NONE || slot->kind == SLOT_CUSTOM)
            continue;
        emit_prototype(slot, generated_body_name(&record_side, slot));
        printf("\n{\n");
        emit_body(slot);
        printf("}\n\n");
    }
    emit_slot_table(spec, &record_side);
}

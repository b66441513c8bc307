// The recorder's slots: each asks the runtime and logs the call.
#include "shared/interface/generator/generator.h"

static const struct side record_side = {"record", "capture", "record/guest/log/capture.h", false};

void emit_record_header(const struct spec *spec)
{
    emit_side_header(spec, &record_side);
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
    LIST_EACH (parameter, slot->parameters)
        printf(", %s", parameter->name);
    printf(");\n");
}

static void emit_value(const struct slot *slot)
{
    printf("    struct %s_value value = {0};\n", slot->c_name);
    LIST_EACH (member, slot->value) {
        if (slot_keys_presence(slot, member) && member->type->storage == STORED_STRING)
            printf("    value.%s = BLOB_NONE;\n", member->name);
        if (slot_keys_presence(slot, member))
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
        LIST_EACH (parameter, slot->parameters)
            emit_output_preparation(slot, parameter);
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
    LIST_EACH (slot, spec->slots) {
        if (slot->kind == SLOT_NONE || slot->kind == SLOT_CUSTOM)
            continue;
        printf("%s\n{\n", c_prototype(slot, generated_body_name(&record_side, slot)));
        emit_body(slot);
        printf("}\n\n");
    }
    emit_slot_table(spec, &record_side);
}

// The generated files. Each function writes one to standard output.
#pragma once

#include "shared/interface/generator/spec.h"

void emit_native_header(const struct spec *spec);
void emit_packet_ids(const struct spec *spec);
void emit_wire_header(const struct spec *spec);
void emit_layout(const struct spec *spec);
void emit_record_header(const struct spec *spec);
void emit_record_slots(const struct spec *spec);
void emit_replay_header(const struct spec *spec);
void emit_replay_slots(const struct spec *spec);

// What the emitters share.

// One side of the conversion between structures in memory and in packets.
struct side {
    const char *prefix; // of its functions
    const char *state;  // the variable, and the tag of its type
};

// Such as "bool NAME(struct jit_info *self, method_handle method)".
void emit_prototype(const struct slot *slot, const char *name);
// Such as ", method, index".
void emit_arguments(const struct slot *slot);
// `type name`, with no space after an asterisk.
const char *c_declaration(const char *type, const char *name);
const char *wire_c_type(const struct member *member);
const char *wire_field_name(const struct member *member);
// The constant for the slot's packet.
const char *packet_constant(const struct slot *slot);
// Statements that convert one member. `scope` goes before the names of its siblings in memory.
void emit_encoding(const struct side *side, const struct member *member, const char *pool, const char *wire,
                   const char *native, const char *scope);
void emit_decoding(const struct member *member, const char *pool, const char *wire, const char *native,
                   const char *scope);
void emit_encoders(const struct spec *spec, const struct side *side);
void emit_decoders(const struct spec *spec);
// Declares and fills `key`.
void emit_key(const struct side *side, const struct slot *slot);
// Statements that store a slot's argument or result in the field of `record`.
void emit_argument_encoding(const struct side *side, const struct slot *slot, const struct member *member,
                            const char *record);
// Declarations of the side's slots, and the table of them.
void emit_slot_declarations(const struct spec *spec, const struct side *side);
void emit_slot_table(const struct spec *spec, const struct side *side);
// The name of the generated body: the slot's own, unless a hand-written one wraps it.
const char *generated_body_name(const struct side *side, const struct slot *slot);

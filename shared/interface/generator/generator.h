// A .spec file in memory. The generator is a short-lived build tool: it frees nothing and exits on the first error.
#pragma once

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

#include "shared/base/bytes.h"
#include "shared/format/limits.h"
#include "shared/support/list.h"

enum {
    MAX_TYPES = 128
};

struct place {
    const char *file;
    int line;
};

// How a value gets into a packet.
enum storage {
    STORED_NEVER,
    STORED_SCALAR,
    STORED_STRING,
    STORED_BLOB,
    STORED_HANDLES, // an index into the instantiations packet
    STORED_RECORD,
};

enum direction {
    BY_VALUE,
    POINTER_IN,
    POINTER_OUT,
    POINTER_IN_OUT,
};

enum origin {
    FROM_NOWHERE, // a field of its own
    FROM_ARGUMENT,
    FROM_PRESENCE, // whether the JIT passed a pointer for the argument
    FROM_RESULT,
};

// A structure's field, a slot's parameter or result, or a field of a key or value.
struct member {
    const char *name;
    const struct type *type;
    const struct type *stored_as; // NULL: as its type says
    const struct type *element;   // of an array
    enum direction direction;
    enum origin origin;
    unsigned repeat; // 0 unless it is a fixed array
    const char *constant;
    const char *sized_by;
    const char *condition;
    bool negated;
    bool optional;
    bool empty_if_absent; // stored as a zeroed structure is, and not as zeros
};

struct members {
    LIST_OF(struct member);
};

// A named number: a member of an enum or of a list, or the mask of a flag.
struct meaning {
    const char *name;
    int64_t value;
    const char *text; // or NULL
};

struct type {
    const char *name;
    const char *c_type;
    enum storage storage;
    unsigned native_size; // also the size in a packet when a member is stored `as` this scalar
    unsigned wire_size;
    const char *field_kind;
    bool has_tokens;
    const struct type *viewed; // a view's structure
    struct members members;
    LIST(struct meaning) meanings; // of an enum, flags or a list, which are otherwise copies of a built-in type
    bool is_flags;
    const struct type *listed; // a list's enum
    struct place place;
};

enum slot_kind {
    SLOT_QUERY,   // the runtime answers
    SLOT_REPORT,  // the JIT tells
    SLOT_FORWARD, // nothing is stored
    SLOT_CUSTOM,  // both bodies are hand-written
    SLOT_NONE,    // a packet alone
};

struct slot {
    const char *name;
    const char *c_name;
    enum slot_kind kind;
    struct members parameters;
    struct member result; // no type for void
    unsigned packet;      // 0: none
    unsigned pool;
    unsigned key_size;
    unsigned value_size;
    struct members key;
    struct members value;
    bool throws;
    bool is_common;   // every version has this packet, and code outside the ports may use its id
    bool is_in_notes; // upstream's tools of this version have no such packet
    bool wraps_record;
    bool wraps_replay;
    struct place place;
};

struct spec {
    const char *guid;
    unsigned major;
    bool results[PACKET_ID_COUNT];
    struct type *types[MAX_TYPES]; // all but the built-in ones, each after those that it uses
    size_t type_count;
    LIST(struct slot) slots; // in the order of the table, and then the bare packets
};

// Reads, completes and checks the file.
void spec_read(struct spec *spec, const char *path);
// Puts the types and the slots in order, too.
void spec_check(struct spec *spec, const char *slot_list);
_Noreturn void spec_fail(struct place place, const char *format, ...) __attribute__((format(printf, 2, 3)));

const struct type *builtin_type(const char *name);
// The type that decides how a member is stored.
const struct type *member_stored_type(const struct member *member);
// Of one element.
unsigned member_wire_size(const struct member *member);
const struct member *find_member(const struct members *members, const char *name);
struct slot *find_slot(const struct spec *spec, const char *name);
// Whether the slot's key says if the JIT passed this pointer.
bool slot_keys_presence(const struct slot *slot, const struct member *parameter);

// The words, numbers, quoted texts and punctuation of a .spec file.
struct lexer {
    const char *token; // the next one; "" at the end
    struct place place;
    const char *rest;
};

void lexer_open(struct lexer *lexer, const char *path);
bool lexer_at(const struct lexer *lexer, const char *token);
bool lexer_accept(struct lexer *lexer, const char *token);
void lexer_expect(struct lexer *lexer, const char *token);
const char *lexer_word(struct lexer *lexer);
const char *lexer_quoted(struct lexer *lexer);
unsigned lexer_number(struct lexer *lexer);

// The generated files. Each function writes one to standard output.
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
    const char *header; // which has that type
    bool is_replay;
};

// Such as "bool NAME(struct jit_info *self, method_handle method)".
const char *c_prototype(const struct slot *slot, const char *name);
// `type name`, with no space after an asterisk.
const char *c_declaration(const char *type, const char *name);
const char *wire_c_type(const struct member *member);
const char *wire_field_name(const struct member *member);
// The constant for the slot's packet.
const char *packet_constant(const struct slot *slot);
// Statements that bring one member back from a packet. `scope` goes before the names of its siblings.
void emit_decoding(const struct member *member, const char *pool, const char *wire, const char *native,
                   const char *scope);
// Declares and fills `key`.
void emit_key(const struct side *side, const struct slot *slot);
// Statements that store a slot's argument or result in the field of `record`.
void emit_argument_encoding(const struct side *side, const struct slot *slot, const struct member *member,
                            const char *record);
// The side's conversions of structures and the declarations of its slots; and the table of them.
void emit_side_header(const struct spec *spec, const struct side *side);
void emit_slot_table(const struct spec *spec, const struct side *side);
// The name of the generated body: the slot's own, unless a hand-written one wraps it.
const char *generated_body_name(const struct side *side, const struct slot *slot);

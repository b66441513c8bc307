// The descriptor of one JIT-EE version: what its packets hold and what its numbers mean, as data, and its ports.
// It is generated from the version's .spec file.
#pragma once

#include "shared/format/context.h"

enum field_kind {
    FIELD_UNSIGNED,
    FIELD_SIGNED,
    FIELD_BITS,    // flags or a token: shown in hexadecimal
    FIELD_ADDRESS, // an address, or a handle that is none of the next three
    FIELD_METHOD,
    FIELD_CLASS,
    FIELD_CONTEXT, // a method, or a class with bit 0 set
    FIELD_RANDOM,  // differs from run to run without changing the code's shape
    // The rest are offsets of blobs in the pool.
    FIELD_STRING,
    FIELD_UTF16,
    FIELD_BYTES,
    FIELD_SIGNATURE, // bytes that the JIT hands back but never reads
    FIELD_MEMORY,    // bytes that may have addresses in them
    FIELD_ARRAY,     // of `element`
};

struct meaning {
    const char *name;
    uint64_t value;   // a flag's mask; a negative number as its 32 bits
    const char *text; // for people, or NULL
};

// An enum, or a set of flags.
struct meanings {
    const char *name;
    const struct meaning *items;
    uint32_t count;
    bool are_flags;
};

struct field {
    const char *name; // a path, such as "sig.scope"
    enum field_kind kind;
    uint16_t offset;
    uint8_t size;
    const struct record_layout *element;
    const struct meanings *meanings; // or NULL
};

// A field of kind FIELD_ADDRESS or later, whose bytes differ from run to run. Identities walk only these.
struct varying_field {
    uint16_t offset;
    uint8_t kind;
    uint8_t index;
};

struct record_layout {
    uint32_t size;
    uint32_t field_count;
    const struct field *fields;
    uint32_t varying_count;
    const struct varying_field *varying;
    uint32_t token_count;
    // Those that differ from build to build: a token, IL, or as FIELD_UNSIGNED the size of a signature.
    const struct varying_field *tokens;
};

struct packet_layout {
    const char *name;         // of the query that feeds it; NULL when the version has no such packet
    struct record_layout key; // empty in a dense map
    struct record_layout value;
    uint16_t pool;    // the packet that holds this one's blobs: itself, with one exception
    bool is_in_notes; // upstream's tools of this version would reject it as a packet
};

enum {
    NOTE_MAP_HEADER_SIZE = 6,
};

struct interface_layout {
    const char *name; // such as ".NET 10"
    unsigned major;
    struct guid guid;
    const struct packet_layout *packets;    // MAP_ID_COUNT of them
    const struct meanings *const *meanings; // with a NULL after the last
    // NULL in a program that has no such port. The version can then still be printed and merged.
    const struct record_port *record;
    const struct replay_port *replay;
};

// Such as ".NET 8, 9, 10 and 11".
extern const char layout_names[];

// NULL for a version that this build does not know.
const struct interface_layout *layout_for_guid(const struct guid *guid);
// The known versions in turn, and then NULL.
const struct interface_layout *layout_at(size_t index);
// For what names no version and could be of any: the first of them.
const struct interface_layout *layout_default(void);
// Whether the sizes of all input packets fit. The error names one that does not.
bool layout_fits(const struct interface_layout *layout, const struct context *context, struct error *error);
// The layout that the notes name or, without notes, the one that the reader has put in their place
// for the whole file, or else the first that fits.
// The error says which version is lacking.
const struct interface_layout *layout_for_context(const struct context *context, struct error *error);

// NULL when the version has no such enum, or the enum no such member.
const struct meanings *layout_meanings(const struct interface_layout *layout, const char *name);
const struct meaning *meaning_of(const struct meanings *meanings, uint64_t value);
// Such as ("result_code", "SKIPPED"). 0 when the version has no such name.
uint64_t layout_constant(const struct interface_layout *layout, const char *meanings, const char *name);

static inline bool layout_has_utf16_options(const struct interface_layout *layout)
{
    return layout->packets[PACKET_GET_INT_CONFIG_VALUE].key.fields[0].kind == FIELD_UTF16;
}

// False when the packet does not fit the layout. An absent packet is an empty map.
bool layout_open_map(const struct interface_layout *layout, const struct context *context, unsigned id,
                     struct map *map);
// NOTE_LATER_ANSWERS is a run of these, each followed by a key and a value in the layout of `map_id`.
// One holds from its call of that key, counted from 1, until the next one for the key.
struct PACKED later_answer {
    uint16_t map_id;
    uint8_t threw;
    uint32_t call_number;
};

// Takes the next entry off `section`. False at its end, and at an entry that is malformed.
bool layout_next_later_answer(const struct interface_layout *layout, struct span *section, struct later_answer *answer,
                              const uint8_t **key, const uint8_t **value);

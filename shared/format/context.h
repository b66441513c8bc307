// One method context, checked and then used in place.
#pragma once

#include "shared/format/notes.h"

// The framing is always checked.
enum context_check {
    CHECK_FRAMING, // for bytes whose checksums were checked before
    CHECK_INPUTS,  // for replay, which never reads the compile results
    CHECK_EVERYTHING,
};

struct context {
    const uint8_t *bytes; // from the opening to the closing
    size_t size;
    bool has_results;
    bool has_notes; // when false, `notes` is all zero
    struct notes notes;
    uint32_t packet_offsets[PACKET_ID_COUNT]; // 0 for a packet that is absent
};

// `bytes` is exactly one context. The error gives the cause alone, such as "its checksum does not match".
bool context_open(struct context *context, const uint8_t *bytes, size_t size, enum context_check check,
                  struct error *error);

// Its bytes are NULL when the packet is absent.
static inline struct span context_payload(const struct context *context, unsigned id)
{
    uint32_t offset = context->packet_offsets[id];
    if (offset == 0)
        return (struct span){0};
    return (struct span){context->bytes + offset + PACKET_HEADER_SIZE, load_u32(context->bytes + offset + 1)};
}

// The checksum of the input packets but the notes, which it must have.
static inline uint64_t context_answers_checksum(const struct context *context)
{
    return notes_stored_checksum(context_payload(context, PACKET_NOTES)) -
           checksum_share(context->bytes + context->packet_offsets[PACKET_NOTES]);
}

// The one in the notes, or else the hash of the input packets.
struct identity context_identity(const struct context *context);
static inline size_t packet_size(const uint8_t *packet)
{
    return PACKET_FRAMING_SIZE + (size_t)load_u32(packet + 1);
}

static inline const uint8_t *packets_begin(const struct context *context)
{
    return context->bytes + CONTEXT_HEADER_SIZE;
}

static inline const uint8_t *packets_end(const struct context *context)
{
    return context->bytes + context->size - (CONTEXT_FRAMING_SIZE - CONTEXT_HEADER_SIZE);
}

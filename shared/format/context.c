#include "shared/format/context.h"

struct checksums {
    uint64_t inputs;
    uint64_t results;
};

static bool index_packets(struct context *context, struct error *error)
{
    memset(context->packet_offsets, 0, sizeof context->packet_offsets);
    context->has_results = false;
    const uint8_t *end = packets_end(context);
    for (const uint8_t *packet = packets_begin(context); packet < end; packet += packet_size(packet)) {
        if (end - packet < PACKET_FRAMING_SIZE || packet_size(packet) > (size_t)(end - packet))
            return error_set(error, "packet %u runs past the end of the context", packet[0]);
        if (packet[packet_size(packet) - 1] != PACKET_CLOSING)
            return error_set(error, "packet %u has no closing byte", packet[0]);
        if (context->packet_offsets[packet[0]] != 0)
            return error_set(error, "packet %u occurs twice", packet[0]);
        context->packet_offsets[packet[0]] = (uint32_t)(packet - context->bytes);
        context->has_results |= packet_is_result(packet[0]);
    }
    return true;
}

static struct checksums add_up_shares(const struct context *context, enum context_check check)
{
    struct checksums sums = {0};
    for (const uint8_t *packet = packets_begin(context); packet < packets_end(context); packet += packet_size(packet)) {
        if (!packet_is_result(packet[0]))
            sums.inputs += checksum_share(packet);
        else if (check == CHECK_EVERYTHING && packet[0] != PACKET_RESULT_CHECKSUM)
            sums.results += checksum_share(packet);
    }
    return sums;
}

static bool verify_checksums(const struct context *context, enum context_check check, struct error *error)
{
    struct checksums sums = add_up_shares(context, check);
    if (sums.inputs != notes_stored_checksum(context_payload(context, PACKET_NOTES)))
        return error_set(error, "its checksum does not match");
    if (!context->has_results)
        return true;
    if (context->packet_offsets[PACKET_RESULT_CHECKSUM] == 0)
        return error_set(error, "its compile results have lost their checksum");
    uint64_t stored;
    if (check == CHECK_EVERYTHING &&
        (!result_checksum_parse(context_payload(context, PACKET_RESULT_CHECKSUM), &stored) || stored != sums.results))
        return error_set(error, "the checksum of its compile results does not match");
    return true;
}

// A context without notes has no checksum, but it must not be one of ours that lost them.
static bool verify_foreign(const struct context *context, struct error *error)
{
    if (packets_begin(context) == packets_end(context))
        return error_set(error, "it has no packets");
    for (const uint8_t *packet = packets_begin(context); packet < packets_end(context); packet += packet_size(packet)) {
        struct span payload = context_payload(context, packet[0]);
        if (notes_recognize(payload))
            return error_set(error, "its notes are under packet id %u", packet[0]);
        if (payload.size < sizeof(uint32_t))
            return error_set(error, "packet %u is too short to be a map", packet[0]);
    }
    return true;
}

bool context_open(struct context *context, const uint8_t *bytes, size_t size, enum context_check check,
                  struct error *error)
{
    context->bytes = bytes;
    context->size = size;
    if (size < CONTEXT_FRAMING_SIZE || memcmp(bytes, CONTEXT_OPENING, 2) != 0)
        return error_set(error, "it does not start with \"" CONTEXT_OPENING "\"");
    if (size > CONTEXT_SIZE_LIMIT)
        return error_set(error, "it is larger than the limit of %d MiB", CONTEXT_SIZE_LIMIT >> 20);
    if (load_u32(bytes + 2) != size - CONTEXT_FRAMING_SIZE || memcmp(packets_end(context), CONTEXT_CLOSING, 2) != 0)
        return error_set(error, "it does not end where its header says");
    if (!index_packets(context, error))
        return false;

    struct span notes = context_payload(context, PACKET_NOTES);
    context->has_notes = notes_recognize(notes);
    if (!context->has_notes) {
        context->notes = (struct notes){0};
        return check == CHECK_FRAMING || verify_foreign(context, error);
    }
    return (check == CHECK_FRAMING || verify_checksums(context, check, error)) &&
           notes_parse(&context->notes, notes, error);
}

struct identity context_identity(const struct context *context)
{
    if (context->has_notes)
        return context->notes.header.identity;
    struct identity parts[PACKET_ID_COUNT];
    size_t count = 0;
    for (unsigned id = 0; id < PACKET_ID_COUNT; id++) {
        const uint8_t *packet = context->bytes + context->packet_offsets[id];
        if (packet != context->bytes && !packet_is_result(id))
            parts[count++] = hash_128(packet, packet_size(packet));
    }
    return hash_128(parts, count * sizeof parts[0]);
}

#include "shared/format/context.h"

struct checksums {
    uint64_t inputs;
    uint64_t results;
};

static size_t packet_size(const uint8_t *packet)
{
    return PACKET_FRAMING_SIZE + (size_t)load_u32(packet + 1);
}

static const uint8_t *packets_begin(const struct context *context)
{
    return context->bytes + CONTEXT_HEADER_SIZE;
}

static const uint8_t *packets_end(const struct context *context)
{
    return context->bytes + context->size - (CONTEXT_FRAMING_SIZE - CONTEXT_HEADER_SIZE);
}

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

static size_t begin_copy(struct buffer *copy)
{
    size_t start = copy->size;
    memcpy(buffer_extend(copy, CONTEXT_HEADER_SIZE), CONTEXT_OPENING, 2);
    return start;
}

static void end_copy(struct buffer *copy, size_t start)
{
    buffer_append(copy, CONTEXT_CLOSING, 2);
    store_u32(copy->bytes + start + 2, (uint32_t)(copy->size - start - CONTEXT_FRAMING_SIZE));
}

void context_copy_thin(const struct context *context, struct buffer *copy)
{
    size_t start = begin_copy(copy);
    const uint8_t *run = packets_begin(context);
    for (const uint8_t *packet = run; packet < packets_end(context); packet += packet_size(packet)) {
        if (packet_is_result(packet[0])) {
            buffer_append(copy, run, (size_t)(packet - run));
            run = packet + packet_size(packet);
        }
    }
    buffer_append(copy, run, (size_t)(packets_end(context) - run));
    end_copy(copy, start);
}

void context_copy_with_notes(const struct context *context, const struct notes *notes, struct buffer *copy)
{
    const uint8_t *old_notes = context->bytes + context->packet_offsets[PACKET_NOTES];
    const uint8_t *rest = old_notes + packet_size(old_notes);
    // Taken from the stored checksum, so that damage which went unchecked stays visible in the copy.
    uint64_t other_inputs = notes_stored_checksum(context_payload(context, PACKET_NOTES)) - checksum_share(old_notes);

    size_t start = begin_copy(copy);
    buffer_append(copy, packets_begin(context), (size_t)(old_notes - packets_begin(context)));
    notes_write_packet(buffer_extend(copy, notes_packet_size(notes)), notes, other_inputs);
    buffer_append(copy, rest, (size_t)(packets_end(context) - rest));
    end_copy(copy, start);
}

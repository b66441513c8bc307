#include "shared/collection/context_copy.h"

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

    size_t start = begin_copy(copy);
    buffer_append(copy, packets_begin(context), (size_t)(old_notes - packets_begin(context)));
    // It follows from the stored checksum, so damage that went unchecked stays visible in the copy.
    notes_write_packet(buffer_extend(copy, notes_packet_size(notes)), notes, context_answers_checksum(context));
    buffer_append(copy, rest, (size_t)(packets_end(context) - rest));
    end_copy(copy, start);
}

void context_rebase(struct context *context, const uint8_t *original)
{
    for (struct span *section = context->notes.sections; section < context->notes.sections + NOTE_TAG_COUNT;
         section++) {
        if (section->bytes != NULL)
            section->bytes = context->bytes + (section->bytes - original);
    }
}

#include "shared/format/notes.h"

enum {
    SECTION_HEADER_SIZE = 5,
    TRAILER_SIZE = NOTES_MAGIC_SIZE + sizeof(uint64_t),
    SMALLEST_PAYLOAD = SINGLE_BLOB_OFFSET + sizeof(struct notes_header) + TRAILER_SIZE,
};

static bool is_text(unsigned tag)
{
    return tag <= NOTE_JIT_BUILD_ID;
}

bool notes_recognize(struct span payload)
{
    return payload.size >= SINGLE_BLOB_OFFSET + NOTES_MAGIC_SIZE + TRAILER_SIZE &&
           (memcmp(payload.bytes + SINGLE_BLOB_OFFSET, NOTES_OPENING, NOTES_MAGIC_SIZE) == 0 ||
            memcmp(payload.bytes + payload.size - TRAILER_SIZE, NOTES_CLOSING, NOTES_MAGIC_SIZE) == 0);
}

bool notes_parse(struct notes *notes, struct span payload, struct error *error)
{
    if (payload.size < SMALLEST_PAYLOAD)
        return error_set(error, "its notes are cut short");
    memcpy(&notes->header, payload.bytes + SINGLE_BLOB_OFFSET, sizeof notes->header);
    memset(notes->sections, 0, sizeof notes->sections);
    if (notes->header.format_version == 0 || notes->header.format_version > NOTES_FORMAT_VERSION)
        return error_set(error, "its notes have format version %u and this jitrr reads version %d: use a newer jitrr",
                         notes->header.format_version, NOTES_FORMAT_VERSION);

    const uint8_t *at = payload.bytes + SINGLE_BLOB_OFFSET + sizeof notes->header;
    const uint8_t *end = payload.bytes + payload.size - TRAILER_SIZE;
    while (at < end) {
        if (end - at < SECTION_HEADER_SIZE || load_u32(at + 1) > (size_t)(end - at - SECTION_HEADER_SIZE))
            return error_set(error, "a section runs past the end of its notes");
        unsigned tag = at[0];
        struct span section = {at + SECTION_HEADER_SIZE, load_u32(at + 1)};
        if (tag >= NOTE_TAG_COUNT)
            return error_set(error, "its notes have a section of unknown kind %u", tag);
        if (is_text(tag) && (section.size == 0 || section.bytes[section.size - 1] != '\0'))
            return error_set(error, "a text in its notes has no terminator");
        notes->sections[tag] = section;
        at = section.bytes + section.size;
    }
    return true;
}

bool notes_predate(const struct notes *notes, enum notes_feature feature)
{
    static const uint32_t first_format[FEATURE_COUNT] = {
        [FEATURE_DEFINITIONS] = 2,   [FEATURE_SAMPLE_PLACES] = 2, [FEATURE_WHOLE_IDENTITY] = 2,
        [FEATURE_ABSENT_TOKENS] = 2, [FEATURE_SUBJECTS] = 3,      [FEATURE_SAMPLED_CALLS] = 3};
    return notes->header.format_version != 0 && notes->header.format_version < first_format[feature];
}

const char *notes_text(const struct notes *notes, enum note_tag tag)
{
    return notes->sections[tag].size > 0 ? (const char *)notes->sections[tag].bytes : "";
}

uint64_t checksum_share(const uint8_t *packet)
{
    size_t size = PACKET_HEADER_SIZE + (size_t)load_u32(packet + 1);
    if (packet[0] == PACKET_NOTES && size >= PACKET_HEADER_SIZE + sizeof(uint64_t))
        size -= sizeof(uint64_t);
    return hash_64(packet, size);
}

uint64_t notes_stored_checksum(struct span payload)
{
    return load_u64(payload.bytes + payload.size - sizeof(uint64_t));
}

static uint8_t *begin_single_blob_packet(uint8_t *to, uint8_t id, size_t packet_size)
{
    uint32_t payload_size = (uint32_t)(packet_size - PACKET_FRAMING_SIZE);
    uint32_t blob_size = payload_size - SINGLE_BLOB_OFFSET;
    const uint32_t words[] = {payload_size, load_u32(MAP_TAG_DENSE), 1, blob_size + 4, 4, blob_size};
    to[0] = id;
    to[packet_size - 1] = PACKET_CLOSING;
    return mempcpy(to + 1, words, sizeof words);
}

bool result_checksum_parse(struct span payload, uint64_t *checksum)
{
    if (payload.size != RESULT_CHECKSUM_PACKET_SIZE - PACKET_FRAMING_SIZE)
        return false;
    *checksum = load_u64(payload.bytes + payload.size - sizeof *checksum);
    // No checksum covers this packet, so every other byte of it must be as written.
    uint8_t expected[RESULT_CHECKSUM_PACKET_SIZE];
    result_checksum_write_packet(expected, *checksum);
    return memcmp(payload.bytes, expected + PACKET_HEADER_SIZE, payload.size) == 0;
}

size_t notes_packet_size(const struct notes *notes)
{
    size_t size = PACKET_FRAMING_SIZE + SMALLEST_PAYLOAD;
    for (unsigned tag = 0; tag < NOTE_TAG_COUNT; tag++)
        if (notes->sections[tag].size > 0)
            size += SECTION_HEADER_SIZE + notes->sections[tag].size;
    return size;
}

uint8_t *notes_write_packet(uint8_t *to, const struct notes *notes, uint64_t other_inputs)
{
    struct notes_header header = notes->header;
    memcpy(header.magic, NOTES_OPENING, NOTES_MAGIC_SIZE);
    if (header.format_version == 0)
        header.format_version = NOTES_FORMAT_VERSION;

    size_t packet_size = notes_packet_size(notes);
    uint8_t *at = mempcpy(begin_single_blob_packet(to, PACKET_NOTES, packet_size), &header, sizeof header);
    for (unsigned tag = 0; tag < NOTE_TAG_COUNT; tag++) {
        struct span section = notes->sections[tag];
        if (section.size == 0)
            continue;
        at[0] = (uint8_t)tag;
        store_u32(at + 1, (uint32_t)section.size);
        at = mempcpy(at + SECTION_HEADER_SIZE, section.bytes, section.size);
    }
    at = mempcpy(at, NOTES_CLOSING, NOTES_MAGIC_SIZE);
    store_u64(at, other_inputs + checksum_share(to));
    return to + packet_size;
}

uint8_t *result_checksum_write_packet(uint8_t *to, uint64_t checksum)
{
    uint8_t *at = begin_single_blob_packet(to, PACKET_RESULT_CHECKSUM, RESULT_CHECKSUM_PACKET_SIZE);
    store_u64(mempcpy(at, RESULT_CHECKSUM_OPENING, NOTES_MAGIC_SIZE), checksum);
    return to + RESULT_CHECKSUM_PACKET_SIZE;
}

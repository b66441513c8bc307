#include "shared/collection/gzip_member.h"

#define ZLIB_CONST
#include <zlib.h>

enum {
    // Higher levels take much longer and gain little on collections.
    COMPRESSION_LEVEL = 3,
    MEMORY_LEVEL = 8,
};

// No time and no name, so equal contents give equal files. The only extra field, "JR", holds the 12 bytes that follow.
static const uint8_t fixed_header[] = {0x1f, 0x8b, 8, 4, 0, 0, 0, 0, 0, 3, 16, 0, 'J', 'R', 12, 0};

static void write_header(uint8_t header[MEMBER_HEADER_SIZE], struct member_sizes sizes)
{
    uint8_t *check = mempcpy(mempcpy(header, fixed_header, sizeof fixed_header), &sizes, sizeof sizes);
    store_u32(check, (uint32_t)crc32_z(0, header, (size_t)(check - header)));
}

bool member_parse_header(const uint8_t header[MEMBER_HEADER_SIZE], struct member_sizes *sizes)
{
    if (memcmp(header, fixed_header, sizeof fixed_header) != 0)
        return false;
    memcpy(sizes, header + sizeof fixed_header, sizeof *sizes);
    uint8_t expected[MEMBER_HEADER_SIZE];
    write_header(expected, *sizes);
    return memcmp(header, expected, sizeof expected) == 0 && sizes->plain <= MEMBER_PLAIN_LIMIT &&
           sizes->stored >= MEMBER_HEADER_SIZE + MEMBER_TRAILER_SIZE && sizes->stored <= 2 * MEMBER_PLAIN_LIMIT;
}

static bool append_member(const uint8_t *plain, uint32_t size, struct buffer *stored)
{
    z_stream deflater = {.next_in = plain, .avail_in = size};
    if (deflateInit2(&deflater, COMPRESSION_LEVEL, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        return false;
    deflater.avail_out = (uInt)deflateBound(&deflater, size);
    uint8_t *member = buffer_extend(stored, MEMBER_HEADER_SIZE + deflater.avail_out + MEMBER_TRAILER_SIZE);
    deflater.next_out = member + MEMBER_HEADER_SIZE;
    bool deflated = deflate(&deflater, Z_FINISH) == Z_STREAM_END;
    store_u32(deflater.next_out, (uint32_t)crc32_z(0, plain, size));
    store_u32(deflater.next_out + sizeof(uint32_t), size);
    write_header(member, (struct member_sizes){(uint32_t)(deflater.next_out - member) + MEMBER_TRAILER_SIZE, size});
    stored->size -= deflater.avail_out;
    deflateEnd(&deflater);
    return deflated;
}

bool members_deflate(struct span plain, struct buffer *stored)
{
    for (; plain.size > MEMBER_PLAIN_LIMIT; plain.size -= MEMBER_PLAIN_LIMIT, plain.bytes += MEMBER_PLAIN_LIMIT)
        if (!append_member(plain.bytes, MEMBER_PLAIN_LIMIT, stored))
            return false;
    return append_member(plain.bytes, (uint32_t)plain.size, stored);
}

enum member_fault member_inflate(struct span stored, struct buffer *plain)
{
    struct member_sizes sizes;
    z_stream inflater = {.next_in = stored.bytes, .avail_in = (uInt)stored.size};
    plain->size = 0;
    if (!member_parse_header(stored.bytes, &sizes) || inflateInit2(&inflater, MAX_WBITS + 16) != Z_OK)
        return MEMBER_CORRUPT;
    inflater.next_out = buffer_extend(plain, sizes.plain);
    inflater.avail_out = sizes.plain;
    int status = inflate(&inflater, Z_FINISH);
    plain->size -= inflater.avail_out;
    inflateEnd(&inflater);
    if (status == Z_STREAM_END && inflater.avail_in == 0 && inflater.avail_out == 0)
        return MEMBER_SOUND;
    return status == Z_BUF_ERROR && stored.size < sizes.stored ? MEMBER_CUT : MEMBER_CORRUPT;
}

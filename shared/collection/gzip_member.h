// The gzip members that jitrr writes. Each states its sizes in its header, so they can be found without inflating them.
#pragma once

#include <stdbool.h>

#include "shared/base/bytes.h"
#include "shared/support/buffer.h"

// Of any gzip member: the magic and the method.
#define GZIP_OPENING "\x1f\x8b\x08"

enum {
    GZIP_OPENING_SIZE = 3,
    MEMBER_HEADER_SIZE = 28,
    MEMBER_TRAILER_SIZE = 8,
    MEMBER_PLAIN_LIMIT = 2 << 20,
};

struct member_sizes {
    uint32_t stored; // with the header and the trailer
    uint32_t plain;
};

enum member_fault {
    MEMBER_SOUND,
    MEMBER_CUT,     // what was inflated is right
    MEMBER_CORRUPT, // what was inflated may be wrong
};

// False for any other header, and for a damaged one.
bool member_parse_header(const uint8_t header[MEMBER_HEADER_SIZE], struct member_sizes *sizes);
// Appends at least one member. False when memory runs out.
bool members_deflate(struct span plain, struct buffer *stored);
// `stored` starts with a header that parses. Replaces `plain` with as much as could be inflated.
enum member_fault member_inflate(struct span stored, struct buffer *plain);

// What each system has its own library for.
#pragma once

#include "shared/base/bytes.h"
#include "shared/support/buffer.h"

enum {
    DIGEST_SIZE_LIMIT = 64
};

// Each appends. UTF-16 is little-endian, and what is no character becomes "?".
void utf8_from_utf16(struct buffer *to, struct span text);
void utf16_from_utf8(struct buffer *to, struct span text);
// `to` has room for as many bytes as the text has. Returns how many it took, or 0 if the text is not Base64.
size_t bytes_from_base64(uint8_t *to, const char *text);
// `algorithm` is "MD5", "SHA1", "SHA256" or the like. Returns the digest's size, or 0.
size_t digest_compute(const char *algorithm, struct span bytes, uint8_t digest[DIGEST_SIZE_LIMIT]);

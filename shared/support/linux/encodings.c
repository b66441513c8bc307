#include "shared/support/encodings.h"

#include <iconv.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>

static void convert(struct buffer *to, const char *to_code, const char *from_code, struct span text)
{
    bool is_wide = strcmp(from_code, "UTF-8") != 0;
    iconv_t converter = iconv_open(to_code, from_code);
    size_t room = 2 * text.size;
    char *in = (char *)text.bytes;
    char *out = buffer_extend(to, room);
    while (text.size > 0 && iconv(converter, &in, &text.size, &out, &room) == SIZE_MAX) {
        size_t skipped = is_wide && text.size > 1 ? 2 : 1;
        size_t added = is_wide ? 1 : 2;
        out = mempcpy(out, "?", added);
        room -= added;
        in += skipped;
        text.size -= skipped;
    }
    iconv_close(converter);
    to->size -= room;
}

void utf8_from_utf16(struct buffer *to, struct span text)
{
    convert(to, "UTF-8", "UTF-16LE", text);
}

void utf16_from_utf8(struct buffer *to, struct span text)
{
    convert(to, "UTF-16LE", "UTF-8", text);
}

size_t bytes_from_base64(uint8_t *to, const char *text)
{
    size_t length = strlen(text);
    int size = EVP_DecodeBlock(to, (const uint8_t *)text, (int)length);
    return size > 0 ? (size_t)size - (text[length - 1] == '=') - (text[length - 2] == '=') : 0;
}

size_t digest_compute(const char *algorithm, struct span bytes, uint8_t digest[DIGEST_SIZE_LIMIT])
{
    size_t size;
    // The system's settings may be for another OpenSSL than the one that the dotnet tool carries.
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
    return EVP_Q_digest(NULL, algorithm, NULL, bytes.bytes, bytes.size, digest, &size) == 1 ? size : 0;
}

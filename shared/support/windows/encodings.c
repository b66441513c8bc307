#include "shared/support/encodings.h"

#include <base64.h>

#include "shared/base/windows/win32.h"

#include <bcrypt.h>

enum {
    REPLACEMENT_CHARACTER = 0xfffd
};

void utf8_from_utf16(struct buffer *to, struct span text)
{
    int count = (int)(text.size / 2);
    wchar_t *units = must_allocate((size_t)count, sizeof *units);
    memcpy(units, text.bytes, (size_t)count * sizeof *units);
    for (int i = 0; i < count; i++) {
        if (i + 1 < count && IS_SURROGATE_PAIR(units[i], units[i + 1]))
            i++;
        else if (IS_HIGH_SURROGATE(units[i]) || IS_LOW_SURROGATE(units[i]))
            units[i] = L'?';
    }
    int size = WideCharToMultiByte(CP_UTF8, 0, units, count, NULL, 0, NULL, NULL);
    WideCharToMultiByte(CP_UTF8, 0, units, count, buffer_extend(to, (size_t)size), size, NULL, NULL);
    buffer_append(to, "?", text.size % 2);
    free(units);
}

void utf16_from_utf8(struct buffer *to, struct span text)
{
    const char *bytes = (const char *)text.bytes;
    int size = (int)text.size;
    wchar_t *units = must_allocate(text.size, sizeof *units);
    bool is_valid = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes, size, NULL, 0) > 0;
    int count = MultiByteToWideChar(CP_UTF8, 0, bytes, size, units, size);
    for (int i = 0; i < count && !is_valid; i++)
        if (units[i] == REPLACEMENT_CHARACTER)
            units[i] = L'?';
    buffer_append(to, units, (size_t)count * sizeof *units);
    free(units);
}

size_t bytes_from_base64(uint8_t *to, const char *text)
{
    idx_t size = (idx_t)strlen(text);
    return base64_decode(text, size, (char *)to, &size) ? (size_t)size : 0;
}

size_t digest_compute(const char *algorithm, struct span bytes, uint8_t digest[DIGEST_SIZE_LIMIT])
{
    wchar_t name[sizeof "SHA256"];
    BCRYPT_ALG_HANDLE provider;
    if (MultiByteToWideChar(CP_UTF8, 0, algorithm, -1, name, COUNT_OF(name)) == 0 ||
        BCryptOpenAlgorithmProvider(&provider, name, NULL, 0) != 0)
        return 0;
    ULONG size, taken;
    bool is_done = BCryptGetProperty(provider, BCRYPT_HASH_LENGTH, (void *)&size, sizeof size, &taken, 0) == 0 &&
                   BCryptHash(provider, NULL, 0, (void *)bytes.bytes, (ULONG)bytes.size, digest, size) == 0;
    BCryptCloseAlgorithmProvider(provider, 0);
    return is_done ? size : 0;
}

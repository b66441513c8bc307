#include "tests/slots/exercise.h"

struct buffer transcript;
static uint64_t state;

void seed_values(uint64_t seed)
{
    state = seed;
}

uint64_t next_value(void)
{
    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return state ^ (state >> 29);
}

const char *next_string(void)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return letters + next_value() % (sizeof letters - 1);
}

const void *next_blob(void)
{
    static uint64_t words[256];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = (i + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return &words[next_value() % (COUNT_OF(words) - 16)];
}

void note_value(uint64_t value)
{
    buffer_append(&transcript, &value, sizeof value);
}

void note_bytes(const void *bytes, size_t size)
{
    note_value(size);
    buffer_append(&transcript, bytes, size);
}

void note_string(const char *text)
{
    note_bytes(text, text != NULL ? strlen(text) + 1 : 0);
}

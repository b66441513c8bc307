#include "replay/redact/edits.h"

#include <ctype.h>

#include "shared/support/text.h"

enum {
    SIGN_BIT = 0x80,
    FIRST_NON_ASCII = 0x80,
    SOME_NON_ASCII = 0xe9,
};

struct edit *edits_meet(struct edits *edits, enum edit_kind kind, struct span subject)
{
    struct identity key = hash_128(subject.bytes, subject.size);
    key.bytes[1] ^= (uint8_t)kind;
    struct edit **place = (struct edit **)digest_table_at(&edits->by_subject, key, sizeof(struct edit *));
    if (*place == NULL) {
        *place = LIST_ADD(edits->all) = must_allocate(1, sizeof **place);
        **place = (struct edit){.kind = kind, .number = ++edits->counts[kind]};
        buffer_append(&(*place)->subject, subject.bytes, subject.size);
    }
    (*place)->is_met = true;
    return *place;
}

void edits_keep(struct edits *edits, struct span text, const char *reason)
{
    struct edit *edit = edits_meet(edits, EDIT_NONE, text);
    if (edit->text.size == 0)
        text_append_safe(&edit->text, (const char *)text.bytes, text.size);
    edit->reason = reason;
}

void edits_free(struct edits *edits)
{
    LIST_EACH (edit, edits->all) {
        buffer_free(&(*edit)->text);
        buffer_free(&(*edit)->subject);
        free(*edit);
    }
    LIST_FREE(edits->all);
    free(edits->by_subject.slots);
}

static uint8_t choose(const struct edit *edit, size_t index, char first, char last)
{
    if (index < edit->shared_size)
        edit = edit->model;
    uint64_t chance = hash_pair((uint64_t)edit->number << 16 | edit->kind << 8 | edit->attempt, index);
    return (uint8_t)((uint64_t)first + chance % (uint64_t)(last - first + 1));
}

// Letters make neither a NaN nor bad UTF-8. The later attempts keep zeros, which text in UTF-16 needs.
void edit_fill_value(const struct edit *edit, uint8_t *bytes, size_t size)
{
    bool is_number = size <= sizeof(uint64_t);
    uint8_t extension = bytes[size - 1] == UINT8_MAX ? UINT8_MAX : 0;
    while (is_number && size > 1 && bytes[size - 1] == extension)
        size--;
    uint8_t sign = is_number ? bytes[size - 1] & SIGN_BIT : 0;
    for (size_t i = 0; i < size; i++)
        if (i == 0 || bytes[i] != 0 || edit->attempt < VALUE_ATTEMPTS / 2)
            bytes[i] = choose(edit, i, 'a', 'z');
    bytes[size - 1] |= sign;
}

// A comparison that ignores case has other code for what is no letter, and for what is not ASCII.
uint16_t edit_character(const struct edit *edit, uint16_t original, size_t index)
{
    if (edit->attempt == 0 || (original < FIRST_NON_ASCII && isalpha(original)))
        return choose(edit, index, 'a', 'z');
    return original < FIRST_NON_ASCII ? choose(edit, index, '0', '9') : SOME_NON_ASCII;
}

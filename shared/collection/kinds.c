#include "shared/collection/kinds.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

#include "shared/collection/samples.h"
#include "shared/support/memory.h"

enum {
    FIRST_SLOT_BITS = 10
};

static uint64_t hash_note(const struct notes *notes, enum note_tag tag)
{
    return hash_64(notes_text(notes, tag), notes->sections[tag].size);
}

static struct identity key_of(const struct context *context, const struct merge_options *options)
{
    struct identity key;
    const struct notes *notes = &context->notes;
    const struct notes_header *header = &notes->header;
    // A compile that crashed or failed is evidence, so only its very like may stand for it.
    bool succeeded = header->ending == ENDING_RETURNED && header->result_code == 0;
    if (succeeded && options->key != NULL && options->key(context, &key))
        return key;
    if (!context->has_notes)
        return context_identity(context);
    uint64_t facts[] = {load_u64(header->interface_guid.bytes), header->ending, header->result_code, 0, 0, 0, 0};
    uint64_t *particulars = &facts[3];
    if (succeeded && options->dedup == DEDUP_LOOSE && notes_text(notes, NOTE_METHOD_NAME)[0] != '\0') {
        particulars[0] = hash_note(notes, NOTE_METHOD_NAME);
        particulars[1] = hash_note(notes, NOTE_ASSEMBLY);
        particulars[2] = header->il_hash;
        particulars[3] = header->tier;
    } else {
        memcpy(particulars, &header->identity, sizeof header->identity);
    }
    return hash_128(facts, sizeof facts);
}

static size_t slot_count(const struct kinds *kinds)
{
    return kinds->slots ? (size_t)1 << kinds->slot_bits : 0;
}

static struct kind *slot_for(const struct kinds *kinds, const struct identity *key)
{
    size_t at = (size_t)((load_u64(key->bytes) * kinds->multiplier) >> (64 - kinds->slot_bits));
    while (kinds->slots[at].kept != 0 && memcmp(&kinds->slots[at].key, key, sizeof *key) != 0)
        at = (at + 1) & (slot_count(kinds) - 1);
    return &kinds->slots[at];
}

static void grow(struct kinds *kinds)
{
    struct kinds old = *kinds;
    // Random, so that no collection can be made to fill one run of slots.
    uint64_t random = UINT64_C(0x9e3779b97f4a7c15);
    TEMP_FAILURE_RETRY(getrandom(&random, sizeof random, GRND_NONBLOCK));
    kinds->multiplier = old.slots ? old.multiplier : random | 1;
    kinds->slot_bits = old.slots ? old.slot_bits + 1 : FIRST_SLOT_BITS;
    kinds->slots = must_allocate((size_t)1 << kinds->slot_bits, sizeof *kinds->slots);
    for (size_t i = 0; i < slot_count(&old); i++)
        if (old.slots[i].kept != 0)
            *slot_for(kinds, &old.slots[i].key) = old.slots[i];
    free(old.slots);
}

struct kind *kinds_find(struct kinds *kinds, const struct context *context, const struct merge_options *options)
{
    if (kinds->slots == NULL || kinds->count >= slot_count(kinds) / 4 * 3)
        grow(kinds);
    struct identity key = key_of(context, options);
    struct kind *kind = slot_for(kinds, &key);
    if (kind->kept == 0) {
        kind->key = key;
        kinds->count++;
    }
    return kind;
}

void kind_add_samples(struct kind *kind, struct span samples)
{
    if (samples.size == 0)
        return;
    if (kind->samples == NULL)
        kind->samples = must_allocate(1, sizeof *kind->samples);
    samples_combine(kind->samples, samples);
}

void kinds_free(struct kinds *kinds)
{
    for (size_t i = 0; i < slot_count(kinds); i++) {
        if (kinds->slots[i].samples != NULL)
            buffer_free(kinds->slots[i].samples);
        free(kinds->slots[i].samples);
    }
    free(kinds->slots);
    *kinds = (struct kinds){0};
}

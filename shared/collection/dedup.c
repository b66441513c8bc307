// Which contexts count as the same.
#include "shared/collection/merge.h"
#include "shared/collection/old_identity.h"

static uint64_t hash_note(const struct notes *notes, enum note_tag tag)
{
    return hash_64(notes_text(notes, tag), notes->sections[tag].size);
}

struct identity dedup_key(const struct context *context, const struct merge_options *options)
{
    struct identity key;
    const struct notes *notes = &context->notes;
    const struct notes_header *header = &notes->header;
    // A compile that crashed or failed is evidence, so only its very like may stand for it.
    bool succeeded = header->ending == ENDING_RETURNED && header->result_code == 0;
    // So is a list of the methods that could not be compiled, which no other context has.
    uint64_t list =
        context->has_notes && notes->sections[NOTE_UNCOMPILED].size > 0 ? hash_note(notes, NOTE_UNCOMPILED) : 0;
    if (succeeded && list == 0 && options->key != NULL && options->key(context, &key))
        return key;
    if (!context->has_notes)
        return context_identity(context);
    uint64_t facts[] = {load_u64(header->interface_guid.bytes), header->ending, header->result_code, list, 0, 0, 0, 0};
    uint64_t *particulars = &facts[4];
    if (succeeded && options->dedup == DEDUP_LOOSE && notes_text(notes, NOTE_METHOD_NAME)[0] != '\0') {
        particulars[0] = hash_note(notes, NOTE_METHOD_NAME);
        particulars[1] = hash_note(notes, NOTE_ASSEMBLY);
        particulars[2] = header->il_hash;
        particulars[3] = header->tier;
    } else {
        memcpy(particulars, &header->identity, sizeof header->identity);
        particulars[2] = identity_omissions(context);
    }
    return hash_128(facts, sizeof facts);
}

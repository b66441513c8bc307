// What changed in the IL and the attributes of each paired method, for the causes of other methods' changes.
#include "replay/compare/builds/recordings.h"

// In the diff's IL, or its start if only names, variables or branches changed.
static uint32_t find_first_change(const struct outline *base, const struct outline *diff)
{
    uint32_t at = 0;
    LIST_EACH (op, diff->ops) {
        while (at < base->ops.count && base->ops.items[at].hash == 0)
            at++;
        if (op->hash != 0 && (at == base->ops.count || base->ops.items[at++].hash != op->hash))
            return op->offset;
    }
    return 0;
}

// Optimised code need not look at every token, so only those count that both have names for.
bool is_edited(const struct method_entry *diff)
{
    const struct outline *base = &diff->partner->outline;
    bool differs = diff->is_rebuilt && (base->il_hash != diff->outline.il_hash ||
                                        ((base->flags ^ diff->outline.flags) & ~(uint32_t)EDIT_FORBIDS_INLINE) != 0);
    uint32_t at = 0;
    LIST_EACH (own, diff->outline.references) {
        while (at < base->references.count && base->references.items[at].place < own->place)
            at++;
        differs = differs || (at < base->references.count && base->references.items[at].place == own->place &&
                              mark_of(base->references.items[at].mention->name, NULL).whole !=
                                  mark_of(own->mention->name, NULL).whole);
    }
    return differs;
}

void note_edits(struct circumstances *circumstances, const struct catalog *catalog)
{
    for (size_t i = 0; i < catalog->methods.count; i++) {
        const struct method_entry *diff = catalog->methods.rows[i]->value;
        const struct method_entry *base = diff->partner;
        if (base == NULL || !diff->is_rebuilt)
            continue;
        struct edit edit = {
            .name = diff->name,
            .definition = {0, diff->token, diff->module, diff->assembly, diff->signature},
            .has_other_il = base->outline.il_hash != diff->outline.il_hash,
            .il_sizes = {base->outline.il_size, diff->outline.il_size},
            .flags = {base->outline.flags, diff->outline.flags},
            .first_change = find_first_change(&base->outline, &diff->outline),
        };
        if (edit.has_other_il || base->outline.flags != diff->outline.flags)
            circumstances_add_edit(circumstances, &edit);
        if (base->outline.subjects_hash != diff->outline.subjects_hash)
            circumstances_add_other_subjects(circumstances, diff->signature);
    }
}

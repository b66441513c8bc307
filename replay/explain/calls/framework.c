#include "replay/explain/calls/framework.h"

#include <stdlib.h>

#include "shared/base/system.h"

// Takes the next one off `records`.
static const struct framework_record *next_record(struct span *records)
{
    const struct framework_record *record = (const void *)records->bytes;
    if (records->size < sizeof *record || record->size > records->size - sizeof *record)
        return NULL;
    *records =
        (struct span){records->bytes + sizeof *record + record->size, records->size - sizeof *record - record->size};
    return record;
}

// False if it has that method already.
static bool note_place(struct framework *framework, const struct framework_record *record, size_t offset)
{
    uint64_t *place = digest_table_at_number(&framework->places, record->key, sizeof *place);
    if (*place != 0)
        return false;
    *place = offset + 1;
    LIST_ADD(framework->recorded_keys) = record->recorded_key;
    return true;
}

void framework_take_saved(struct framework *framework, struct span records, size_t mapped_size)
{
    framework->saved = records;
    framework->saved_size = mapped_size;
    for (const struct framework_record *record; (record = next_record(&records)) != NULL;)
        note_place(framework, record, (size_t)((const uint8_t *)record - framework->saved.bytes));
}

void framework_add_records(struct framework *framework, struct span records)
{
    for (const struct framework_record *record; (record = next_record(&records)) != NULL;)
        if (note_place(framework, record, framework->saved.size + framework->added.size))
            buffer_append(&framework->added, record, sizeof *record + record->size);
}

struct span framework_find(struct framework *framework, uint64_t key)
{
    uint64_t place = *(uint64_t *)digest_table_at_number(&framework->places, key, sizeof place);
    if (place-- == 0)
        return (struct span){0};
    const struct framework_record *record =
        (const void *)(place < framework->saved.size ? framework->saved.bytes + place
                                                     : framework->added.bytes + (place - framework->saved.size));
    return (struct span){(const uint8_t *)(record + 1), record->size};
}

void framework_free(struct framework *framework)
{
    if (framework->saved_size > 0)
        file_unmap((struct span){framework->saved.bytes, framework->saved_size});
    buffer_free(&framework->added);
    free(framework->places.slots);
    LIST_FREE(framework->recorded_keys);
    *framework = (struct framework){0};
}

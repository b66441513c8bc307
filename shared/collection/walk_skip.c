// Passes a context by its header and its closing alone.
#include "shared/collection/walk.h"
#include "shared/support/files.h"

bool walk_skip(struct walk *walk, struct entry *entry)
{
    struct scanner *scanner = &walk->scanner;
    const struct input *input = &walk->inputs->items[walk->current];
    // A .mc file may have samples beside it, and damage is the scanner's business.
    if (!walk->is_open || walk->options.selection->has_numbers || input->kind != INPUT_FILE ||
        scanner->gunzip != NULL || path_ends_with(input->path, ".mc") || walk->losses.damage_number != 0)
        return false;
    uint64_t offset = scanner_offset(scanner);
    uint8_t *header = walk->next_header;
    if (walk->bytes_before + offset >= walk->part_end ||
        !(walk->has_skipped || file_read_at(scanner->stream.file, header, CONTEXT_HEADER_SIZE, offset)))
        return false;
    const size_t mark = strlen(CONTEXT_CLOSING);
    uint64_t size = (uint64_t)load_u32(header + mark) + CONTEXT_FRAMING_SIZE;
    uint8_t joint[CONTEXT_FRAMING_SIZE]; // its closing, and the header of the next
    if (memcmp(header, CONTEXT_OPENING, mark) != 0 || size > CONTEXT_SIZE_LIMIT ||
        !file_read_at(scanner->stream.file, joint, sizeof joint, offset + size - mark) ||
        memcmp(joint, CONTEXT_CLOSING CONTEXT_OPENING, 2 * mark) != 0)
        return false;
    memcpy(header, joint + mark, CONTEXT_HEADER_SIZE);
    scanner_seek(scanner, offset + size);
    entry->context.size = size;
    entry->number = ++walk->passed;
    entry->count = 1;
    entry->input = input;
    entry->offset = offset;
    losses_note(&walk->losses, SCAN_CONTEXT, entry->number - walk->numbers_before, offset);
    return walk->has_skipped = true;
}

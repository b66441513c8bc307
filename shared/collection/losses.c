#include "shared/collection/losses.h"

#include <inttypes.h>

void losses_note(struct losses *losses, enum scan_result result, uint64_t number, uint64_t offset)
{
    if (result == SCAN_CONTEXT) {
        losses->whole++;
        losses->last_whole = number;
    } else if (result == SCAN_DAMAGED) {
        losses->in_damage = true;
        losses->damage_number = number;
        losses->damage_offset = offset;
    }
}

static void open_index(struct index *index, const struct input *input)
{
    char *path = input->kind == INPUT_FILE ? index_find(input->path) : NULL;
    *index = (struct index){.file = -1};
    if (path != NULL)
        index_open(index, path, &(struct error){0});
    free(path);
}

uint64_t losses_resume(struct losses *losses, struct scanner *scanner, uint64_t offset)
{
    if (losses->in_damage) {
        losses->in_damage = false;
        uint64_t size = offset > losses->damage_offset ? offset - losses->damage_offset : 0;
        losses->bytes += size;
        if (losses->doubt_number == 0 && !scanner_lost_one_context(scanner, size)) {
            if (!losses->ever_in_doubt)
                open_index(&losses->index, scanner->stream.input);
            losses->ever_in_doubt = true;
            losses->doubt_number = losses->damage_number;
            losses->doubt_offset = losses->damage_offset;
        }
    }
    uint64_t number = losses->doubt_number != 0 ? index_number_at(&losses->index, offset) : 0;
    if (number <= losses->last_whole)
        return 0;
    losses->doubt_number = 0;
    return number;
}

uint64_t losses_end(struct losses *losses)
{
    if (losses->doubt_number == 0 || losses->index.count < losses->last_whole ||
        index_number_at(&losses->index, losses->doubt_offset) != losses->doubt_number)
        return 0;
    losses->doubt_number = 0;
    return (uint64_t)losses->index.count + 1;
}

void losses_report(const struct losses *losses, const struct scanner *scanner, uint64_t count, warning_handler *warn)
{
    if (!losses->ever_in_doubt)
        return;
    struct buffer text = {0};
    buffer_printf(&text, "%s: the damage cost %" PRIu64 " bytes", scanner->stream.input->name, losses->bytes);
    uint64_t skipped = scanner->gunzip != NULL ? gunzip_skipped(scanner->gunzip) : 0;
    if (skipped > 0)
        buffer_printf(&text, ", and %" PRIu64 " compressed bytes that could not be inflated", skipped);
    if (losses->doubt_number == 0)
        buffer_printf(&text, ": %" PRIu64 " of its %" PRIu64 " contexts", count - losses->whole, count);
    else
        buffer_printf(&text, "; how many contexts that was is not known, so the numbers after it may have moved");
    collection_warn(warn, "%s", buffer_text(&text));
    buffer_free(&text);
}

void losses_free(struct losses *losses)
{
    if (losses->ever_in_doubt)
        index_close(&losses->index);
    *losses = (struct losses){0};
}

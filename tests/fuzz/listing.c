// Each input is read as a JIT's listing, whose flow and constants are then worked out, and made stable.
#include "replay/explain/code/block_moves.h"
#include "replay/explain/code/stable.h"
#include "tests/fuzz/target.h"

uint64_t fuzz_instructions_read;

void fuzz_listing(struct span input)
{
    static struct listing listing;
    char *text = memcpy(must_allocate(input.size + 1, 1), input.bytes, input.size);
    listing_read(&listing, text, input.size % 2);
    fuzz_instructions_read += listing.instructions.count;
    for (uint32_t i = 0; i < listing.instructions.count; i++) {
        listing_result(&listing, i);
        listing_first_argument(&listing, i);
        listing_call_address(&listing, i);
    }
    static struct block_moves moves;
    LIST(const char *) helpers = {0};
    LIST_EACH (it, listing.instructions)
        LIST_ADD(helpers) = starts_with(it->operands, HELPER_PREFIX) ? it->operands + strlen(HELPER_PREFIX) : "";
    uint32_t *statements = must_allocate((size_t)listing.instructions.count + 1, sizeof *statements);
    block_moves_find(&moves, &listing, statements, helpers.items);
    free(statements);
    LIST_FREE(helpers);
    LIST(struct site) calls = {0};
    LIST_EACH (line, listing.lines) {
        if (instruction_calls(&line->code)) {
            line->site = calls.count;
            LIST_ADD(calls) = (struct site){SITE_CALL, .name = "A:B()", .handle = 1, .dispatch = line->site % 3};
        }
    }
    struct explanation explanation = {
        .frames = &(struct frame){.name = "A:M()"},
        .frame_count = 1,
        .sites = calls.items,
        .site_count = calls.count,
        .lines = listing.lines.items,
        .line_count = listing.lines.count,
    };
    struct buffer stable = {0};
    if (listing.lines.count > 0)
        stable_listing_append(&stable, &explanation,
                              &(struct context){.notes.header.interface_guid = layout_default()->guid}, true);
    buffer_free(&stable);
    LIST_FREE(calls);
    free(text);
}

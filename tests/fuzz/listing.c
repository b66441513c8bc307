// Each input is read as a JIT's listing, whose flow and constants are then worked out, and made stable.
#include "replay/explain/analysis.h"
#include "replay/explain/code/stable.h"
#include "tests/fuzz/target.h"

uint64_t fuzz_instructions_read;

void fuzz_listing(struct span input)
{
    static const struct context context;
    static const struct compilation compilation;
    static struct analysis analysis = {.compilation = &compilation};
    struct listing *listing = &analysis.listing;
    char *text = memcpy(must_allocate(input.size + 1, 1), input.bytes, input.size);
    listing_read(listing, text, input.size % 2);
    fuzz_instructions_read += listing->instructions.count;
    for (uint32_t i = 0; i < listing->instructions.count; i++) {
        listing_result(listing, i);
        listing_first_argument(listing, i);
        listing_call_address(listing, i);
    }
    static struct block_moves moves;
    LIST(const char *) helpers = {0};
    LIST_EACH (it, listing->instructions)
        LIST_ADD(helpers) = starts_with(it->operands, HELPER_PREFIX) ? it->operands + strlen(HELPER_PREFIX) : "";
    uint32_t *statements = must_allocate((size_t)listing->instructions.count + 1, sizeof *statements);
    block_moves_find(&moves, listing, statements, helpers.items);
    free(statements);
    LIST_FREE(helpers);
    analysis.sites.count = 0;
    uint32_t instruction = 0;
    LIST_EACH (line, listing->lines) {
        if (instruction_calls(&line->code)) {
            line->site = analysis.sites.count;
            LIST_ADD(analysis.sites) = (struct site){SITE_CALL, .instruction = instruction, .name = "A:B()",
                                                     .handle = 1, .dispatch = line->site % 3};
        }
        instruction += line->kind == LINE_INSTRUCTION;
    }
    handles_open(&analysis.handles, layout_default(), &context);
    struct explanation explanation = {
        .frames = &(struct frame){.name = "A:M()"},
        .frame_count = 1,
        .lines = listing->lines.items,
        .line_count = listing->lines.count,
        .handlers = analysis_name_lines(&analysis),
    };
    struct buffer stable = {0};
    for (int with_comments = 0; listing->lines.count > 0 && with_comments <= 1; with_comments++)
        stable_listing_append(&stable, &explanation, &context, with_comments);
    buffer_free(&stable);
    free(text);
}

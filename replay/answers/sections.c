#include "replay/answers/sections.h"

#include "shared/interface/contents.h"

enum {
    // ECMA-335 gives a method's clauses a 24-bit size.
    LARGEST_EH_COUNT = (1 << 24) / sizeof(struct eh_clause)
};

enum block code_blocks_find(const struct code_blocks *blocks, uint64_t address)
{
    enum block block = BLOCK_HOT;
    while (block < BLOCK_COUNT && address - blocks->addresses[block] >= blocks->sizes[block])
        block++;
    return block;
}

static void empty_sections(struct compilation *compilation)
{
    for (size_t i = 0; i < SECTION_COUNT; i++)
        compilation->sections[i].size = 0;
}

void compilation_reset(struct compilation *compilation)
{
    compilation->outcome = COMPILE_OK;
    compilation->asserted = false;
    compilation->missing_query = NULL;
    compilation->tier = TIER_UNKNOWN;
    compilation->il_size = compilation->code_size = 0;
    compilation->message.size = compilation->metrics.size = compilation->printed.size = 0;
    empty_sections(compilation);
}

void sections_set_result(struct compilation *compilation, enum recorded_ending ending, uint32_t result_code,
                         uint32_t code_size)
{
    bool made_code = ending == ENDING_RETURNED && result_code == 0;
    if (!made_code)
        empty_sections(compilation);
    compilation->code_size = made_code ? code_size : 0;
    const uint32_t result[] = {ending, ending == ENDING_RETURNED ? result_code : 0};
    buffer_append(&compilation->sections[SECTION_RESULT], result, sizeof result);
    // The block can be longer than the code in it.
    buffer_append(&compilation->sections[SECTION_CODE], &compilation->code_size, made_code ? sizeof code_size : 0);
}

// An address in the method's own blocks becomes an offset, with the block's number where no address has bits.
static uint64_t relative_address(const struct code_blocks *blocks, uint64_t address)
{
    enum block block = code_blocks_find(blocks, address);
    return block == BLOCK_COUNT ? address : (uint64_t)(block + 1) << 60 | (address - blocks->addresses[block]);
}

void sections_add_relocation(struct compilation *compilation, const struct code_blocks *blocks,
                             const struct record_relocation_value *relocation)
{
    struct record_relocation_value relative = {relative_address(blocks, relocation->location),
                                               relative_address(blocks, relocation->target), relocation->type,
                                               relocation->delta};
    buffer_append(&compilation->sections[SECTION_RELOCATIONS], &relative, sizeof relative);
}

void sections_add_unwind_info(struct compilation *compilation, const struct alloc_unwind_info_value *info,
                              const uint8_t *block)
{
    struct buffer *section = &compilation->sections[SECTION_UNWIND_INFO];
    const uint32_t header[] = {info->cold_code != 0, info->start, info->end, info->function_kind, info->size};
    buffer_append(section, header, sizeof header);
    buffer_append(section, block, block != NULL ? info->size : 0);
}

void sections_set_eh_count(struct compilation *compilation, uint32_t count)
{
    struct buffer *section = &compilation->sections[SECTION_EH_CLAUSES];
    size_t size = (count < LARGEST_EH_COUNT ? count : LARGEST_EH_COUNT) * sizeof(struct eh_clause);
    section->size = 0;
    memset(buffer_extend(section, size), 0, size);
}

void sections_set_eh_clause(struct compilation *compilation, uint32_t index, const void *clause)
{
    struct buffer *section = &compilation->sections[SECTION_EH_CLAUSES];
    if (index < section->size / sizeof(struct eh_clause))
        memcpy(section->bytes + index * sizeof(struct eh_clause), clause, sizeof(struct eh_clause));
    else
        buffer_append(section, clause, sizeof(struct eh_clause));
}

void sections_set_debug_info(struct compilation *compilation, struct span boundaries, struct span variables)
{
    struct buffer *section = &compilation->sections[SECTION_DEBUG_INFO];
    buffer_append(section, &boundaries.size, sizeof boundaries.size);
    buffer_append(section, boundaries.bytes, boundaries.size);
    buffer_append(section, variables.bytes, variables.size);
    native_variables_clear_garbage(section->bytes + section->size - variables.size,
                                   variables.size / sizeof(struct native_variable));
}

unsigned compilation_differences(const struct compilation *left, const struct compilation *right)
{
    unsigned differences = 0;
    for (unsigned i = 0; i < SECTION_COUNT; i++) {
        const struct buffer *ours = &left->sections[i];
        const struct buffer *theirs = &right->sections[i];
        if (ours->size != theirs->size || (ours->size > 0 && memcmp(ours->bytes, theirs->bytes, ours->size) != 0))
            differences |= 1U << i;
    }
    return differences;
}

void compilation_free(struct compilation *compilation)
{
    for (size_t i = 0; i < SECTION_COUNT; i++)
        buffer_free(&compilation->sections[i]);
    buffer_free(&compilation->message);
    buffer_free(&compilation->metrics);
    buffer_free(&compilation->printed);
}

const char *section_name(enum section section)
{
    static const char *const names[SECTION_COUNT] = {
        [SECTION_RESULT] = "result",         [SECTION_CODE] = "code",
        [SECTION_DATA] = "read-only data",   [SECTION_RELOCATIONS] = "relocations",
        [SECTION_GC_INFO] = "GC info",       [SECTION_UNWIND_INFO] = "unwind info",
        [SECTION_EH_CLAUSES] = "EH clauses", [SECTION_PATCHPOINTS] = "patchpoints",
        [SECTION_DEBUG_INFO] = "debug info",
    };
    return names[section];
}

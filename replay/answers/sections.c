// A compilation's sections.
#include "replay/answers/replay.h"

// ECMA-335 gives a method's clauses a 24-bit size.
#define LARGEST_EH_SIZE ((size_t)1 << 24)

static void empty_sections(struct compilation *compilation)
{
    for (size_t i = 0; i < SECTION_COUNT; i++)
        compilation->sections[i].size = 0;
}

void compilation_reset(struct compilation *compilation)
{
    compilation->outcome = COMPILE_OK;
    compilation->asserted = compilation->guard_moved_code = false;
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
static uint64_t relative_address(const struct code_extents *extents, uint64_t address)
{
    for (uint64_t kind = BLOCK_HOT; kind < BLOCK_KIND_COUNT; kind++)
        if (address - extents->addresses[kind] < extents->sizes[kind])
            return (kind + 1) << 60 | (address - extents->addresses[kind]);
    return address;
}

void sections_add_relocation(struct compilation *compilation, const struct code_extents *extents,
                             struct relocation relocation)
{
    relocation.location = relative_address(extents, relocation.location);
    relocation.target = relative_address(extents, relocation.target);
    buffer_append(&compilation->sections[SECTION_RELOCATIONS], &relocation, sizeof relocation);
}

void sections_set_eh_count(struct compilation *compilation, uint32_t count, size_t clause_size)
{
    struct buffer *section = &compilation->sections[SECTION_EH_CLAUSES];
    size_t size = count * clause_size < LARGEST_EH_SIZE ? count * clause_size : LARGEST_EH_SIZE;
    section->size = 0;
    memset(buffer_extend(section, size), 0, size);
}

void sections_set_eh_clause(struct compilation *compilation, uint32_t index, const void *clause, size_t clause_size)
{
    struct buffer *section = &compilation->sections[SECTION_EH_CLAUSES];
    if (index < section->size / clause_size)
        memcpy(section->bytes + index * clause_size, clause, clause_size);
    else
        buffer_append(section, clause, clause_size);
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
    buffer_free(&compilation->payload);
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

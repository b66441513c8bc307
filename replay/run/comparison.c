#include "replay/run/comparison.h"

#include "shared/support/text.h"

struct packed_numbers {
    uint64_t context;
    uint64_t base_context;
    uint32_t samples_size;
    uint32_t context_size;
    uint32_t tier;
    uint32_t sections;
    uint32_t status[SIDE_COUNT];
    uint32_t code_size[SIDE_COUNT];
};

const char *side_name(enum side side)
{
    return side == SIDE_BASE ? "base" : "diff";
}

bool comparison_changes_code(const struct comparison *comparison)
{
    return (comparison->sections & ~(1U << SECTION_DEBUG_INFO)) != 0;
}

enum side comparison_blame(const struct comparison *comparison)
{
    enum side_status base = comparison->sides[SIDE_BASE].status;
    bool is_base =
        base == STATUS_FAILED || (base == STATUS_MISSING && comparison->sides[SIDE_DIFF].status != STATUS_FAILED);
    return is_base ? SIDE_BASE : SIDE_DIFF;
}

void sections_append(struct buffer *text, unsigned sections)
{
    for (enum section section = 0; section < SECTION_COUNT; section++) {
        if (sections & 1U << section)
            buffer_printf(text, "%s%s", section_name(section), sections >> section > 1 ? ", " : "");
    }
}

static void pack_text(struct buffer *packed, const char *text)
{
    if (text != NULL)
        text_append_safe(packed, text, strlen(text));
    buffer_append(packed, "", 1);
}

// An empty name ends them.
static void pack_metrics(struct buffer *packed, struct span metrics)
{
    const char *name;
    const char *value;
    while (text_take_pair(&metrics, &name, &value)) {
        if (name[0] != '\0') {
            pack_text(packed, name);
            pack_text(packed, value);
        }
    }
    pack_text(packed, "");
}

void comparison_pack(const struct comparison *comparison, struct buffer *packed)
{
    const struct side_outcome *sides = comparison->sides;
    struct packed_numbers numbers = {
        .context = comparison->context,
        .base_context = comparison->base_context,
        .samples_size = (uint32_t)comparison->samples.size,
        .context_size = comparison->context_size,
        .tier = comparison->tier < TIER_COUNT ? comparison->tier : TIER_UNKNOWN,
        .sections = comparison->sections,
        .status = {sides[SIDE_BASE].status, sides[SIDE_DIFF].status},
        .code_size = {sides[SIDE_BASE].code_size, sides[SIDE_DIFF].code_size},
    };
    buffer_append(packed, &numbers, sizeof numbers);
    buffer_append(packed, comparison->samples.bytes, comparison->samples.size);
    pack_text(packed, comparison->name);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        pack_text(packed, sides[side].query);
        pack_text(packed, sides[side].message);
        pack_metrics(packed, sides[side].metrics);
    }
}

static bool take_metrics(struct span *packed, struct span *metrics)
{
    *metrics = (struct span){packed->bytes, 0};
    const char *text;
    while (text_take(packed, &text)) {
        if (text[0] == '\0')
            return true;
        if (!text_take(packed, &text))
            return false;
        metrics->size = (size_t)(packed->bytes - metrics->bytes);
    }
    return false;
}

bool comparison_unpack(struct span *packed, struct comparison *comparison)
{
    struct packed_numbers numbers;
    if (packed->size < sizeof numbers)
        return false;
    memcpy(&numbers, packed->bytes, sizeof numbers);
    size_t texts_offset = sizeof numbers + numbers.samples_size;
    if (packed->size < texts_offset)
        return false;
    *comparison = (struct comparison){
        .context = numbers.context,
        .base_context = numbers.base_context,
        .context_size = numbers.context_size,
        .tier = (enum tier)numbers.tier,
        .samples = {packed->bytes + sizeof numbers, numbers.samples_size},
        .sections = numbers.sections,
    };
    *packed = (struct span){packed->bytes + texts_offset, packed->size - texts_offset};
    if (numbers.tier >= TIER_COUNT || !text_take(packed, &comparison->name))
        return false;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct side_outcome *outcome = &comparison->sides[side];
        outcome->status = (enum side_status)numbers.status[side];
        outcome->code_size = numbers.code_size[side];
        if (numbers.status[side] >= STATUS_COUNT || !text_take(packed, &outcome->query) ||
            !text_take(packed, &outcome->message) || !take_metrics(packed, &outcome->metrics))
            return false;
    }
    return true;
}

bool comparison_read(const struct spool *spool, struct spooled place, struct buffer *storage,
                     struct comparison *comparison, struct error *error)
{
    return spool_read(spool, place, storage, error) &&
           (comparison_unpack(&(struct span){storage->bytes, storage->size}, comparison) ||
            error_set(error, "a temporary file was damaged"));
}

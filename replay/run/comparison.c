#include "replay/run/comparison.h"

#include "shared/support/list.h"
#include "shared/support/text.h"

// Each struct starts with its numbers, which are packed as they are.
#define COMPARISON_NUMBERS offsetof(struct comparison, samples)
#define OUTCOME_NUMBERS offsetof(struct side_outcome, query)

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

void span_pack(struct span bytes, struct buffer *packed)
{
    buffer_append(packed, &bytes.size, sizeof bytes.size);
    buffer_append(packed, bytes.bytes, bytes.size);
}

bool span_unpack(struct span *packed, struct span *bytes)
{
    if (!span_take(packed, &bytes->size, sizeof bytes->size) || bytes->size > packed->size)
        return false;
    bytes->bytes = packed->bytes;
    *packed = (struct span){packed->bytes + bytes->size, packed->size - bytes->size};
    return true;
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
    buffer_append(packed, comparison, COMPARISON_NUMBERS);
    span_pack(comparison->samples, packed);
    pack_text(packed, comparison->name);
    for (const struct side_outcome *side = comparison->sides; side < comparison->sides + SIDE_COUNT; side++) {
        buffer_append(packed, side, OUTCOME_NUMBERS);
        pack_text(packed, side->query);
        pack_text(packed, side->message);
        pack_metrics(packed, side->metrics);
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
    if (!span_take(packed, comparison, COMPARISON_NUMBERS) || !span_unpack(packed, &comparison->samples) ||
        !text_take(packed, &comparison->name))
        return false;
    // A later version's recording may have more tiers.
    comparison->tier = comparison->tier < TIER_COUNT ? comparison->tier : TIER_UNKNOWN;
    for (struct side_outcome *side = comparison->sides; side < comparison->sides + SIDE_COUNT; side++) {
        if (!span_take(packed, side, OUTCOME_NUMBERS) || side->status >= STATUS_COUNT ||
            !text_take(packed, &side->query) || !text_take(packed, &side->message) ||
            !take_metrics(packed, &side->metrics))
            return false;
    }
    return true;
}

int by_context(const void *left, const void *right)
{
    return ORDER(load_u64(left), load_u64(right));
}

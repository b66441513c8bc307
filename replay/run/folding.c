#include "replay/run/folding.h"

#include "shared/base/system.h"
#include "shared/format/method_name.h"
#include "shared/format/origin.h"

enum {
    // In units of the last place.
    LARGEST_ROUNDING = 4,
    // That a double has beyond a float. They are zeros in one that was widened.
    EXTRA_BITS = 29,
};

static bool calls_math(const struct notes *notes)
{
    struct span names = notes->sections[NOTE_METHOD_NAMES];
    uint64_t method;
    for (struct method_name name; method_names_next(&names, &method, &name);)
        if (strncmp(name.text, "System.Math:", strlen("System.Math:")) == 0 ||
            strncmp(name.text, "System.MathF:", strlen("System.MathF:")) == 0)
            return true;
    return false;
}

// Whether they are nearly the same float or double, or both NaN, whose sign is the library's choice.
static bool are_alike(const uint8_t *left, const uint8_t *right, size_t size)
{
    uint64_t one = 0, other = 0;
    memcpy(&one, left, size);
    memcpy(&other, right, size);
    uint64_t quiet_nan = size == sizeof(float) ? 0x7fc00000 : UINT64_C(0x7ff8) << 48;
    uint64_t distance = one > other ? one - other : other - one;
    bool is_widened = size == sizeof(double) && (one | other) % (1 << EXTRA_BITS) == 0;
    return distance >> (is_widened ? EXTRA_BITS : 0) <= LARGEST_ROUNDING || (one & other & quiet_nan) == quiet_nan;
}

static bool data_is_alike(const struct buffer *made, const struct buffer *stored)
{
    if (made->size != stored->size || made->size % sizeof(float) != 0)
        return false;
    for (size_t at = 0, size; at < made->size; at += size) {
        bool is_double = made->size - at >= sizeof(double) && at % sizeof(double) == 0 &&
                         are_alike(made->bytes + at, stored->bytes + at, sizeof(double));
        size = is_double ? sizeof(double) : sizeof(float);
        if (!is_double && !are_alike(made->bytes + at, stored->bytes + at, size))
            return false;
    }
    return true;
}

bool folding_explains(const struct compilation *made, const struct compilation *stored, unsigned sections,
                      const struct context *context)
{
    return sections == 1U << SECTION_DATA && notes_origin(&context->notes).system != THIS_SYSTEM &&
           calls_math(&context->notes) && data_is_alike(&made->sections[SECTION_DATA], &stored->sections[SECTION_DATA]);
}

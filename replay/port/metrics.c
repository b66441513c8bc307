// The metrics that a JIT reports.
#include <inttypes.h>

#include "replay/port/port.h"

// A metric comes without its type. The JIT has texts, whose names end in "Name", and ints, int64s and doubles.
static void append_metric_value(struct buffer *text, const char *key, const uint8_t *value, size_t size)
{
    size_t key_length = strlen(key);
    bool is_name = key_length >= 4 && strcmp(key + key_length - 4, "Name") == 0;
    if (is_name || (size != sizeof(int32_t) && size != sizeof(int64_t))) {
        buffer_append(text, value, strnlen((const char *)value, size));
        return;
    }
    int64_t whole = size == sizeof(int32_t) ? (int32_t)load_u32(value) : (int64_t)load_u64(value);
    const int64_t largest_count = INT64_C(1) << 52; // read as a double, anything smaller would be denormal
    if (whole > -largest_count && whole < largest_count) {
        buffer_printf(text, "%" PRId64, whole);
        return;
    }
    double real;
    memcpy(&real, value, sizeof real);
    buffer_printf(text, "%f", real);
}

void replay_report_metadata(struct jit_info *self, const char *key, const uint8_t *value, size_t size)
{
    // A release build reports this, but only a Checked build computes it.
    if (size == sizeof(double) && load_u64(value) == 0 && strcmp(key, "PerfScore") == 0)
        return;
    struct buffer *metrics = &replay_of(self)->compilation->metrics;
    buffer_append(metrics, key, strlen(key) + 1);
    append_metric_value(metrics, key, value, size);
    buffer_append(metrics, "", 1);
}

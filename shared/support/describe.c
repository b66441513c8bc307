#include "shared/support/describe.h"

#include <inttypes.h>

#include "shared/format/method_name.h"
#include "shared/interface/layout.h"
#include "shared/support/text.h"

static void describe_blob(struct buffer *text, const struct field *field, struct span blob, const struct map *map,
                          const struct context *context);

// NOLINTNEXTLINE(misc-no-recursion): the elements of an array hold no arrays.
void layout_describe(struct buffer *text, const struct record_layout *record, const void *bytes, const struct map *map,
                     const struct context *context)
{
    for (const struct field *field = record->fields; field < record->fields + record->field_count; field++) {
        uint64_t number = 0;
        memcpy(&number, (const uint8_t *)bytes + field->offset, field->size);
        buffer_printf(text, "%s%s=", field == record->fields ? "" : " ", field->name);
        if (field->kind >= FIELD_STRING)
            describe_blob(text, field, map_blob(map, (uint32_t)number), map, context);
        else if (field->kind == FIELD_SIGNED)
            buffer_printf(text, "%" PRId32, (int32_t)number);
        else
            buffer_printf(text, field->kind == FIELD_UNSIGNED ? "%" PRIu64 : "%#" PRIx64, number);

        struct method_name name;
        if (field->kind == FIELD_METHOD && context != NULL &&
            method_names_find(context->notes.sections[NOTE_METHOD_NAMES], number, &name)) {
            buffer_append(text, "<", 1);
            text_append_safe(text, name.text, name.parts.method_arguments_end);
            buffer_append(text, ">", 1);
        }
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
static void describe_blob(struct buffer *text, const struct field *field, struct span blob, const struct map *map,
                          const struct context *context)
{
    if (blob.bytes == NULL) {
        buffer_printf(text, "none");
    } else if (field->kind == FIELD_STRING) {
        buffer_append(text, "\"", 1);
        text_append_safe(text, (const char *)blob.bytes, strnlen((const char *)blob.bytes, blob.size));
        buffer_append(text, "\"", 1);
    } else if (field->kind == FIELD_ARRAY) {
        buffer_append(text, "[", 1);
        for (size_t at = 0; blob.size - at >= field->element->size; at += field->element->size) {
            buffer_printf(text, "%s{", at > 0 ? " " : "");
            layout_describe(text, field->element, blob.bytes + at, map, context);
            buffer_append(text, "}", 1);
        }
        buffer_append(text, "]", 1);
    } else {
        char *digits = buffer_extend(text, 2 * blob.size);
        for (size_t i = 0; i < blob.size; i++) {
            digits[2 * i] = "0123456789abcdef"[blob.bytes[i] >> 4];
            digits[2 * i + 1] = "0123456789abcdef"[blob.bytes[i] & 15];
        }
    }
}

// Recording what a few methods call takes a fraction of the time that a whole assembly does.
#include <ctype.h>

#include "replay/check/check.h"

enum {
    NEEDED_SIZE_LIMIT = 8192, // each method that is compiled is matched against all of it
    SIGNATURE_IS_GENERIC = 0x10,
};

// Any method may call it with type arguments of its own.
static bool is_generic(const struct metadata *metadata, uint32_t method, struct token type)
{
    for (unsigned depth = 0; type.row != 0 && depth < METADATA_DEPTH_LIMIT; depth++) {
        struct type_name name = metadata_type_name(metadata, type);
        if (strchr(name.name, '`') != NULL)
            return true;
        type = name.outer;
    }
    struct span signature = metadata_method_signature(metadata, method);
    return blob_take_byte(&signature) & SIGNATURE_IS_GENERIC;
}

static void append_loosely(struct buffer *glob, const char *name)
{
    for (; *name != '\0'; name++)
        buffer_append(glob, isalnum((unsigned char)*name) ? name : "*", 1);
    buffer_append(glob, "*", 1);
}

void check_note_needed(struct check *check, const struct module_rules *rules, const struct metadata *metadata)
{
    check->needs_all |= check->forbidden != 0;
    for (uint32_t row = 1; row < rules->method_count && !check->needs_all; row++) {
        if (rules_of_method(rules, row).count == 0)
            continue;
        struct token type = metadata_owner(metadata, row, TYPE_METHODS_COLUMN);
        AUTO_FREE_BY(buffer_free) struct buffer glob = {0};
        buffer_printf(&glob, "*");
        append_loosely(&glob, metadata_type_name(metadata, type).name);
        buffer_printf(&glob, ":");
        append_loosely(&glob, metadata_string(metadata, TABLE_METHOD_DEF, row, METHOD_NAME_COLUMN));
        check->needs_all = is_generic(metadata, row, type) || check->needed.size > NEEDED_SIZE_LIMIT ||
                           !filter_add(&check->needed, FILTER_METHOD, buffer_text(&glob), &(struct error){0});
    }
}

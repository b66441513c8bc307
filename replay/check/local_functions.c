// A local function is often its method's way to grow, to fill a cache or to throw. So the method's rule holds it only
// as often as it is called, unless it is made a delegate, as a lambda is.
#include "replay/check/check.h"
#include "shared/metadata/opcodes.h"

enum {
    MEMBER_REF_NAME_COLUMN = 1
};

static const char *name_of(const struct metadata *metadata, struct token method)
{
    method = method.table == TABLE_METHOD_SPEC ? metadata_generic_method(metadata, method.row) : method;
    return method.table == TABLE_MEMBER_REF
               ? metadata_string(metadata, method.table, method.row, MEMBER_REF_NAME_COLUMN)
               : metadata_string(metadata, TABLE_METHOD_DEF, method.row, METHOD_NAME_COLUMN);
}

static void add_delegates(struct string_table *names, const struct image *image, uint32_t row)
{
    struct span il = il_of_body(image_method_body(image, row));
    struct instruction instruction;
    for (size_t at = 0; at < il.size && il_decode(il, at, &instruction); at = instruction.end) {
        uint32_t token = strcmp(instruction.name, "ldftn") == 0 ? load_u32(instruction.operand_bytes) : 0;
        if (token != 0)
            string_table_add(names, name_of(&image->metadata, (struct token){token >> 24, token & TOKEN_ROW_MASK}));
    }
}

void check_leave_local_functions(const struct module_rules *rules, const struct image *image)
{
    AUTO_FREE_BY(string_table_free) struct string_table delegates = {0};
    for (uint32_t row = 1; row < rules->method_count; row++)
        if (rules_of_method(rules, row).count > 0)
            add_delegates(&delegates, image, row);
    for (uint32_t row = 1; row < rules->method_count; row++) {
        struct covers covers = rules_of_method(rules, row);
        const char *name = name_of(&image->metadata, (struct token){TABLE_METHOD_DEF, row});
        LIST_EACH (cover, covers)
            cover->is_left_to_calls = cover->rule->is_for_member && !cover->rule->allows &&
                                      strstr(name, ">g__") != NULL && string_table_find(&delegates, name) == NULL;
    }
}

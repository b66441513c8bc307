#include "record/launch/target/target.h"

#include "record/launch/compile/compile.h"

bool operand_is_target(const char *operand)
{
    return file_is_assembly(operand);
}

bool target_add(struct target *target, const char *operand, const struct target_settings *settings, long major,
                struct error *error)
{
    (void)major, (void)error;
    LIST_EACH (reference, settings->references)
        text_list_add(&target->references, *reference);
    text_list_add(&target->assemblies, operand);
    text_list_add(&target->symbols, operand);
    return true;
}

void target_free(struct target *target)
{
    text_list_free(&target->assemblies);
    text_list_free(&target->references);
    text_list_free(&target->symbols);
}

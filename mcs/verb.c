#include "mcs/verb.h"

#include <strings.h>

const struct verb *const verbs[] = {
    &merge_verb,    &concat_verb,    &copy_verb, &strip_verb,    &remove_dup_verb,
    &fracture_verb, &repair_verb,    &toc_verb,  &info_verb,     &hash_verb,
    &integ_verb,    &disclose_verb,  &dump_verb, &il_dump_verb,  &asm_dump_verb,
    &dump_map_verb, &jit_flags_verb, &stat_verb, &dump_toc_verb, &print_jit_ee_version_verb,
};
const size_t verb_count = COUNT_OF(verbs);

const struct verb *verb_find(const char *name)
{
    for (size_t i = 0; i < verb_count; i++)
        if (strcasecmp(name, verbs[i]->name) == 0)
            return verbs[i];
    return NULL;
}

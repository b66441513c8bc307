#include "record/guest/shim/framework.h"

#include <limits.h>
#include <stdio.h>

#include "record/control/control.h"
#include "record/guest/log/region.h"
#include "shared/base/system.h"

static struct number_table known;
static char contexts_path[PATH_MAX];

bool framework_start(const char *folder)
{
    if (folder == NULL || !number_table_reset(&known, 0))
        return false;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" FRAMEWORK_KNOWN_FILE, folder);
    snprintf(contexts_path, sizeof contexts_path, "%s/" FRAMEWORK_CONTEXTS_FILE, folder);
    struct span keys;
    if (!file_map(path, &keys))
        return true;
    struct span rest = keys;
    for (uint64_t key; span_take(&rest, &key, sizeof key);)
        number_table_fill(&known, number_table_search(&known, key), key, 1);
    file_unmap(keys);
    return true;
}

bool framework_knows(uint64_t key)
{
    return key != 0 && !known.memory.failed && number_table_search(&known, key)->number != 0;
}

bool framework_append(struct span context)
{
    static file_handle file = NO_FILE;
    file = file != NO_FILE ? file : system_file_open(contexts_path, FILE_TO_APPEND);
    return file != NO_FILE && system_file_write(file, context.bytes, context.size) == (int64_t)context.size;
}

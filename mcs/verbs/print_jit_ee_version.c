#include <errno.h>

#include "mcs/verb.h"
#include "shared/interface/layout.h"
#include "shared/support/files.h"

#define JIT_FILE LIBRARY_PREFIX "clrjit" LIBRARY_SUFFIX

// superpmi.py asks the mcs in a JIT's folder which version that JIT has.
static const struct interface_layout *layout_of_jit_beside(void)
{
    const char *program = program_invocation_name;
    char *path = must_format("%.*s" JIT_FILE, (int)(path_name(program) - program), program);
    struct buffer jit = {0};
    const struct interface_layout *found = NULL;
    if (path_name(program) != program && file_read_whole(path, &jit, SIZE_MAX) && jit.size > 0)
        for (size_t i = 0; layout_at(i) != NULL; i++)
            if (memmem(jit.bytes, jit.size, &layout_at(i)->guid, sizeof(struct guid)) != NULL)
                found = layout_at(i);
    if (found == NULL && jit.size > 0)
        log_warning("%s has a JIT-EE version that this build does not know", path);
    buffer_free(&jit);
    free(path);
    return found != NULL ? found : layout_default();
}

static const struct interface_layout *layout_of_major(const struct ranges *major)
{
    for (size_t i = 0; major->count == 1 && layout_at(i) != NULL; i++)
        if (major->items[0].first == layout_at(i)->major && major->items[0].last == layout_at(i)->major)
            return layout_at(i);
    return NULL;
}

static bool run(struct request *request, struct error *error)
{
    const struct interface_layout *layout =
        request->selection.has_numbers ? layout_of_major(&request->selection.numbers) : layout_of_jit_beside();
    if (layout == NULL)
        return error_set(error, "MAJOR must be a .NET version that this build knows, such as %u",
                         layout_default()->major);
    char text[GUID_TEXT_SIZE];
    puts(guid_format(&layout->guid, text));
    return true;
}

const struct verb print_jit_ee_version_verb = {
    .name = "printJITEEVersion",
    .usage = "[MAJOR]",
    .summary = "Print the JIT-EE GUID of a .NET version",
    .details = "The default is that of the " JIT_FILE " beside mcs, or else of the build's main version.\n"
               "'mcs info' prints the GUIDs of a collection.",
    .example = "",
    .options = OPTION_RANGE,
    .run = run,
};

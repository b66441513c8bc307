// A self-contained single-file app has its JIT linked in, so there is no loading to catch. Its runtime can still be
// told to try an "alternate JIT" first, and the shim poses as that.

#include "record/guest/shim/shim.h"
#include "record/guest/shim/status.h"
#include "shared/base/jit_build.h"

#define REQUEST_MARK "JITRR_SET_ALTJIT"

// The linked-in JIT exports nothing, but its GUID is among the program's constants.
static bool find_known_guid(struct span constants, void *found)
{
    for (size_t at = 0; at + sizeof(struct guid) <= constants.size; at += sizeof(uint32_t)) {
        const struct interface_layout *layout = layout_for_guid((const struct guid *)(constants.bytes + at));
        if (layout != NULL) {
            *(struct guid *)found = layout->guid;
            return true;
        }
    }
    return false;
}

static bool ask_for_alternate(struct guid *guid, struct error *error)
{
    if (!single_file_search(find_known_guid, guid))
        return error_set(error, "it is a single-file app on an unsupported .NET; jitrr knows %s", layout_names);
    if (process_variable(VARIABLE_JIT) == NULL)
        return error_set(error, "it is a single-file app, whose JIT is linked in and out of reach. Name a JIT of the "
                                "same .NET version with --jit or " VARIABLE_JIT
                                " ('jitrr jits' lists them), and that one will compile");
    if (process_variable("DOTNET_AltJit") != NULL || process_variable("DOTNET_AltJitName") != NULL)
        return error_set(error, "it is a single-file app, and DOTNET_AltJit, the only way into one, is taken");
    // By then the runtime has noted which of its variables are set.
    if (ENTERS_AFTER_THE_RUNTIME && process_variable(VARIABLE_NO_CONFIG_CACHE) == NULL)
        return error_set(error, "it is a single-file app, which must be started with " VARIABLE_NO_CONFIG_CACHE "=1");
    // With the usual name, a child that inherits these but not the shim still finds a JIT.
    if (!process_set_variable(REQUEST_MARK, "1") || !process_set_variable("DOTNET_AltJitName", JIT_LIBRARY_NAME) ||
        !process_set_variable("DOTNET_AltJit", "*"))
        return error_errno(error, "cannot set DOTNET_AltJit");
    return true;
}

bool single_file_enter(void)
{
    single_file_drop_inherited_request();
    if (process_variable(VARIABLE_AOT) != NULL || !status_open())
        return false;
    struct guid guid;
    struct error error;
    bool is_asked = ask_for_alternate(&guid, &error);
    if (is_asked)
        pose_as_linked_jit(&guid);
    else
        status_not_recorded(error.text);
    return is_asked;
}

void single_file_drop_inherited_request(void)
{
    if (process_variable(REQUEST_MARK) == NULL)
        return;
    process_set_variable(REQUEST_MARK, NULL);
    process_set_variable("DOTNET_AltJit", NULL);
    process_set_variable("DOTNET_AltJitName", NULL);
}

// A self-contained single-file app has its JIT linked in, so there is no dlopen to catch. Its runtime can still be
// told to try an "alternate JIT" first, and the shim poses as that.
#include <link.h>
#include <stdlib.h>

#include "record/control/control.h"
#include "record/guest/shim/shim.h"
#include "shared/base/jit_build.h"

#define REQUEST_MARK "JITRR_SET_ALTJIT"

// The runtime exports this. At start-up it is there only if the runtime is part of the program.
extern const char linked_runtime_info[] __asm__("DotNetRuntimeInfo") __attribute__((weak, visibility("default")));

bool single_file_detect(void)
{
    return linked_runtime_info != NULL;
}

// The linked-in JIT exports nothing, but its GUID is among the program's constants. The program is listed first.
static int find_known_guid(struct dl_phdr_info *program, size_t info_size, void *found)
{
    (void)info_size;
    for (size_t i = 0; i < program->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &program->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || (segment->p_flags & (PF_R | PF_W)) != PF_R)
            continue;
        const uint8_t *bytes = (const uint8_t *)(program->dlpi_addr + segment->p_vaddr); // NOLINT(*-no-int-to-ptr)
        for (size_t at = 0; at + sizeof(struct guid) <= segment->p_filesz; at += sizeof(uint32_t)) {
            const struct interface_layout *layout = layout_for_guid((const struct guid *)(bytes + at));
            if (layout != NULL) {
                *(struct guid *)found = layout->guid;
                return 1;
            }
        }
    }
    return -1;
}

bool single_file_ask_for_alternate(struct guid *guid, struct error *error)
{
    if (dl_iterate_phdr(find_known_guid, guid) != 1)
        return error_set(error, "it is a single-file app on an unsupported .NET; jitrr knows %s", layout_names);
    if (getenv(VARIABLE_JIT) == NULL)
        return error_set(error, "it is a single-file app, whose JIT is linked in and out of reach. Pass --jit with a "
                                "JIT of the same .NET version ('jitrr jits' lists them), and that one will compile");
    if (getenv("DOTNET_AltJit") != NULL || getenv("DOTNET_AltJitName") != NULL)
        return error_set(error, "it is a single-file app, and DOTNET_AltJit, the only way into one, is taken");
    // With the usual name, a child that inherits these but not the shim still finds a JIT.
    if (setenv(REQUEST_MARK, "1", 1) != 0 || setenv("DOTNET_AltJitName", JIT_LIBRARY_NAME, 1) != 0 ||
        setenv("DOTNET_AltJit", "*", 1) != 0)
        return error_errno(error, "cannot set DOTNET_AltJit");
    return true;
}

void single_file_drop_inherited_request(void)
{
    if (getenv(REQUEST_MARK) == NULL)
        return;
    unsetenv(REQUEST_MARK);
    unsetenv("DOTNET_AltJit");
    unsetenv("DOTNET_AltJitName");
}

#include "record/guest/shim/windows/imports.h"

static void **find_import(HMODULE module, const char *name)
{
    char *base = (char *)module;
    DWORD table =
        win32_module_headers(module)->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (const IMAGE_IMPORT_DESCRIPTOR *library = (void *)(base + table); table != 0 && library->Name != 0; library++) {
        const uint64_t *names = (void *)(base + library->OriginalFirstThunk);
        for (size_t i = 0; library->OriginalFirstThunk != 0 && names[i] != 0; i++)
            if (!IMAGE_SNAP_BY_ORDINAL64(names[i]) &&
                strcmp(base + names[i] + offsetof(IMAGE_IMPORT_BY_NAME, Name), name) == 0)
                return (void **)(base + library->FirstThunk) + i;
    }
    return NULL;
}

void *import_replace(HMODULE module, const char *name, void *function)
{
    void **entry = module != NULL ? find_import(module, name) : NULL;
    DWORD protection;
    if (entry == NULL || *entry == function || !VirtualProtect(entry, sizeof *entry, PAGE_READWRITE, &protection))
        return NULL;
    void *earlier = InterlockedExchangePointer(entry, function);
    VirtualProtect(entry, sizeof *entry, protection, &protection);
    return earlier;
}

#include <stdio.h>
#include <wchar.h>

#include "shared/base/windows/win32.h"

#include <psapi.h>

enum {
    WRITABLE = PAGE_READWRITE | PAGE_WRITECOPY | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY,
    EXECUTABLE = PAGE_EXECUTE | PAGE_EXECUTE_READ | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY,
    UNREADABLE = PAGE_NOACCESS | PAGE_EXECUTE | PAGE_GUARD,
};

void *pages_grow(void *pages, size_t size, size_t new_size)
{
    void *grown = VirtualAlloc(NULL, new_size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    win32_check(grown != NULL);
    if (grown != NULL && pages != NULL) {
        memcpy(grown, pages, size);
        VirtualFree(pages, 0, MEM_RELEASE);
    }
    return grown;
}

void pages_free(void *pages, size_t size)
{
    (void)size;
    VirtualFree(pages, 0, MEM_RELEASE);
}

void pages_shrink(void *pages, size_t size, size_t new_size)
{
    VirtualFree((char *)pages + new_size, size - new_size, MEM_DECOMMIT);
}

void *pages_reserve(size_t size)
{
    void *pages = VirtualAlloc(NULL, size, MEM_RESERVE, PAGE_READWRITE);
    win32_check(pages != NULL);
    return pages;
}

bool pages_commit(void *pages, size_t size)
{
    return win32_check(VirtualAlloc(pages, size, MEM_COMMIT, PAGE_READWRITE) != NULL);
}

// Large pages take a privilege.
void pages_prefer_large(void *pages, size_t size)
{
    (void)pages;
    (void)size;
}

static bool query(uintptr_t address, MEMORY_BASIC_INFORMATION *region)
{
    return VirtualQuery((const void *)address, region, sizeof *region) != 0; // NOLINT(performance-no-int-to-ptr)
}

bool page_is_mapped(uint64_t page)
{
    MEMORY_BASIC_INFORMATION region;
    return query(page, &region) && region.State == MEM_COMMIT;
}

// Windows names the file by its device, as in \Device\HarddiskVolume3\app.dll. Not every device has a letter.
static bool find_file(void *address, char path[PATH_MAX])
{
    wchar_t name[PATH_MAX], device[MAX_PATH];
    char rest[PATH_MAX];
    if (GetMappedFileNameW(GetCurrentProcess(), address, name, PATH_MAX) == 0)
        return false;
    // Wine gives the letter.
    if (wcsncmp(name, L"\\??\\", 4) == 0) {
        name[1] = L'\\';
        return win32_plain_path(path, name);
    }
    DWORD drives = GetLogicalDrives();
    for (wchar_t drive[] = L"A:"; drives != 0; drive[0]++, drives >>= 1) {
        size_t length = (drives & 1) && QueryDosDeviceW(drive, device, MAX_PATH) != 0 ? wcslen(device) : 0;
        if (length > 0 && wcsncmp(name, device, length) == 0 && name[length] == L'\\')
            return win32_plain_path(rest, name + length) &&
                   snprintf(path, PATH_MAX, "%c:%s", drive[0], rest) < PATH_MAX;
    }
    return win32_plain_path(rest, name) && snprintf(path, PATH_MAX, "//?/GLOBALROOT%s", rest) < PATH_MAX;
}

bool mappings_visit(uintptr_t from, bool (*visit)(const struct mapping *mapping, void *state), void *state)
{
    MEMORY_BASIC_INFORMATION region;
    if (!query(from, &region))
        return false;
    char path[PATH_MAX];
    const void *named = NULL;
    bool is_file = false;
    // A region is said to start where it is asked about.
    uintptr_t start = (uintptr_t)(region.State != MEM_FREE ? region.AllocationBase : region.BaseAddress);
    for (; query(start, &region); start += region.RegionSize) {
        if (region.State != MEM_COMMIT || start + region.RegionSize <= from)
            continue;
        if (region.AllocationBase != named)
            is_file = region.Type != MEM_PRIVATE && find_file(region.AllocationBase, path);
        named = region.AllocationBase;
        const struct mapping mapping = {.start = start,
                                        .end = start + region.RegionSize,
                                        .file_offset = start - (uintptr_t)region.AllocationBase,
                                        .readable = !(region.Protect & UNREADABLE),
                                        .writable = (region.Protect & WRITABLE) != 0,
                                        .executable = (region.Protect & EXECUTABLE) != 0,
                                        .shared = region.Type == MEM_MAPPED,
                                        .is_file = is_file,
                                        .is_laid_out = region.Type == MEM_IMAGE,
                                        .path = is_file ? path : ""};
        if (!visit(&mapping, state))
            break;
    }
    return true;
}

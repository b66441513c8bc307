#include "shared/support/shared_memory.h"

#include "shared/base/windows/win32.h"
#include "shared/support/windows/sections.h"

// Windows puts a process's heaps and stacks in its first terabytes, and its libraries in the last.
#define FIRST_ADDRESS (UINT64_C(1) << 45)
#define GRANULE (UINT64_C(64) << 10)

struct view {
    HANDLE section;
    uint8_t *start;
    size_t size;
};

static LIST(struct view) views;

static bool map_view(const struct view *view)
{
    return MapViewOfFileEx(view->section, FILE_MAP_WRITE, 0, 0, view->size, view->start) != NULL;
}

void *shared_memory_map(size_t size, struct error *error)
{
    struct view view = {.start = (uint8_t *)FIRST_ADDRESS, .size = size}; // NOLINT(performance-no-int-to-ptr)
    LIST_EACH (other, views)
        view.start = MAX(view.start, other->start + roundup(other->size, GRANULE));
    view.section =
        CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, (DWORD)(size >> 32), (DWORD)size, NULL);
    if (win32_check(view.section != NULL && map_view(&view))) {
        LIST_ADD(views) = view;
        return view.start;
    }
    error_errno(error, SHARED_MEMORY_FAILURE);
    if (view.section != NULL)
        CloseHandle(view.section);
    return NULL;
}

void shared_memory_unmap(void *memory, size_t size)
{
    (void)size;
    UnmapViewOfFile(memory);
    LIST_EACH (view, views) {
        if (view->start == memory) {
            CloseHandle(view->section);
            *view = views.items[--views.count];
        }
    }
}

bool shared_memory_protect(void *pages, size_t size, bool is_writable)
{
    return VirtualProtect(pages, size, is_writable ? PAGE_READWRITE : PAGE_READONLY, &(DWORD){0});
}

void shared_memory_discard(void *pages, size_t size)
{
    VirtualAlloc(pages, size, MEM_RESET, PAGE_READWRITE);
}

bool shared_memory_carry(struct parcel *parcel)
{
    DWORD owner_id = GetCurrentProcessId();
    __typeof__(views) owned = views;
    parcel_bytes(parcel, &owner_id, sizeof owner_id);
    parcel_bytes(parcel, &owned, sizeof owned);
    CARRY_LIST(parcel, owned);
    if (!parcel->is_arriving)
        return true;
    HANDLE owner = OpenProcess(PROCESS_DUP_HANDLE, FALSE, owner_id);
    LIST_EACH (view, owned)
        if (!DuplicateHandle(owner, view->section, GetCurrentProcess(), &view->section, 0, FALSE,
                             DUPLICATE_SAME_ACCESS) ||
            !map_view(view))
            return false;
    return CloseHandle(owner);
}

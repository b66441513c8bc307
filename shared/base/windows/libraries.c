#include <stdio.h>

#include "shared/base/windows/win32.h"

void *library_load(const char **path, struct error *error)
{
    wchar_t wide[PATH_MAX];
    struct span file;
    // The loader does not say whether it is the file that is missing, or one that this needs.
    if (!win32_path(wide, *path) || !file_map(*path, &file)) {
        error_errno(error, "%s", *path);
        return NULL;
    }
    file_unmap(file);
    HMODULE library = LoadLibraryExW(wide, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    const char *whole = library != NULL ? win32_module_path(library) : NULL;
    if (whole == NULL) {
        error_set(error, "%s: Windows does not load it as a library (error %lu)", *path, GetLastError());
        return NULL;
    }
    *path = whole;
    return library;
}

void *library_symbol(void *library, const char *name)
{
    return (void *)GetProcAddress(library, name);
}

const void *library_base(const void *address)
{
    void *base;
    return RtlPcToFileHeader((void *)address, &base);
}

static bool copy_from(void *to, struct span file, size_t offset, size_t size)
{
    return offset <= file.size && size <= file.size - offset && memcpy(to, file.bytes + offset, size) != NULL;
}

static void find_version(struct library_marks *marks, struct span resources)
{
    const uint32_t opening[] = {(uint32_t)VS_FFI_SIGNATURE, VS_FFI_STRUCVERSION};
    const uint8_t *found = memmem(resources.bytes, resources.size, opening, sizeof opening);
    VS_FIXEDFILEINFO info;
    if (found == NULL || !copy_from(&info, resources, (size_t)(found - resources.bytes), sizeof info))
        return;
    const unsigned numbers[] = {HIWORD(info.dwFileVersionMS), LOWORD(info.dwFileVersionMS),
                                HIWORD(info.dwFileVersionLS), LOWORD(info.dwFileVersionLS)};
    memcpy(marks->version, numbers, sizeof numbers);
}

bool library_read_marks(struct span file, struct library_marks *marks)
{
    IMAGE_DOS_HEADER start;
    IMAGE_NT_HEADERS64 headers;
    if (!copy_from(&start, file, 0, sizeof start) || start.e_magic != IMAGE_DOS_SIGNATURE ||
        !copy_from(&headers, file, (uint32_t)start.e_lfanew, sizeof headers) ||
        headers.Signature != IMAGE_NT_SIGNATURE || headers.OptionalHeader.Magic != IMAGE_NT_OPTIONAL_HDR64_MAGIC)
        return false;
    // A symbol server finds the file by these two.
    snprintf(marks->build_id, sizeof marks->build_id, "%08lx%lx", headers.FileHeader.TimeDateStamp,
             headers.OptionalHeader.SizeOfImage);
    size_t at = (uint32_t)start.e_lfanew + offsetof(IMAGE_NT_HEADERS64, OptionalHeader) +
                headers.FileHeader.SizeOfOptionalHeader;
    IMAGE_SECTION_HEADER section;
    for (size_t i = 0; i < headers.FileHeader.NumberOfSections; i++, at += sizeof section) {
        if (!copy_from(&section, file, at, sizeof section) ||
            (uint64_t)section.PointerToRawData + section.SizeOfRawData > file.size)
            return false;
        if (memcmp(section.Name, ".rsrc", sizeof ".rsrc") == 0)
            find_version(marks, (struct span){file.bytes + section.PointerToRawData, section.SizeOfRawData});
    }
    return true;
}

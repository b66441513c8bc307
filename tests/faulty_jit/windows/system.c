#include "tests/faulty_jit/faulty_jit.h"

#include "replay/jit/windows/leftovers.h"

enum {
    WORKER_CHANNEL = 3
};

EXPORTED const char jitBuildString[] = "RyuJIT built by MSVC 194435215 targeting win-x64 (without native PGO)";

void *load_copy(const char *path)
{
    const char *copy = leftover_copy(path);
    return copy != NULL ? library_load(&copy, &(struct error){0}) : NULL;
}

void *symbol_of(void *library, const char *name)
{
    return library_symbol(library, name);
}

void hang(void)
{
    for (;;)
        Sleep(INFINITE);
}

// As taskkill does.
void be_killed(void)
{
    TerminateProcess(GetCurrentProcess(), 1);
}

void garble_reply(void)
{
    uint8_t junk[64];
    write(WORKER_CHANNEL, memset(junk, 0x7f, sizeof junk), sizeof junk);
}

void touch(unsigned long pages, bool keeps)
{
    void *memory = memset(pages_grow(NULL, 0, pages * SYSTEM_PAGE_SIZE), 1, pages * SYSTEM_PAGE_SIZE);
    if (!keeps)
        pages_free(memory, pages * SYSTEM_PAGE_SIZE);
}

#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/socket.h>

#include "tests/faulty_jit/faulty_jit.h"

EXPORTED const char jitBuildString[] = "RyuJIT built by Clang 20.1.8 targeting unix-x64 (without native PGO)";

void *load_copy(const char *path)
{
    int original = open(path, O_RDONLY | O_CLOEXEC);
    if (original < 0)
        return NULL;
    // It stays open, so that the next copy gets another name.
    int copy = memfd_create("real-jit", MFD_CLOEXEC);
    while (sendfile(copy, original, NULL, 1 << 30) > 0)
        continue;
    close(original);
    // Not /proc/self, which a debugger would read as its own.
    char name[48];
    snprintf(name, sizeof name, "/proc/%d/fd/%d", getpid(), copy);
    return dlopen(name, RTLD_NOW);
}

void *symbol_of(void *library, const char *name)
{
    return dlsym(library, name);
}

// Tests look for this system call.
void hang(void)
{
    for (;;)
        pause();
}

void be_killed(void)
{
    raise(SIGKILL);
}

void garble_reply(void)
{
    uint8_t junk[64];
    memset(junk, 0x7f, sizeof junk);
    for (int file = STDERR_FILENO + 1; file < 64; file++) {
        struct ucred maker;
        socklen_t size = sizeof maker;
        if (getsockopt(file, SOL_SOCKET, SO_PEERCRED, &maker, &size) == 0 && maker.pid == getppid())
            send(file, junk, sizeof junk, MSG_NOSIGNAL);
    }
}

void touch(unsigned long pages, bool keeps)
{
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    volatile char *memory = mmap(NULL, pages * page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)memory, pages * page_size, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < pages; i++)
        memory[i * page_size] = 1;
    if (!keeps)
        munmap((void *)memory, pages * page_size);
}

// Debian has no libstdc++ or libgcc_s for musl. With these, the ones for glibc run on it.
#include <link.h>
#include <locale.h>
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

#define NAMED(symbol) __asm__(#symbol)

char is_single_threaded NAMED(__libc_single_threaded);
unsigned cpu_model[4] NAMED(__cpu_model);
int describe_cpu(void) NAMED(__cpu_indicator_init);
int at_thread_exit(void) NAMED(__cxa_thread_atexit_impl);
uint32_t random_word(void) NAMED(arc4random);
size_t format_time(char *text, size_t size, const char *format, const struct tm *time) NAMED(__strftime_l);

int describe_cpu(void)
{
    return 0;
}

int at_thread_exit(void)
{
    return 0;
}

uint32_t random_word(void)
{
    return (uint32_t)random();
}

size_t format_time(char *text, size_t size, const char *format, const struct tm *time)
{
    return strftime(text, size, format, time);
}

// The start of glibc's struct dl_find_object. The unwinder reads only the table.
struct object {
    uintptr_t address, start, end, link_map, unwind_table;
};

static int look_in(struct dl_phdr_info *library, size_t size, void *argument)
{
    (void)size;
    struct object *object = argument;
    int holds_address = 0;
    object->unwind_table = 0;
    for (const Elf64_Phdr *part = library->dlpi_phdr; part < library->dlpi_phdr + library->dlpi_phnum; part++) {
        uintptr_t start = library->dlpi_addr + part->p_vaddr;
        holds_address |= part->p_type == PT_LOAD && object->address - start < part->p_memsz;
        if (part->p_type == PT_GNU_EH_FRAME)
            object->unwind_table = start;
    }
    return holds_address;
}

int find_object(uintptr_t address, struct object *object) NAMED(_dl_find_object);

int find_object(uintptr_t address, struct object *object)
{
    object->address = address;
    return dl_iterate_phdr(look_in, object) ? 0 : -1;
}

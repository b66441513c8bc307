#include <link.h>

#include "record/guest/shim/shim.h"

struct search {
    bool (*visit)(struct span constants, void *state);
    void *state;
};

// The runtime exports this. At start-up it is there only if the runtime is part of the program.
extern const char linked_runtime_info[] __asm__("DotNetRuntimeInfo") __attribute__((weak, visibility("default")));

bool single_file_detect(void)
{
    return linked_runtime_info != NULL;
}

// The program is listed first.
static int search_program(struct dl_phdr_info *program, size_t info_size, void *state)
{
    (void)info_size;
    const struct search *search = state;
    for (size_t i = 0; i < program->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &program->dlpi_phdr[i];
        const uint8_t *bytes = (const uint8_t *)(program->dlpi_addr + segment->p_vaddr); // NOLINT(*-no-int-to-ptr)
        if (segment->p_type == PT_LOAD && (segment->p_flags & (PF_R | PF_W)) == PF_R &&
            search->visit((struct span){bytes, segment->p_filesz}, search->state))
            return 1;
    }
    return -1;
}

bool single_file_search(bool (*visit)(struct span constants, void *state), void *state)
{
    return dl_iterate_phdr(search_program, &(struct search){visit, state}) == 1;
}

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/faulty_jit/faulty_jit.h"

enum {
    UNKNOWN_CLASS = 0xbad0,
    ASSERT_LINE = 1234,
    UNWIND_PROLOG_SIZE_OFFSET = 1,
};

static struct jit_info_vtable next;

// The runtime takes a fault at a low address for a null reference, so this one is far from null.
static volatile int *volatile unmapped = (int *)0x7ffffffff000;

static void burn(unsigned long instructions)
{
    unsigned long rounds = instructions / 2;
#ifdef __aarch64__
    __asm__ volatile("1: subs %0, %0, 1\n b.ne 1b" : "+r"(rounds) : : "cc");
#else
    __asm__ volatile("1: dec %0\n jnz 1b" : "+r"(rounds) : : "cc");
#endif
}

void faults_interrupt(struct proxy *proxy)
{
    struct jit_info *info = proxy->inner;
    switch (proxy->action) {
    case ACTION_SEGV:
        *unmapped = 1;
        break;
    case ACTION_ABORT:
        abort();
    case ACTION_GROW:
        touch(settings.amount, true);
        while (access(settings.text, F_OK) != 0)
            usleep(1000);
        break;
    case ACTION_HANG:
        hang();
    case ACTION_KILL:
        be_killed();
        break;
    case ACTION_EXIT:
        _exit(0);
    case ACTION_ASSERT:
        info->vt->do_assert(info, "/runtime/src/coreclr/jit/morph.cpp", ASSERT_LINE, settings.text);
        break;
    case ACTION_MISS:
        info->vt->get_class_size(info, UNKNOWN_CLASS);
        break;
    case ACTION_BURN:
        burn(settings.amount);
        break;
    case ACTION_TOUCH:
        touch(settings.amount, false);
        break;
    case ACTION_GARBLE:
        garble_reply();
        break;
    default:
        return;
    }
    proxy->action = ACTION_NONE;
}

static void alloc_mem(struct jit_info *self, struct alloc_mem_arguments *arguments)
{
    next.alloc_mem(self, arguments);
    ((struct proxy *)self)->memory = *arguments;
}

static void *alloc_gc_info(struct jit_info *self, size_t size)
{
    return ((struct proxy *)self)->gc_info = next.alloc_gc_info(self, size);
}

static void alloc_unwind_info(struct jit_info *self, uint64_t hot_code, uint64_t cold_code, uint32_t start,
                              uint32_t end, uint32_t size, const uint8_t *block, uint32_t function_kind)
{
    uint8_t changed[1024];
    if (((struct proxy *)self)->action == ACTION_FLIP_UNWIND && start == 0 && size <= sizeof changed) {
        block = memcpy(changed, block, size);
        changed[UNWIND_PROLOG_SIZE_OFFSET] ^= 1;
    }
    next.alloc_unwind_info(self, hot_code, cold_code, start, end, size, block, function_kind);
}

static void set_ehinfo(struct jit_info *self, uint32_t index, const struct eh_clause *clause)
{
    struct eh_clause changed = *clause;
    if (((struct proxy *)self)->action == ACTION_FLIP_EH && index == 0)
        changed.handler_length ^= 1;
    next.set_ehinfo(self, index, &changed);
}

static void set_boundaries(struct jit_info *self, method_handle method, uint32_t count, const void *mappings)
{
    if (((struct proxy *)self)->action == ACTION_FLIP_DEBUG && count > 0)
        ((struct offset_mapping *)mappings)[count - 1].native_offset ^= 1;
    next.set_boundaries(self, method, count, mappings);
}

void faults_hook(struct jit_info_vtable *vt)
{
    next = *vt;
    vt->alloc_mem = alloc_mem;
    vt->alloc_gc_info = alloc_gc_info;
    vt->alloc_unwind_info = alloc_unwind_info;
    vt->set_ehinfo = set_ehinfo;
    vt->set_boundaries = set_boundaries;
}

void faults_finish(struct proxy *proxy)
{
    faults_interrupt(proxy);
#if WRAPPED_MAJOR == 10
    if (proxy->action == ACTION_FLIP_CODE && proxy->memory.hot_size > 0)
        *(uint8_t *)proxy->memory.hot_writable ^= 1;
    if (proxy->action == ACTION_FLIP_DATA && proxy->memory.data_size > 0)
        *(uint8_t *)proxy->memory.data_writable ^= 1;
#endif
    if (proxy->action == ACTION_FLIP_GC && proxy->gc_info != NULL)
        *proxy->gc_info ^= 1;
}

#include <string.h>

#include "tests/faulty_jit/faulty_jit.h"

// No slot has more than 7 arguments after the object, and all are integers, so one signature can pass on any call.
typedef uint64_t (*any_slot)(void *self, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

static any_slot begin_call(struct proxy *proxy, size_t slot)
{
    if (proxy->calls++ == settings.after)
        faults_interrupt(proxy);
    return ((const any_slot *)proxy->inner->vt)[slot];
}

#define DEFINE_SLOT(n)                                                                                           \
    static uint64_t pass_##n(void *self, uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e, uint64_t f, \
                             uint64_t g)                                                                         \
    {                                                                                                            \
        return begin_call(self, n)(((struct proxy *)self)->inner, a, b, c, d, e, f, g);                          \
    }
#define LIST_SLOT(n) pass_##n,

// clang-format off
#define SIXTEEN(X, p) \
    X(p##0) X(p##1) X(p##2) X(p##3) X(p##4) X(p##5) X(p##6) X(p##7) \
    X(p##8) X(p##9) X(p##a) X(p##b) X(p##c) X(p##d) X(p##e) X(p##f)
#define EVERY_SLOT(X) \
    SIXTEEN(X, 0x0) SIXTEEN(X, 0x1) SIXTEEN(X, 0x2) SIXTEEN(X, 0x3) SIXTEEN(X, 0x4) SIXTEEN(X, 0x5) \
    SIXTEEN(X, 0x6) SIXTEEN(X, 0x7) SIXTEEN(X, 0x8) SIXTEEN(X, 0x9) SIXTEEN(X, 0xa) SIXTEEN(X, 0xb)
// clang-format on

EVERY_SLOT(DEFINE_SLOT)

static struct jit_info_vtable vtable;
static struct jit_info_vtable checked_vtable;

__attribute__((constructor)) static void fill_vtable(void)
{
    static const any_slot slots[] = {EVERY_SLOT(LIST_SLOT)};
    _Static_assert(sizeof slots >= sizeof vtable, "a function for each slot");
    memcpy(&vtable, slots, sizeof vtable);
    faults_hook(&vtable);
    checked_vtable = vtable;
    checked_hook(&checked_vtable);
}

const struct jit_info_vtable *proxy_vtable(void)
{
    return settings.checked ? &checked_vtable : &vtable;
}

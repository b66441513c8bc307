// Brings ReadyToRun code under the allow list. The runtime asks a profiler before it uses a method's precompiled code,
// and has the JIT compile the method if that says no. Only bisect names the shim as a profiler.
#include <stdio.h>

#include "record/control/allow_list.h"
#include "record/control/control.h"
#include "record/guest/shim/shim.h"

// The interfaces are COM's, so an object starts with its table of functions.
typedef void (*slot)(void);
struct com_object {
    const slot *slots;
};

enum {
    SLOT_QUERY_INTERFACE = 0,
    FACTORY_CREATE_INSTANCE = 3,
    CALLBACK_INITIALIZE = 3,
    CALLBACK_CACHED_FUNCTION_SEARCH_STARTED = 25,
    CALLBACK_SLOT_COUNT = 83, // of ICorProfilerCallback3
    INFO_GET_FUNCTION_INFO = 15,
    INFO_SET_EVENT_MASK = 16,
    INFO_GET_MODULE_INFO = 20,
    INFO_GET_ASSEMBLY_INFO = 26,
    MONITOR_CACHE_SEARCHES = 0x20000,
    NO_INTERFACE = (int32_t)0x80004002,
    // The first words of the ids of ICorProfilerCallback2 and 3, the oldest that a profiler must have.
    CALLBACK_2 = (int32_t)0x8a8cc829,
    CALLBACK_3 = 0x4fd2ed52,
    NAME_LIMIT = 1024,
};

typedef int32_t mask_setter(struct com_object *, uint32_t mask);
typedef int32_t function_getter(struct com_object *, uintptr_t function, uintptr_t *class, uintptr_t *module,
                                uint32_t *token);
typedef int32_t module_getter(struct com_object *, uintptr_t module, void *base, uint32_t room, uint32_t *length,
                              uint16_t *path, uintptr_t *assembly);
typedef int32_t assembly_getter(struct com_object *, uintptr_t assembly, uint32_t room, uint32_t *length,
                                uint16_t *name, uintptr_t *domain, uintptr_t *module);

static struct com_object *info;

static int32_t succeed(void)
{
    return 0;
}

// Each unit on its own, which is UTF-8 for all but surrogates.
static char *append_unit(char *to, uint16_t unit)
{
    if (unit >= 0x800)
        *to++ = (char)(0xe0 | unit >> 12);
    if (unit >= 0x80)
        *to++ = (char)(unit >= 0x800 ? 0x80 | (unit >> 6 & 0x3f) : 0xc0 | unit >> 6);
    *to++ = (char)(unit >= 0x80 ? 0x80 | (unit & 0x3f) : unit);
    return to;
}

static int32_t decide(struct com_object *self, uintptr_t function, int32_t *uses_code)
{
    (void)self;
    uintptr_t class, module, assembly;
    uint32_t token, length;
    uint16_t name[NAME_LIMIT] = {0};
    if (((function_getter *)info->slots[INFO_GET_FUNCTION_INFO])(info, function, &class, &module, &token) < 0 ||
        ((module_getter *)info->slots[INFO_GET_MODULE_INFO])(info, module, NULL, 0, &length, NULL, &assembly) < 0 ||
        ((assembly_getter *)info->slots[INFO_GET_ASSEMBLY_INFO])(info, assembly, NAME_LIMIT - 1, &length, name, NULL,
                                                                 NULL) < 0)
        return 0;
    char key[3 * NAME_LIMIT + sizeof PRECOMPILED_KEY_END + 2 * sizeof token];
    char *end = key;
    for (const uint16_t *unit = name; *unit != 0; unit++)
        end = append_unit(end, *unit);
    snprintf(end, sizeof key - (size_t)(end - key), PRECOMPILED_KEY_END, token);
    *uses_code = allow_list_takes_precompiled(key);
    return 0;
}

// Some precompiled code runs before the JIT is started. A failure to read the list is logged as an event.
static int32_t initialize(struct com_object *self, struct com_object *runtime)
{
    (void)self;
    info = runtime;
    allow_list_start(process_variable(VARIABLE_ALLOW), process_variable(VARIABLE_LOG_COMPILED), &(struct error){0});
    return ((mask_setter *)info->slots[INFO_SET_EVENT_MASK])(info, MONITOR_CACHE_SEARCHES);
}

static int32_t query_interface(struct com_object *self, const int32_t *id, struct com_object **result)
{
    *result = *id == CALLBACK_2 || *id == CALLBACK_3 ? self : NULL;
    return *result != NULL ? 0 : NO_INTERFACE;
}

static int32_t create_profiler(struct com_object *self, void *outer, const int32_t *id, struct com_object **result)
{
    (void)self;
    (void)outer;
    static slot slots[CALLBACK_SLOT_COUNT];
    static struct com_object profiler = {slots};
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        slots[i] = (slot)succeed;
    slots[SLOT_QUERY_INTERFACE] = (slot)query_interface;
    slots[CALLBACK_INITIALIZE] = (slot)initialize;
    slots[CALLBACK_CACHED_FUNCTION_SEARCH_STARTED] = (slot)decide;
    return query_interface(&profiler, id, result);
}

void *precompiled_profiler_factory(void)
{
    static const slot slots[] = {(slot)query_interface, (slot)succeed,
                                 (slot)succeed, [FACTORY_CREATE_INSTANCE] = (slot)create_profiler};
    static struct com_object factory = {slots};
    return &factory;
}
